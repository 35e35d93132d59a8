"""What counts as a word in a search. words.js must agree, and a test holds the two together."""

import regex

from shared.text.folding import fold

# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = r"\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+", regex.VERSION1)


def words_of(text: str) -> list[str]:
    folded = fold(text)
    if folded.isascii() and folded.isalnum():
        return [folded]
    return _WORD.findall(folded)
