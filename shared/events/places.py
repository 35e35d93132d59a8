"""The places that an article names, and the part that each plays in its sentence."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from shared.events.grammar import Memo
from shared.events.model import Place, distance
from shared.events.story import Story
from shared.geo import Point
from shared.geoparser import Geoparser, Mention, Reading
from shared.geoparser.explanation import Rival

# Geoparsing is the slowest step, so a text is read on only while the town is in doubt.
_READINGS = (110, 260)  # words, after which it may stop
CITY = 100_000  # inhabitants
FAR_KM = 500  # a town this far from the middle of a region is taken to lie outside it

Role = Literal["dateline", "home_of", "taken_to", "far_from", "institution", "scene", "street", "other"]
ELSEWHERE: tuple[Role, ...] = ("home_of", "taken_to", "far_from", "institution")


class Naming(NamedTuple):
    place: Place
    start: int
    end: int
    sentence: int
    role: Role
    score: float  # the geoparser's; 0 if it did not find the place
    namesakes: Sequence[Rival] = ()  # all that the gazetteer has by its name, itself among them
    entry: Rival | None = None

    @property
    def key(self) -> str:
        return self.place.gazetteer_id or self.place.name.lower()

    @property
    def population(self) -> int:
        return self.entry.population if self.entry else 0

    @property
    def area(self) -> str | None:
        """The code of its region, such as US.VA."""
        return self.entry.area if self.entry else None


class PlaceReader:
    def __init__(self, geoparser: Geoparser) -> None:
        self._geoparser = geoparser
        self._namesakes = Memo(self._places_called)

    def _places_called(self, name: str) -> Sequence[Rival]:
        explanations = self._geoparser.explain(f"in {name}", lang="en")
        return next((each.candidates for each in explanations if each.text == name), ())

    def read(self, story: Story, focus: Point | None) -> list[Naming]:
        article = story.article
        year = str(story.calendar.year) if story.calendar.year else None
        last = len(article.tokens) - 1
        cuts = (max(story.lead, article.sentence_of(min(words, last))) for words in (*_READINGS, last))
        readings: list[Reading] = []
        namings: list[Naming] = []
        offset = 0
        for end in dict.fromkeys(article.bounds(cut)[1] for cut in cuts):
            text = article.text[offset : article.span(end, end + 1)[1]]
            reading = self._geoparser.read(
                text, lang=article.grammar.lang, focus=focus, date=year, earlier=readings
            )
            namings += (self._listed(mention, offset, story) for mention in reading.mentions)
            readings.append(reading)
            offset += len(text)
            if _is_town_clear(namings, story):
                break
        return sorted([*namings, *self._unlisted(story, namings, end)], key=lambda naming: naming.start)

    def placed(self, naming: Naming, namings: list[Naming], lang: str) -> Place:
        """A name that the geoparser could not settle is tried once more, with each region that the text names."""
        if naming.score or not naming.namesakes:
            return naming.place
        for region in dict.fromkeys(n.place.name for n in namings if n.place.scale == "region"):
            found = self._geoparser.parse(f"{naming.place.name}, {region}", lang=lang)
            if (
                len(found) == 2
                and found[0].text == naming.place.name
                and found[0].country == found[1].country
            ):
                town, area = (_place(each, naming.place.text) for each in found)
                if distance(town, area) < FAR_KM:
                    return town
        return naming.place

    def _listed(self, found: Mention, offset: int, story: Story) -> Naming:
        start, end = story.article.positions(offset + found.start, offset + found.end)
        sentence, role = _position(start, end, story)
        namesakes = (
            self._namesakes[found.name]
            if found.scale != "country" and not found.is_street and story.is_like_the_fitted
            else ()
        )
        entry = next((each for each in namesakes if each.gazetteer_id == found.gazetteer_id), None)
        role = "street" if found.is_street else role
        return Naming(_place(found, found.text), start, end, sentence, role, found.score, namesakes, entry)

    def _unlisted(self, story: Story, listed: list[Naming], limit: int) -> Iterator[Naming]:
        """Names that stand where a town's would, but that the geoparser lacks or could not settle."""
        article = story.article
        taken = {position for naming in listed for position in range(naming.start, naming.end)}
        seen = {naming.place.text.lower(): naming.place for naming in listed if naming.role != "street"}
        areas = {n.start for n in listed if n.place.scale == "region" and article.after("COMMA", n.start - 1)}
        title_end = article.bounds(0)[1]
        for match in article.find("unlisted_place", 0, limit):
            start, end = match.span()
            if end - 1 in taken or (start in taken and not article.after("DIVISION", end - 1)):
                continue
            text = " ".join(article.spelling(start, end).split())
            is_plain = (
                end + 1 in areas
                or article.after("surely_a_town", end - 1)
                or article.before("town_of", start, 2)
            )
            if not (is_plain or text.lower() in seen):
                is_cued = article.before("town_after", start, 3) or article.after("town_before", end)
                is_capitalised_anyway = (
                    start < title_end and article.text.count(text) < 2 and article.has_title_case
                )
                if is_capitalised_anyway or not is_cued or not self._namesakes[text]:
                    continue
            place = seen.setdefault(text.lower(), Place(text.title() if text.isupper() else text, text))
            yield Naming(place, start, end, *_position(start, end, story), 0, self._namesakes[place.name])


def _is_town_clear(namings: list[Naming], story: Story) -> bool:
    """Whether it is the dateline's, or a scene that is named twice, or one that could not be a mere quarter."""
    towns = [naming for naming in namings if naming.place.scale == "point" and naming.role != "street"]
    keys = [town.key for town in towns]
    return any(
        town.role == "dateline"
        or town.population > CITY
        or (town.role == "scene" and keys.count(town.key) > 1)
        for town in towns
        if (town.role == "dateline" or 0 < story.lead <= town.sentence) and town.role not in ELSEWHERE
    )


def _place(found: Mention, text: str) -> Place:
    return Place(found.name, text, found.lon, found.lat, found.scale, found.country, found.gazetteer_id)


def _position(start: int, end: int, story: Story) -> tuple[int, Role]:
    sentence = story.article.sentence_of(start)
    return sentence, _role(start, end, sentence, story)


def _role(start: int, end: int, sentence: int, story: Story) -> Role:
    article = story.article
    if 0 < sentence <= story.lead + 3:
        opens = start == article.bounds(sentence)[0]
        is_shouted = article.tokens[start].isupper() and len(article.tokens[start]) > 2
        is_first = opens and sentence <= story.lead
        if (is_first and is_shouted) or ((opens or is_shouted) and article.after("dateline", end)):
            return "dateline"
    if article.after("institution", end):
        return "institution"
    if article.after("suburb", end) or (article.after("END", end) and article.before("said_in", start, 10)):
        return "far_from"
    for role in ELSEWHERE[:-1]:
        if article.before(role, start):
            return role
    return "scene" if article.before("scene", start) else "other"
