"""The words and names of one language, looked up once and remembered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from rapidfuzz.distance import Levenshtein

from shared.geoparser.cues import CUES
from shared.geoparser.gazetteer import Entry, Gazetteer, Word
from shared.geoparser.keys import key_of

CACHE_SIZE = 50_000
FUNCTION_WORD_FREQUENCY = 5.6
_UNKNOWN = Word()
_SHORTEST_MENDABLE = 6  # shorter words are one letter away from too many names


class Lexicon:
    def __init__(self, gazetteer: Gazetteer, lang: str) -> None:
        self.lang = lang
        self._gazetteer = gazetteer
        self.word = lru_cache(CACHE_SIZE)(self._word)
        self.entries = lru_cache(CACHE_SIZE)(gazetteer.entries)
        self.opens_longer_name = lru_cache(CACHE_SIZE)(gazetteer.opens_longer_name)

    def _word(self, key: str) -> Word:
        return self._gazetteer.word(key, self.lang) or self._borrowed_word(key) or _UNKNOWN

    def _borrowed_word(self, key: str) -> Word | None:
        """Only the commonest words of other languages are stored. English stands in for the rest."""
        return None if self.lang in CUES else self._gazetteer.word(key, "en")

    def mend(self, key: str) -> tuple[str, str] | None:
        """The name behind an inflected or misread word, and which of the two it was."""
        if self.lang == "de" and key.endswith("s") and key[:-1] in self._well_known:
            return key[:-1], "inflected"
        if self.word(key) is not _UNKNOWN:
            return None
        for variant in _long_s_variants(key):
            if variant in self._well_known:
                return variant, "long s"
        for cut in range(len(key) - 2, max(len(key) - 5, 3), -1):
            if key[:cut] in self._well_known and self.word(key[cut:]).frequency >= FUNCTION_WORD_FREQUENCY:
                return key[:cut], "run together"
        return self._one_letter_away(key)

    def _one_letter_away(self, key: str) -> tuple[str, str] | None:
        if len(key) >= _SHORTEST_MENDABLE:
            for half in _halves(key, len(key)):
                for known in self._well_known_by_half.get(half, ()):
                    if Levenshtein.distance(key, known, score_cutoff=1) == 1:
                        return known, "other ending" if key[:-1] in known else "wrong letter"
        return None

    def spell(self, entry: Entry) -> str:
        """The spelling that this language prefers: Zurich in French, Zürich in German."""
        spellings = entry.spellings.split("|")
        return spellings[0] if len(spellings) == 1 else max(spellings, key=self._is_usual)

    def _is_usual(self, spelling: str) -> bool:
        return self.word(key_of(spelling)).spelling == spelling.lower()

    @cached_property
    def _well_known(self) -> dict[str, None]:
        return dict.fromkeys(self._gazetteer.well_known_keys(self.lang))

    @cached_property
    def _well_known_by_half(self) -> dict[tuple[int, str], list[str]]:
        """One wrong, lost or added letter leaves one half of a word as it was."""
        index = defaultdict(list)
        for key in self._well_known:
            if len(key) >= _SHORTEST_MENDABLE:
                for length in range(len(key) - 1, len(key) + 2):
                    for half in _halves(key, length):
                        index[half].append(key)
        return index


def _halves(key: str, length: int) -> Sequence[tuple[int, str]]:
    half = length // 2
    return (length, key[:half]), (-length, key[-half:])


def _long_s_variants(key: str) -> Iterator[str]:
    """OCR reads the long s as f. It never opens a name or ends a word."""
    if "f" in key[1:-1]:
        yield key[0] + key[1:-1].replace("f", "s") + key[-1]
        yield from (f"{key[:at]}s{key[at + 1 :]}" for at in range(1, len(key) - 1) if key[at] == "f")
