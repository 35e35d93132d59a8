"""Which of an article's places its event happened in."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from shared.events.model import distance
from shared.events.places import CITY, ELSEWHERE, FAR_KM, Naming
from shared.events.story import Story
from shared.events.weights import Choice, Weights, one_of
from shared.geo import Point
from shared.geoparser.areas import kilometres

_LEAST_CHANCE = 0.1
_BESIDE_KM, _NEAR_KM = 20, 80
_SURE = 0.8  # a quarter or a hotel is easily taken for a distant place of its name
_LARGER_THAN_A_QUARTER = 30_000  # inhabitants
_MOST_COMPARED = 12
_ZONES = ("title", "before", "lead", "early", "middle", "late")
_FINENESS = {"point": 0, "region": 1, "country": 2}


def event_place(story: Story, namings: list[Naming], weights: Weights) -> Naming | None:
    best = _likeliest(story, namings, weights) if story.is_like_the_fitted else None
    if best and not (best.role == "dateline" and _country_of_scene(story, namings)):
        return best
    return _as_stated(story, namings)


def _likeliest(story: Story, namings: list[Naming], weights: Weights) -> Naming | None:
    key = place_choice(story, namings).best(weights, _LEAST_CHANCE)
    own = [naming for naming in namings if naming.key == key and naming.role not in (*ELSEWHERE, "street")]
    # Of one place's spellings, the dateline's or else the most used: Philadelphia rather than Philly.
    uses = Counter(naming.place.name for naming in own if naming.sentence)
    return max(own, key=lambda n: (n.score > 0, n.role == "dateline", uses[n.place.name]), default=None)


def _country_of_scene(story: Story, namings: list[Naming]) -> bool:
    """Whether the story opens with nothing finer than "in Kenya", as a correspondent's does."""
    scenes = [n for n in namings if n.role == "scene" and n.sentence in story.opening]
    return bool(scenes) and all(scene.place.scale == "country" and scene.score > _SURE for scene in scenes)


def _as_stated(story: Story, namings: list[Naming]) -> Naming | None:
    """The finest place in which the story opens, or one inside it that soon follows; failing that, the dateline."""
    possible = [n for n in _possible(story, namings) if n.score and not story.is_elsewhen(n.sentence)]
    elsewhere = {n.key for n in possible if n.role in ELSEWHERE}
    opening = [n for n in possible if n.sentence in story.opening and n.role in ("scene", "other")]
    opening = [n for n in opening if n.role == "scene"] or [n for n in opening if n.key not in elsewhere]
    soon = [n for n in possible if n.role == "scene" and n.sentence <= story.lead + 3]
    datelines = [n for n in possible if n.role == "dateline"]
    best = min(opening or soon or datelines, key=lambda n: (_fineness(n), n.sentence == 0), default=None)
    if best is None:
        return _last_resort(story, namings)
    if best.place.scale == "point":
        return best
    is_local = best.place.scale == "region" and not story.kind.is_wide
    finer = [n for n in (*soon, *(datelines if is_local else ())) if _may_lie_in(n, best)]
    return min([best, *finer], key=_fineness)


def _last_resort(story: Story, namings: list[Naming]) -> Naming | None:
    """A name that the geoparser lacks, the town whose police came, or that of a street."""
    early = [n for n in namings if n.sentence <= story.lead + 3 and not story.is_elsewhen(n.sentence)]
    cued = (
        n for n in early if n.role in ("scene", "dateline", "street") or story.article.after("policed", n.end)
    )
    return min(cued, key=lambda naming: not naming.score, default=None)


def _fineness(naming: Naming) -> int:
    return _FINENESS[naming.place.scale]


def _may_lie_in(naming: Naming, area: Naming) -> bool:
    if naming.area and area.area and area.place.scale == "region":
        return naming.area == area.area
    is_near = area.place.scale == "country" or distance(naming.place, area.place) < FAR_KM
    return is_near and naming.place.country == area.place.country


def _possible(story: Story, namings: list[Naming]) -> list[Naming]:
    """A dateline is where the reporter sat. It is ruled out when the story opens with a scene far from it."""
    dateline = next((naming for naming in namings if naming.score and naming.role == "dateline"), None)
    scenes = [n for n in namings if n.score and n.sentence in story.opening and n.role == "scene"]
    if dateline is None or not scenes or not all(_is_far(scene, dateline) for scene in scenes):
        return namings
    rest = story.article.after("dateline", dateline.end)
    return [n for n in namings if not dateline.start <= n.start < (rest.end() if rest else dateline.end)]


def _is_far(scene: Naming, dateline: Naming) -> bool:
    if scene.score < _SURE:
        return False
    if scene.place.scale != "point" or scene.place.country != dateline.place.country:
        return not _may_lie_in(dateline, scene)
    is_town = not scene.namesakes or scene.population > _LARGER_THAN_A_QUARTER
    return (
        is_town
        and distance(scene.place, dateline.place) > _NEAR_KM
        and not _has_namesake_beside(scene, dateline)
    )


def _has_namesake_beside(naming: Naming, other: Naming) -> bool:
    there = Point(other.place.lon or 0, other.place.lat or 0)
    return any(kilometres(each, there) < _BESIDE_KM for each in naming.namesakes)


def place_choice(story: Story, namings: list[Naming]) -> Choice[str | None]:
    features: dict[str, set[str]] = defaultdict(set)
    possible = [naming for naming in _possible(story, namings) if naming.role != "street"]
    here = {naming.key for naming in possible if naming.role not in ELSEWHERE}
    possible = [naming for naming in possible if naming.key in here]
    has_scene = any(
        n.score and n.role in ("scene", "dateline") and n.place.scale == "point" for n in possible
    )
    starts, ends = {naming.start for naming in namings}, {naming.end for naming in namings}
    for naming in possible:
        own = features[naming.key]
        sort = (
            naming.place.scale
            if naming.place.gazetteer_id
            else "unsettled"
            if naming.namesakes
            else "unlisted"
        )
        if not own:
            own.add(f"{sort} {'with' if has_scene else 'without'} a town for scene")
            own.add(f"{sort} number {min(3, sum(sort in each for each in features.values()) + 1)}")
        own.add(f"{sort} thrice" if f"{sort} twice" in own else f"{sort} twice" if sort in own else sort)
        own.update(_features(naming, story, sort))
        if naming.end + 1 in starts and story.article.after("COMMA", naming.end):
            own.add(f"{sort} before its area")
        if naming.start - 1 in ends and story.article.after("COMMA", naming.start - 1):
            own.add(f"{sort} after a place")
    _add_geography(possible, features)
    return one_of("place", features)


def _features(naming: Naming, story: Story, sort: str) -> Iterator[str]:
    article, role = story.article, naming.role
    zone = story.zone(naming.sentence)
    if zone == "title" and article.first("site_name", 3, naming.start):
        zone = "site's name"
    yield from (zone, role, f"{sort} {zone}", f"{sort} {role}", f"{role} {zone}")
    yield f"{sort} score {int(naming.score * 5)}"
    if role == "dateline":
        return
    if role == "scene" and article.before("town_of", naming.start, 2):
        yield "town of"
    if role == "scene" and (naming.sentence in story.telling or article.within("HAPPENED", naming.sentence)):
        yield "scene of the event"
    yield from (f"{sort} {cue}" for cue in ("policed", "quarter_of") if article.after(cue, naming.end))
    if story.is_elsewhen(naming.sentence):
        yield "elsewhen"
    words = article.forms(naming.start - 1, naming.end + 1)
    yield from (f"after {words[0]}", f"then {words[-1]}")
    if article.after("DIVISION", naming.end - 1):
        yield f"ends in {words[-2]}"
    if article.first("STREET", naming.start - 3, naming.start):
        yield "after a street"


def _add_geography(namings: list[Naming], features: dict[str, set[str]]) -> None:
    """How each town lies to the rest. A quarter is beside a city that is larger, or gives the dateline."""
    places = {naming.key: naming for naming in namings[:_MOST_COMPARED] if naming.place.gazetteer_id}
    for key, town in places.items():
        own = features[key]
        if own.isdisjoint(_ZONES):
            own.add("only in the site's name")
        if town.place.scale != "point":
            continue
        own.add(f"size {int(_size(town))}")
        for other in places.values():
            if other is town:
                continue
            km = distance(town.place, other.place)
            own.update(_bearings(town, other, km, features[other.key]))
            if km > _NEAR_KM and other.population > CITY and _has_namesake_beside(town, other):
                own.add("perhaps a quarter")
                features[other.key].add("perhaps named by its quarter")


def _bearings(town: Naming, other: Naming, km: float, its_features: set[str]) -> Iterator[str]:
    nearness = "beside" if km < _BESIDE_KM else "near" if km < _NEAR_KM else "far from"
    yield f"{nearness} a {other.place.scale}"
    if other.place.scale == "region":
        when = "later" if its_features.isdisjoint(("title", "lead")) else "opening"
        yield f"{'inside' if _may_lie_in(town, other) else 'outside'} the {when} region"
    elif other.place.scale == "point":
        for role in ("point dateline", "point policed", "point quarter_of"):
            if role in its_features:
                yield f"{nearness} {role}"
        if km < _NEAR_KM:
            yield f"{nearness} one {max(-2, min(2, round(_size(other) - _size(town))))} sizes larger"


def _size(town: Naming) -> float:
    return math.log10(town.population + 1)
