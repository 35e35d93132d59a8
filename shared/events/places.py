"""The places that an article names, and the part that each plays in its sentence."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from shared.events.model import Place
from shared.events.story import Story
from shared.geo import Point
from shared.geoparser import Geoparser, Mention

# Geoparsing is the slowest step, so the rest of a text is read only if its opening leaves the town in doubt.
_FIRST_READ = 9000  # characters

Role = Literal["dateline", "home_of", "taken_to", "far_from", "institution", "scene", "other"]
ELSEWHERE: tuple[Role, ...] = ("home_of", "taken_to", "far_from", "institution")


class Naming(NamedTuple):
    place: Place
    start: int
    end: int
    sentence: int
    role: Role
    score: float  # the geoparser's; 0 if it did not find the place

    @property
    def key(self) -> str:
        return self.place.gazetteer_id or self.place.name.lower()


def read_places(story: Story, geoparser: Geoparser, focus: Point | None) -> list[Naming]:
    article = story.article
    year = str(story.calendar.year) if story.calendar.year else None
    last = len(article.tokens) - 1
    opening = max(story.lead, article.sentence_of(min(article.positions(_FIRST_READ, 0)[0], last)))
    for end in dict.fromkeys((article.bounds(opening)[1], last)):
        text = article.text[: article.span(end, end + 1)[1]]
        mentions = geoparser.parse(text, lang=article.grammar.lang, focus=focus, date=year)
        namings = [_listed(mention, story) for mention in mentions]
        if any(n.place.scale == "point" and n.role in ("dateline", "scene") for n in namings):
            break
    return sorted([*namings, *_unlisted(story, namings, end)], key=lambda naming: naming.start)


def _listed(found: Mention, story: Story) -> Naming:
    place = Place(
        found.name, found.text, found.lon, found.lat, found.scale, found.country, found.gazetteer_id
    )
    return _naming(place, *story.article.positions(found.start, found.end), story, found.score)


def _unlisted(story: Story, listed: list[Naming], limit: int) -> Iterator[Naming]:
    """Names that stand where a town's would, but that the geoparser lacks or could not settle."""
    article = story.article
    taken = {position for naming in listed for position in range(naming.start, naming.end)}
    known = {naming.place.text.lower(): naming.place for naming in listed}
    areas = {n.start for n in listed if n.place.scale == "region" and article.after("COMMA", n.start - 1)}
    title_end = article.bounds(0)[1]
    for match in article.find("unlisted_place", 0, limit):
        start, end = match.span()
        if end - 1 in taken or (start in taken and not article.after("DIVISION", end - 1)):
            continue
        text = " ".join(article.spelling(start, end).split())
        is_cued = (
            text.lower() in known
            or end + 1 in areas
            or article.before("unlisted_after", start, 3)
            or article.after("unlisted_before", end - 1)
        )
        if is_cued and (start > title_end or article.text.count(text) > 1):  # a title capitalises any word
            place = known.setdefault(text.lower(), Place(text.title() if text.isupper() else text, text))
            yield _naming(place, start, end, story, 0)


def _naming(place: Place, start: int, end: int, story: Story, score: float) -> Naming:
    sentence = story.article.sentence_of(start)
    return Naming(place, start, end, sentence, _role(start, end, sentence, story), score)


def _role(start: int, end: int, sentence: int, story: Story) -> Role:
    article = story.article
    if 0 < sentence <= story.lead + 1:
        opens = start == article.bounds(sentence)[0]
        is_shouted = article.tokens[start].isupper() and len(article.tokens[start]) > 2
        if (opens and is_shouted) or ((opens or is_shouted) and article.after("dateline", end)):
            return "dateline"
    if article.after("institution", end):
        return "institution"
    for role in ELSEWHERE[:-1]:
        if article.before(role, start):
            return role
    return "scene" if article.before("scene", start) else "other"
