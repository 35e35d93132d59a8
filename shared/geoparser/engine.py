"""The geoparser: spot names, recognise places, resolve them, and keep the answers that are likely right."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib.resources import files

from shared.errors import SetupError
from shared.geo import Point
from shared.geoparser.areas import Area, Bounds, Circle, Countries, Disc, Territory
from shared.geoparser.candidates import Setting, rank
from shared.geoparser.cues import guess_language
from shared.geoparser.gazetteer import SCALES, Gazetteer
from shared.geoparser.keys import key_of
from shared.geoparser.lexicon import Lexicon
from shared.geoparser.protocol import Mention
from shared.geoparser.recognition import Recogniser
from shared.geoparser.resolution import Poll, gather, verdict_features
from shared.geoparser.spotting import without_addresses
from shared.geoparser.weights import Weights, probability, shipped_weights

THRESHOLD = 0.5
_MOST_LANGUAGES = 8  # whose caches are kept
_OLD_BEFORE = "1970"  # texts older than this have mostly been through OCR


def setting_of(text: str, lang: str | None, focus: Point | None, date: str | None) -> Setting:
    language = lang.replace("_", "-").partition("-")[0].lower() if lang else guess_language(text)
    return Setting(language, Point(*focus) if focus else None, bool(date and date < _OLD_BEFORE))


class GazetteerGeoparser:
    def __init__(self, gazetteer: Gazetteer, weights: Weights | None = None) -> None:
        self._gazetteer = gazetteer
        self._weights = weights or shipped_weights()
        self.recogniser = lru_cache(_MOST_LANGUAGES)(self._new_recogniser)

    @cached_property
    def revision(self) -> str:
        digest = hashlib.sha256(self._gazetteer.revision.encode())
        for rules in sorted(files(__package__).iterdir(), key=lambda file: file.name):
            if rules.name.endswith((".py", ".json")):
                digest.update(rules.read_bytes())
        return digest.hexdigest()[:16]

    @property
    def attribution(self) -> str:
        return self._gazetteer.attribution

    def parse(
        self, text: str, *, lang: str | None = None, focus: Point | None = None, date: str | None = None
    ) -> list[Mention]:
        setting = setting_of(text, lang, focus, date)
        recogniser = self.recogniser(setting.lang)
        referents = gather(recogniser.recognise(without_addresses(text), setting))
        poll = Poll(referents)
        verdict = self._weights.verdict
        mentions = []
        for referent in referents:
            choice = poll.choose(referent, self._weights.support)
            shared_odds = verdict.weigh(verdict_features(referent, choice))
            place = choice.candidate.place
            for spot in referent.spots:
                score = probability(shared_odds + verdict["this mention"] * spot.log_odds)
                if score >= THRESHOLD:
                    mention = Mention(
                        start=spot.start,
                        end=spot.end,
                        text=text[spot.start : spot.end],
                        name=recogniser.lexicon.spell(choice.candidate.entry),
                        lon=place.lon,
                        lat=place.lat,
                        scale=SCALES[place.kind],
                        score=round(score, 3),
                        gazetteer_id=place.id,
                        country=place.country,
                    )
                    mentions.append(mention)
        return sorted(mentions, key=lambda mention: mention.start)

    def area(self, within: Bounds) -> Area:
        if not isinstance(within, Circle):
            return Countries(part for name in within for part in self._territories(name))
        centre = self.locate(within.centre) if isinstance(within.centre, str) else within.centre
        if centre is None:
            raise SetupError(
                f"within: {within.centre!r} is not in the gazetteer. "
                "Name a larger place nearby, or give longitude, latitude."
            )
        return Disc(centre, within.radius_km)

    def _territories(self, name: str) -> Sequence[Territory]:
        if territories := self._gazetteer.territories(key_of(name)):
            return territories
        raise SetupError(
            f"within: {name!r} is not a country or a continent. Give its name or ISO code, "
            f'or a radius, as "50 km around {name}".'
        )

    def locate(self, name: str) -> Point | None:
        own, *areas = [self._gazetteer.entries(key_of(part)) for part in name.split(",")]
        entries = [
            entry
            for entry in own
            if all(any(area.place.contains(entry.place) for area in meanings) for meanings in areas)
        ]
        ranked = rank(entries, Setting("", None, False), self._weights.prior)
        return Point(ranked[0].place.lon, ranked[0].place.lat) if ranked else None

    def _new_recogniser(self, lang: str) -> Recogniser:
        return Recogniser(Lexicon(self._gazetteer, lang), self._weights)
