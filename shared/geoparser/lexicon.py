"""The words and names of one language, looked up once and remembered."""

from collections.abc import Sequence
from functools import lru_cache

from shared.geoparser.correcting import Overrides
from shared.geoparser.cues import CUES, LEADS
from shared.geoparser.gazetteer import Entry, Gazetteer, Word
from shared.geoparser.keys import key_of

CACHE_SIZE = 50_000
UNKNOWN = Word()


class Lexicon:
    def __init__(self, gazetteer: Gazetteer, lang: str, overrides: Overrides) -> None:
        self.lang = lang
        self.gazetteer = gazetteer
        self.cues = CUES.get(lang, {})
        self.leads = (*overrides.leads, *LEADS.get(lang, ()))
        self._overrides = overrides
        self.function_words = frozenset(gazetteer.function_words(lang))
        self.key = lru_cache(CACHE_SIZE)(key_of)
        self.word = lru_cache(CACHE_SIZE)(self._word)
        self.entries = lru_cache(CACHE_SIZE)(
            self._corrected_entries if overrides.entries else gazetteer.entries
        )
        self.opens_longer_name = lru_cache(CACHE_SIZE)(self._opens_longer_name)
        self.spell = lru_cache(CACHE_SIZE)(self._spell)

    def _corrected_entries(self, key: str) -> Sequence[Entry]:
        corrected = self._overrides.entries.get(key)
        return (corrected,) if corrected else self.gazetteer.entries(key)

    def _opens_longer_name(self, key: str) -> bool:
        return key in self._overrides.openings or self.gazetteer.opens_longer_name(key)

    def _word(self, key: str) -> Word:
        word = self.gazetteer.word(key, self.lang)
        if word is None and not self.cues:
            # Only the commonest words of other languages are stored. English stands in for the rest.
            word = self.gazetteer.word(key, "en")
        return word or UNKNOWN

    def _spell(self, spellings: str, written: str) -> str:
        """Of an entry's spellings, the text's own, else the one that the language prefers: Zurich or Zürich."""

        def merit(spelling: str) -> tuple[bool, bool, bool]:
            is_usual = self.word(self.key(spelling)).spelling == spelling.lower()
            has_same_words = len(spelling.split()) == len(written.split())
            return spelling == written and not spelling.isascii(), has_same_words, is_usual

        return max(spellings.split("|"), key=merit)

    def name_of(self, entry: Entry, written: str) -> str:
        return self.spell(entry.spellings, written) if "|" in entry.spellings else entry.spellings
