"""The adapter that implements the Geoparser protocol with geoparsepy."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from pulsemap.bots.geoparsing.geoparsepy.corrections import apply_corrections
from pulsemap.bots.geoparsing.geoparsepy.index import load_index, revision_of
from pulsemap.bots.geoparsing.geoparsepy.library import Index, LocationMatch, load_library
from pulsemap.bots.geoparsing.geoparsepy.offsets import split_into_chunks
from pulsemap.db.credits import OPENSTREETMAP
from pulsemap.db.geoparsepy import places
from pulsemap.db.geoparsepy.places import Location
from pulsemap.db.geoparsepy.tables import TableSelection, describe_database
from pulsemap.db.overpass import ElementId, Overpass, require_https
from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser import Geoparser, Mention, ParseRequest, Reading
from pulsemap.shared.geoparser.areas import Bounds, Circle
from pulsemap.shared.geoparser.diagnostics.explanation import ExplainedCandidate, Explanation
from pulsemap.shared.geoparser.protocol import Corrections
from pulsemap.shared.runtime.errors import SetupError
from pulsemap.shared.storage.digest import digest

# Ties are broken by population, multiplied by these factors.
_REGION_FACTOR = 0.1  # Genève is the city, and Texas the state
_IN_AREA_FACTOR = 20


class _Candidate(NamedTuple):
    mention: Mention
    match: LocationMatch


class GeoparsepyGeoparser:
    """This engine reads each passage alone, and ignores its date."""

    def __init__(
        self,
        builtin: Geoparser,
        tables: TableSelection,
        overpass: str | None,
        within: Bounds | None = None,
        corrections: Corrections | None = None,
    ) -> None:
        self._builtin = builtin.with_options(within, corrections)
        self._tables = tables
        self._overpass = overpass and require_https(overpass)
        self._needs_countries = bool(within) and not isinstance(within, Circle)
        self._area = builtin.area(within) if within else None
        self._corrections = corrections
        self._fetched: dict[ElementId, Point | None] = {}

    def __getattr__(self, name: str) -> Any:
        """Delegate everything but parsing, such as `locate` and `area`, to the built-in geoparser."""
        return getattr(self._builtin, name)

    @property
    def revision(self) -> str:
        return f"{digest(revision_of(self._tables), self._builtin.revision, bool(self._overpass)):x}"

    @property
    def attribution(self) -> str:
        credits = [self._builtin.attribution, *(table.credit for table in self._tables.chosen)]
        return "; ".join(dict.fromkeys([*credits, OPENSTREETMAP] if self._overpass else credits))

    def with_options(self, within: Bounds | None, corrections: Corrections | None) -> "GeoparsepyGeoparser":
        return GeoparsepyGeoparser(self._builtin, self._tables, self._overpass, within, corrections)

    def parse(
        self, text: str, *, lang: str | None = None, focus: Point | None = None, date: str | None = None
    ) -> list[Mention]:
        mentions = [candidates[0].mention for candidates in self._tied_candidates(text, lang, focus)]
        mentions = list(filter(self._is_within, self._with_overpass_points(mentions)))
        if not self._corrections:
            return mentions
        ours = self._builtin.parse(text, lang=lang, focus=focus, date=date)
        return apply_corrections(text, mentions, ours, self._corrections)

    def read(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        earlier: Sequence[Reading] = (),
    ) -> Reading:
        return Reading(self.parse(text, lang=lang, focus=focus, date=date), ())

    def read_all(self, passages: Sequence[ParseRequest]) -> list[Reading]:
        return [self.read(each.text, lang=each.lang, focus=each.focus, date=each.date) for each in passages]

    def explain(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        besides: Container[int] | None = None,
    ) -> list[Explanation]:
        return [self._explanation(candidates) for candidates in self._tied_candidates(text, lang, focus)]

    def prefetch(self, texts: Iterable[tuple[str, Point | None]]) -> None:
        if self._overpass:
            ties = (
                candidates for text, focus in texts for candidates in self._tied_candidates(text, None, focus)
            )
            self._with_overpass_points([candidates[0].mention for candidates in ties])

    @cached_property
    def _loaded(self) -> tuple[Index, list[Location]]:
        """The index and locations, loaded lazily so that a round with nothing to read costs nothing."""
        return load_index(self._tables)

    @cached_property
    def _country_codes(self) -> dict[int, str]:
        codes = places.country_codes(self._loaded[1])
        if self._needs_countries and not codes and not all(table.is_ours for table in self._tables.chosen):
            raise SetupError(
                f"within: the chosen tables of {describe_database(self._tables.database)} have no countries. "
                "Add global_cities to them, or give a place and a radius."
            )
        return codes

    def _tied_candidates(
        self, text: str, lang: str | None, focus: Point | None
    ) -> Iterator[list[_Candidate]]:
        """Yield, for each name in order, the places that geoparsepy finds equally likely, with our choice first."""
        library, last_end = load_library(), 0
        for chunk in split_into_chunks(text, library.tokens):
            by_span = defaultdict(list)
            for match in library.matches(chunk.tokens, *self._loaded, focus):
                if span := chunk.span(match.first, match.last):
                    by_span[span].append(match)
            for (start, end), matches in sorted(by_span.items(), key=lambda item: item[0]):
                if start >= last_end:  # geoparsepy keeps overlapping names that are equally long
                    last_end = end
                    candidates = [
                        self._candidate(each, text, start, end, lang, 1 / len(matches)) for each in matches
                    ]
                    yield sorted(candidates, key=self._weight, reverse=True)

    def _candidate(
        self, match: LocationMatch, text: str, start: int, end: int, lang: str | None, score: float
    ) -> _Candidate:
        location, spelling = match.location, text[start:end]
        mention = Mention(
            start,
            end,
            spelling,
            places.name_of(location, spelling, lang),
            *places.point_of(location),
            places.scale_of(location),
            round(score, 3),
            places.id_of(location),
            places.country_of(location, self._country_codes),
        )
        return _Candidate(mention, match)

    def _weight(self, candidate: _Candidate) -> float:
        weight: float = places.population_of(candidate.match.location) + 1
        weight *= _REGION_FACTOR if candidate.mention.scale == "region" else 1
        return weight * (_IN_AREA_FACTOR if self._is_within(candidate.mention) else 1)

    def _is_within(self, mention: Mention) -> bool:
        return self._area is None or self._area.contains(mention)

    def _with_overpass_points(self, mentions: list[Mention]) -> list[Mention]:
        """Take points from Overpass, except for regions and countries: the centre of their box may be out at sea."""
        if not self._overpass:
            return mentions
        ids = {
            mention: ElementId(*element)
            for mention in mentions
            if mention.scale == "point" and (element := places.osm_element(mention.gazetteer_id))
        }
        if new := set(ids.values()) - self._fetched.keys():
            with Overpass(self._overpass) as overpass:
                self._fetched |= dict.fromkeys(new) | overpass.points(new)
        points = {mention: point for mention, id in ids.items() if (point := self._fetched[id])}
        return [replace(each, **points[each]._asdict()) if each in points else each for each in mentions]

    def _explanation(self, candidates: list[_Candidate]) -> Explanation:
        chosen = candidates[0].mention
        outcome = "kept" if self._is_within(chosen) else "beyond the area"
        why = "geoparsepy's choice" if len(candidates) == 1 else "the most populous of geoparsepy's choices"
        explained = [
            ExplainedCandidate(
                mention.name,
                mention.gazetteer_id,
                mention.scale,
                mention.country,
                mention.lon,
                mention.lat,
                population=places.population_of(match.location),
                chance=mention.score,
                reasons={"geoparsepy's confidence": match.confidence},
            )
            for mention, match in candidates
        ]
        return Explanation(
            chosen.start, chosen.end, chosen.text, outcome, why, 1, chosen.score, {}, explained
        )
