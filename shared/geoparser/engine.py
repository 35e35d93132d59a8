"""The geoparser: spot names, recognise places, resolve them, and keep the answers that are probably right."""

import hashlib
from collections.abc import Container, Sequence
from functools import cached_property, lru_cache, partial
from operator import attrgetter

from msgspec.structs import replace

from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser.areas import Area, Bounds
from pulsemap.shared.geoparser.detection.caseless import CaselessRecogniser
from pulsemap.shared.geoparser.detection.lexicon import Lexicon
from pulsemap.shared.geoparser.detection.lower_case import AnyCaseRecogniser, lacks_capitals
from pulsemap.shared.geoparser.detection.recognition import Recogniser
from pulsemap.shared.geoparser.detection.spots import Spot
from pulsemap.shared.geoparser.diagnostics.explainer import Explainer, explain_landmark, explain_street
from pulsemap.shared.geoparser.diagnostics.explanation import Explanation
from pulsemap.shared.geoparser.diagnostics.unplaced import UnplacedFinder
from pulsemap.shared.geoparser.disambiguation.candidates import Candidate, Era, Setting
from pulsemap.shared.geoparser.disambiguation.confidence import ConfidenceScorer, ResolvedName
from pulsemap.shared.geoparser.disambiguation.era import era_of, has_obscure_names
from pulsemap.shared.geoparser.gazetteer import SCALES, Gazetteer
from pulsemap.shared.geoparser.keys import key_of_area
from pulsemap.shared.geoparser.languages import has_capitals
from pulsemap.shared.geoparser.overrides.corrections import Overrides, build_overrides
from pulsemap.shared.geoparser.overrides.decided_places import DecidedPlaces
from pulsemap.shared.geoparser.overrides.place_urls import gazetteer_ids
from pulsemap.shared.geoparser.place_lookup import PlaceLookup
from pulsemap.shared.geoparser.protocol import (
    Corrections,
    Mention,
    NamedArea,
    Namesake,
    ParseRequest,
    Reading,
    UnplacedName,
)
from pulsemap.shared.geoparser.small_places.landmarks import LandmarkFinder
from pulsemap.shared.geoparser.small_places.streets import find_streets, place_streets
from pulsemap.shared.geoparser.weights import Weights, shipped_weights
from pulsemap.shared.runtime.garbage_collection import gc_paused
from pulsemap.shared.text.language import detect_language

# Raise it when the rules or the weights give other places: GeoParsingBot then answers old pulses again.
RULES_VERSION = 3
THRESHOLD = 0.56
_MAX_LANGUAGES = 24  # whose caches are kept. An archive that mixes more would keep rebuilding them
_MAX_SETTINGS = 1000
_START = attrgetter("start")
# Dates compare as text. Those BC open with a minus sign, and so come before all of these.
_ANCIENT_BEFORE = "0600"
_COLONIES_FROM = "1500"
_OLD_BEFORE = "1970"  # texts older than this have mostly been through OCR


class GazetteerGeoparser:
    def __init__(
        self,
        gazetteer: Gazetteer,
        weights: Weights | None = None,
        *,
        threshold: float = THRESHOLD,
        within: Bounds | None = None,
        corrections: Corrections | None = None,
    ) -> None:
        self._gazetteer = gazetteer
        self._weights = weights or shipped_weights()
        self._threshold = threshold
        self._scorer = ConfidenceScorer(self._weights)
        self._lookup = PlaceLookup(gazetteer, self._weights.prior)
        self._area = self.area(within) if within else None
        self._overrides = (
            build_overrides(corrections, gazetteer, self._lookup) if corrections else Overrides()
        )
        self._decided = DecidedPlaces(self._overrides.decided, self._overrides.entries, self._area)
        # `revision` hashes this, so renaming a class or field in it makes old pulses be answered again.
        self._options_repr = repr((within, sorted(self._overrides.entries.items())))
        self._setting = lru_cache(_MAX_SETTINGS)(Setting)  # shared objects make cache look-ups quick
        self.recogniser = lru_cache(_MAX_LANGUAGES)(self._new_recogniser)
        self._landmark_finder = lru_cache(_MAX_LANGUAGES)(self._new_landmark_finder)
        self._unplaced_finder = lru_cache(_MAX_LANGUAGES)(
            lambda lang: UnplacedFinder(self.recogniser(lang).lexicon)
        )

    @cached_property
    def revision(self) -> str:
        basis = f"{RULES_VERSION} {self._gazetteer.revision} {self._options_repr}"
        return hashlib.sha256(basis.encode()).hexdigest()[:16]

    @property
    def attribution(self) -> str:
        return self._gazetteer.attribution

    def parse(
        self, text: str, *, lang: str | None = None, focus: Point | None = None, date: str | None = None
    ) -> list[Mention]:
        return self.read(text, lang=lang, focus=focus, date=date).mentions

    def read(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        earlier: Sequence[Reading] = (),
    ) -> Reading:
        return self.read_all([ParseRequest(text, lang, focus, date, earlier)])[0]

    @gc_paused()
    def read_all(self, passages: Sequence[ParseRequest]) -> list[Reading]:
        """Each step takes all the passages before the next one starts, which keeps its code in the CPU's cache."""
        self._gazetteer.expect(each.text for each in passages)
        readings: list[Reading] = []
        recognised = []
        for each in passages:
            setting = self.setting(each.text, each.lang, each.focus, each.date)
            context = self.recogniser(setting.lang).recognise(each.text, setting)
            earlier = [
                spot
                for before in each.earlier
                for spot in (readings[before] if isinstance(before, int) else before).context
            ]
            readings.append(reading := Reading([], context))
            spots, setting = self._in_its_era(each.text, context, earlier, setting, each.date)
            recognised.append((reading, each.text, spots, earlier, setting))
        for reading, _, spots, earlier, setting in recognised:
            reading.mentions = self._mentions(spots, earlier, setting)
        for reading, text, _, earlier, setting in recognised:
            if reading.mentions and lacks_capitals(text):
                reading.mentions = [replace(m, text=text[m.start : m.end]) for m in reading.mentions]
            self._add_small_places(reading, text, earlier, setting)
        return readings

    def apply_decisions(self, text: str, pulse: str | None, mentions: list[Mention]) -> list[Mention]:
        return self._decided.apply(text, pulse, mentions)

    def _add_small_places(self, reading: Reading, text: str, earlier: list[Spot], setting: Setting) -> None:
        lexicon, mentions = self.recogniser(setting.lang).lexicon, reading.mentions
        # Earlier passages are resolved again, since their own mentions depend on passages yet earlier.
        before = partial(self._mentions, earlier, [], setting)
        if (mentions or earlier) and (streets := list(find_streets(text, lexicon))):
            placed = place_streets(text, streets, mentions, before(), setting.focus)
            reading.mentions = mentions = sorted(
                [*mentions, *(each for each in placed if each.score >= self._threshold)], key=_START
            )
        if landmarks := self._landmark_finder(setting.lang):
            reading.before_landmarks = mentions
            reading.mentions = landmarks.add_landmarks(mentions, text, before, setting.focus, self._area)

    def _in_its_era(
        self, text: str, spots: list[Spot], earlier_spots: list[Spot], setting: Setting, date: str | None
    ) -> tuple[list[Spot], Setting]:
        """Read the text again if its names show an era that changes their meaning."""
        if setting.era:
            return spots, setting
        era = era_of([*earlier_spots, *spots], bool(date) and not setting.is_before_colonies)
        if era == "ancient" or (era == "modern" and self._gazetteer.landmarks and has_obscure_names(spots)):
            setting = replace(setting, era=era)
            spots = self.recogniser(setting.lang).recognise(text, setting)
        return spots, setting

    def _mentions(self, spots: list[Spot], earlier_spots: list[Spot], setting: Setting) -> list[Mention]:
        if not spots:
            return []
        lexicon = self.recogniser(setting.lang).lexicon
        mentions = []
        names = self._scorer.resolve_names(spots, earlier_spots, setting)
        for resolved, chances in zip(names, list(map(self._scorer.is_place, names)), strict=True):
            if max(chances) >= self._threshold and self._is_within(resolved):
                is_right = self._scorer.is_right(resolved)
                for spot, is_place in zip(resolved.spots, chances, strict=True):
                    if (score := is_place * is_right) >= self._threshold:
                        mentions.append(_mention(spot, resolved.choice.candidate, score, lexicon))
        return sorted(mentions, key=_START)

    def explain(
        self,
        text: str,
        *,
        lang: str | None = None,
        focus: Point | None = None,
        date: str | None = None,
        besides: Container[int] | None = None,
    ) -> list[Explanation]:
        setting = self.setting(text, lang, focus, date)
        recogniser = self.recogniser(setting.lang)
        spots, setting = self._in_its_era(text, recogniser.recognise(text, setting), [], setting, date)
        known = besides or ()
        if besides is not None and all(spot.start in known for spot in spots):
            return []
        explainer = Explainer(recogniser, setting, self._weights)
        explanations = []
        for resolved in self._scorer.resolve_names(spots, (), setting):
            if all(spot.start in known for spot in resolved.spots):
                continue
            is_right = self._scorer.is_right(resolved)
            for spot, is_place in zip(resolved.spots, self._scorer.is_place(resolved), strict=True):
                if is_place * is_right < self._threshold:
                    outcome = "probably not a place" if is_place < is_right else "unsure which place"
                else:
                    outcome = "kept" if self._is_within(resolved) else "beyond the area"
                explanations.append(explainer.explain(spot, resolved, is_place, is_right, outcome))
        mentions = self.parse(text, lang=lang, focus=focus, date=date) if besides is None else []
        explanations += [explain_street(each) for each in mentions if each.is_street]
        explanations += [explain_landmark(each) for each in mentions if each.is_landmark]
        return sorted(explanations, key=_START)

    def unplaced(self, text: str, placed: Sequence[Mention], lang: str | None) -> list[UnplacedName]:
        return list(self._unplaced_finder(self.setting(text, lang, None, None).lang).find(text, placed))

    def with_options(self, within: Bounds | None, corrections: Corrections | None) -> "GazetteerGeoparser":
        if not within and not corrections:
            return self  # accounts with neither share one set of caches
        return GazetteerGeoparser(
            self._gazetteer, self._weights, threshold=self._threshold, within=within, corrections=corrections
        )

    def area(self, within: Bounds) -> Area:
        return self._lookup.area(within)

    def locate(self, name: str) -> Point | None:
        return self._lookup.point(name)

    def describe(self, name: str, gazetteer_id: str = "") -> str | None:
        return self._lookup.describe(name, gazetteer_id)

    def place_at_url(self, url: str, spelling: str) -> Mention | None:
        return next(filter(None, (self._lookup.with_id(each, spelling) for each in gazetteer_ids(url))), None)

    def namesakes(self, name: str, lang: str) -> list[Namesake]:
        setting = self.setting(name, lang, None, None)
        recogniser = self.recogniser(setting.lang)
        return [
            Namesake(recogniser.lexicon.name_of(each.entry, name), each.place, each.prior)
            for each in recogniser.candidates(name, setting)
        ]

    def city_of(self, gazetteer_id: str) -> Namesake | None:
        cities = self._gazetteer.entries(key_of_area(gazetteer_id))
        return Namesake(cities[0].spellings, cities[0].place, 0) if cities else None

    def areas_around(self, name: str, gazetteer_id: str, lang: str | None) -> list[NamedArea]:
        return self._lookup.areas_around(name, gazetteer_id, lang)

    def setting(self, text: str, lang: str | None, focus: Point | None, date: str | None) -> Setting:
        language = lang.replace("_", "-").partition("-")[0].lower() if lang else detect_language(text) or "en"
        is_old = date < _OLD_BEFORE if date else "¬" in text or "ſ" in text
        is_before_colonies = date < _COLONIES_FROM if date else False
        era: Era = "ancient" if date and date < _ANCIENT_BEFORE else ""
        return self._setting(
            language, Point(*focus) if focus else None, is_old, self._area, is_before_colonies, era
        )

    def _is_within(self, resolved: ResolvedName) -> bool:
        return self._area is None or self._area.contains(resolved.choice.candidate.place)

    def _new_recogniser(self, lang: str) -> Recogniser:
        kind = AnyCaseRecogniser if has_capitals(lang) else CaselessRecogniser
        return kind(Lexicon(self._gazetteer, lang, self._overrides), self._weights)

    def _new_landmark_finder(self, lang: str) -> LandmarkFinder | None:
        look_up = self._gazetteer.landmarks
        return LandmarkFinder(look_up, self.recogniser(lang).lexicon) if look_up else None


def _mention(spot: Spot, candidate: Candidate, score: float, lexicon: Lexicon) -> Mention:
    place, spelling = candidate.place, spot.name.spelling
    return Mention(
        spot.start,
        spot.end + spot.has_last_dot,
        spelling + "." * spot.has_last_dot,
        lexicon.name_of(candidate.entry, spelling),
        place.lon,
        place.lat,
        SCALES[place.kind],
        round(score, 3),
        place.id,
        place.country,
    )
