"""List the words of each event, for the term cloud."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from pulsemap.maps.input.event_texts import event_texts
from pulsemap.maps.input.rows import FeatureRow
from pulsemap.maps.search.words import label_words
from pulsemap.shared.text.stop_words import stop_words
from pulsemap.shared.text.words import spelled_words

_SHORTEST_TERM = 3
_DATELINE_END = ": "
_TOLLS = re.compile(r"(?<=\W )\d+ \w+(?:, \d+ \w+)?\.$")  # what IngestBot adds to a headline


class _TermCache(dict[str, list[tuple[int, str]]]):
    """A cache from each whitespace-separated token to the number and the spelling of its terms."""

    def __init__(self, numbers: dict[str, int]) -> None:
        super().__init__()
        self._numbers = numbers
        self.uses: Counter[str] = Counter()

    def __missing__(self, token: str) -> list[tuple[int, str]]:
        terms = self[token] = [
            (self._numbers.setdefault(word, len(self._numbers)), spelling)
            for word, spelling in spelled_words(token)
            if len(word) >= _SHORTEST_TERM and not word.isdigit()
        ]
        return terms

    def numbers_in(self, tokens: Sequence[str]) -> set[int]:
        return {number for token in tokens for number, _ in self[token]}


def list_terms(rows: Sequence[FeatureRow]) -> tuple[list[str], list[str], list[list[int]]]:
    """Return the terms as the index has them, their commonest spellings where those differ, and each row's terms.

    A row lists every term by which a search finds it, as twice the term's number. One is added if the term
    is in its story or its reports, and not only in its dateline, tolls, links or tags. A stop word counts as
    elsewhere: "war" is none in English, and a search for it finds the German too.
    """
    numbers: dict[str, int] = {}
    terms = _TermCache(numbers)

    @cache
    def stop_numbers(lang: str | None) -> set[int]:
        return {numbers.setdefault(word, len(numbers)) for word in sorted(stop_words(lang))}

    lists = []
    for row in rows:
        card = row.card
        story = " ".join([_story(row), *event_texts(card.event)])
        story_tokens = [token for token in story.split() if "://" not in token]
        tags = [word for label in row.labels.values() if label[0] == "#" for word in label_words(label)[1:]]
        terms.uses.update(story_tokens)
        in_story = terms.numbers_in(story_tokens) - stop_numbers(card.lang)
        elsewhere = terms.numbers_in(card.searched_text.split() + tags) - in_story
        lists.append([*(2 * number + 1 for number in in_story), *(2 * number for number in elsewhere)])
    spellings = _commonest_spellings(terms)
    differing = ["" if spellings.get(n, word) == word else spellings[n] for word, n in numbers.items()]
    return list(numbers), differing, lists


def _story(row: FeatureRow) -> str:
    card = row.card
    if card.event and card.event.headline:
        return card.event.headline
    # In a pulse of ours, the lines after the first give our numbers.
    text = card.content.partition("\n")[0] if row.key else card.content
    dateline, end, story = text.partition(_DATELINE_END)
    return _TOLLS.sub("", story) if end else dateline


def _commonest_spellings(terms: _TermCache) -> dict[int, str]:
    uses: Counter[tuple[int, str]] = Counter()
    for token, count in terms.uses.items():
        for term in terms[token]:
            uses[term] += count
    return dict(reversed([term for term, _ in uses.most_common()]))
