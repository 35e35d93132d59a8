"""Which of an article's places its event happened in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shared.events.model import Place
from shared.events.story import Story
from shared.events.weights import Choice, Weights, one_of
from shared.geo import Point
from shared.geoparser import Geoparser, Mention
from shared.geoparser.areas import kilometres

# Geoparsing is the slowest step, so the rest of a text is read only if its first characters name no town.
_FIRST_READ = 1100
_LEAST_CHANCE = 0.12
_LEAST_CHANCE_UNLISTED = 0.3
_BESIDE_KM, _SAME_AREA_KM = 20, 80
_MOST_COMPARED = 16
_NOT_THE_SCENE = ("home_of", "taken_to", "far_from")


class Naming(NamedTuple):
    place: Place
    start: int
    end: int
    sentence: int
    score: float  # the geoparser's

    @property
    def key(self) -> str:
        return self.place.gazetteer_id or self.place.name.lower()


def read_places(story: Story, geoparser: Geoparser, focus: Point | None) -> list[Naming]:
    article = story.article
    year = str(story.calendar.year) if story.calendar.year else None
    cut = article.bounds(article.sentence_of(min(article.positions(_FIRST_READ, 0)[0], len(article.tokens) - 1)))[1]
    for end in dict.fromkeys((max(cut, article.bounds(story.lead)[1]), len(article.tokens) - 1)):
        text = article.text[: article.span(end, end + 1)[1]]
        mentions = geoparser.parse(text, lang=article.grammar.lang, focus=focus, date=year)
        if any(mention.scale == "point" for mention in mentions):
            break
    namings = [_naming(mention, story) for mention in mentions]
    return sorted([*namings, *_unlisted(story, namings, end)], key=lambda naming: naming.start)


def _naming(mention: Mention, story: Story) -> Naming:
    start, end = story.article.positions(mention.start, mention.end)
    place = Place(
        mention.name, mention.text, mention.lon, mention.lat, mention.scale, mention.country, mention.gazetteer_id
    )
    return Naming(place, start, end, story.article.sentence_of(start), mention.score)


def _unlisted(story: Story, listed: list[Naming], limit: int) -> Iterator[Naming]:
    """Names that stand where a town's would, but that the geoparser lacks or could not settle."""
    article = story.article
    taken = {position for naming in listed for position in range(naming.start, naming.end)}
    known = {naming.place.text.lower(): naming.place for naming in listed}
    areas = {n.start for n in listed if n.place.scale == "region" and article.after("COMMA", n.start - 1)}
    title_end = article.bounds(0)[1]
    for match in article.find("unlisted_place", 0, limit):
        start, end = match.span()
        if taken.issuperset(range(start, end)) or (start in taken and not article.after("DIVISION", end - 1)):
            continue
        text = " ".join(article.spelling(start, end).split())
        is_cued = article.before("unlisted_after", start, 4) or article.after("unlisted_before", end - 1)
        if not (is_cued or end + 1 in areas or text.lower() in known) or (start < title_end and article.text.count(text) < 2):
            continue
        place = known.get(text.lower()) or Place(text.title() if text.isupper() else text, text)
        known[text.lower()] = place
        yield Naming(place, start, end, article.sentence_of(start), 0)


def event_place(story: Story, namings: list[Naming], weights: Weights) -> Naming | None:
    """A town if one is likely, or else the area that the story opens with."""
    chances = place_choice(story, namings).chances(weights)
    likely = [
        naming
        for naming in namings
        if chances.get(naming.key, 0) >= (_LEAST_CHANCE if naming.place.gazetteer_id else _LEAST_CHANCE_UNLISTED)
    ]
    if likely:
        best = max(likely, key=lambda naming: chances[naming.key]).key
        namings = [naming for naming in likely if naming.key == best]
        return max(namings, key=lambda n: (n.score > 0, len(n.place.name), _is_scene(n, story)))  # not "Philly"
    listed = [n for n in _possible(story, namings) if n.score and n.sentence <= story.lead + 2]
    return min(listed, key=lambda n: (n.place.scale == "country", not _is_scene(n, story)), default=None)


def place_choice(story: Story, namings: list[Naming]) -> Choice[str | None]:
    features: dict[str, set[str]] = defaultdict(set)
    possible = _possible(story, namings)
    starts = {naming.start for naming in namings}
    ends = {naming.end for naming in namings}
    for naming in possible:
        own = features[naming.key]
        sort = naming.place.scale if naming.place.gazetteer_id else "unlisted"
        if not own:
            own.add(f"{sort} number {min(3, sum(sort in each for each in features.values()) + 1)}")
        own.add(f"{sort} thrice" if f"{sort} twice" in own else f"{sort} twice" if sort in own else sort)
        own.update(_features(naming, story, sort))
        if naming.end + 1 in starts and story.article.after("COMMA", naming.end):
            own.add(f"{sort} before its area")
        if naming.start - 1 in ends and story.article.after("COMMA", naming.start - 1):
            own.add(f"{sort} after a place")
    _add_geography(possible, features)
    return one_of("place", features)


def _add_geography(namings: list[Naming], features: dict[str, set[str]]) -> None:
    """How each town lies to the others. A quarter is near the city that gives the dateline or sends the police."""
    places = {naming.key: naming.place for naming in namings[:_MOST_COMPARED] if naming.place.gazetteer_id}
    for key, town in places.items():
        if town.scale != "point":
            continue
        own, distances = features[key], {k: _distance(town, other) for k, other in places.items() if k != key}
        for other, distance in distances.items():
            nearness = "beside" if distance < _BESIDE_KM else "near" if distance < _SAME_AREA_KM else "far from"
            own.add(f"{nearness} a {places[other].scale}")
            own.update([f"{nearness} {role}" for role in ("point dateline", "point policed") if role in features[other]])
        if distances and min(distances.values()) > 6 * _SAME_AREA_KM:
            own.add("far from all")


def _possible(story: Story, namings: list[Naming]) -> list[Naming]:
    """A dateline is where the reporter sat. It is ruled out when the story opens with a scene far from it."""
    dateline = next((naming for naming in namings if naming.score and _is_dateline(naming, story)), None)
    if dateline is None:
        return namings
    scenes = [n for n in namings if n.score and n.sentence in (0, story.lead) and _is_scene(n, story)]
    if not scenes or not all(_is_far(scene.place, dateline.place, story) for scene in scenes):
        return namings
    after = story.article.after("dateline", dateline.end)
    return [n for n in namings if not dateline.start <= n.start < (after.end() if after else dateline.end)]


def _is_far(scene: Place, dateline: Place, story: Story) -> bool:
    if scene.country != dateline.country:
        return True
    if scene.scale == "point" or (scene.scale == "region" and not story.article.grammar.lang == "en"):
        return scene.gazetteer_id != dateline.gazetteer_id and _distance(scene, dateline) > _BESIDE_KM
    return scene.scale == "region" and _distance(scene, dateline) > 6 * _SAME_AREA_KM


def _distance(one: Place, other: Place) -> float:
    return kilometres(Point(one.lon or 0, one.lat or 0), Point(other.lon or 0, other.lat or 0))


def _is_dateline(naming: Naming, story: Story) -> bool:
    article = story.article
    if not 0 < naming.sentence <= story.lead + 1:
        return False
    opens = naming.start == article.bounds(naming.sentence)[0]
    shouted = article.tokens[naming.start].isupper() and len(article.tokens[naming.start]) > 2
    return (opens or shouted) and bool(article.after("dateline", naming.end) or (opens and shouted))


def _is_scene(naming: Naming, story: Story) -> bool:
    before = story.article.before
    if any(before(cue, naming.start) for cue in _NOT_THE_SCENE):
        return False
    return any(before(cue, naming.start) for cue in ("in_place", "near_place", "town_of", "struck_place"))


def _features(naming: Naming, story: Story, sort: str) -> Iterator[str]:
    article = story.article
    zone = story.zone(naming.sentence)
    if zone == "title" and article.first("site_name", 3, naming.start):
        zone = "site's name"
    yield zone
    yield f"{sort} {zone}"
    if naming.score:
        yield f"{sort} score {int(naming.score * 5)}"
    if _is_dateline(naming, story):
        yield f"{sort} dateline"
        return
    cue = next((cue for cue in _NOT_THE_SCENE if article.before(cue, naming.start)), None)
    if cue or article.after("institution", naming.end):
        yield cue or "institution"
    elif _is_scene(naming, story):
        yield f"{sort} scene"
        yield f"scene {zone}"
        if naming.sentence in story.telling or article.within("HAPPENED", naming.sentence):
            yield "scene of the event"
    for cue in ("policed", "quarter_of"):
        if article.after(cue, naming.end):
            yield f"{sort} {cue}"
    if story.is_elsewhen(naming.sentence):
        yield "elsewhen"
    if article.grammar.lang == "en":
        words = article.forms(naming.start - 1, naming.end + 1)
        yield f"after {words[0]}"
        yield f"then {words[-1]}"
        if article.after("DIVISION", naming.end - 1):
            yield f"ends in {words[-2]}"
        if article.first("STREET", naming.start - 3, naming.start):
            yield "after a street"
