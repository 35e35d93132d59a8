"""From a document to the drafts of its pulses."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from bots.ingest.events.reporting import Reporter
from bots.ingest.events.wording import Story, essentials, event_pulse
from bots.ingest.passages import cut_passages
from db.place_finder import PlaceFinder
from shared.composing.articles import summarise
from shared.composing.citations import cite, link_to
from shared.composing.tidying import title_and_text
from shared.config import Source
from shared.cores import Team, usable_cores
from shared.digest import digest
from shared.documents import Document
from shared.platform import Draft
from shared.pulse import Pulse, new_key, part_key, room_for_text, write_pulse
from shared.pulse.defusing import defuse
from shared.state import word
from shared.text.excerpt import Span
from shared.text.length import Limit

_ANY_KEY = new_key("")
_LEAST_ROOM = 100
_FIXED_COST = 500  # microseconds for an article, and about one more for each character


class Composition(NamedTuple):
    """A document's pulses, before they have their keys, or else its story for the file of an event."""

    pulses: list[Pulse]
    keep: list[Span]
    blank: Draft
    story: Story | None = None


class Composer:
    def __init__(self, source: Source, places: PlaceFinder, limit: Limit, *, is_local: bool) -> None:
        self.form = source.form or ("passages" if is_local else "articles")
        self.longest_wait = source.longest_wait(is_local=is_local)
        self._visibility = source.shown_as(is_local=is_local)
        self._warning = source.warning or ""
        self._link = source.link
        self._source = source
        self._places = places
        self._limit = limit
        self._team = Team(self._compose, self._cost, usable_cores())
        # When this changes, pulses that are posted have to be written anew.
        self.options = f"{self.form} {source.warning} {source.link}"
        if self.form != "passages":
            self.options += f" {source.focus} {source.kinds and digest(repr(self.reporter.kinds))}"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("reporter", "_team")}

    def compose_all(self, documents: Iterable[Document]) -> Iterator[Composition]:
        return self._team.map(documents)

    def close(self) -> None:
        self._team.close()

    @cached_property
    def reporter(self) -> Reporter:
        return Reporter(self._source, self._places)

    def _cost(self, document: Document) -> int:
        return 0 if self.form == "passages" else _FIXED_COST + len(document.text)

    def _compose(self, document: Document) -> Composition:
        title, text = title_and_text(document.title, document.text)
        blank = Draft("", document.lang, self._visibility, self._warning)
        if self.form == "passages":
            return Composition(self._passages(document, f"{title}\n{text}".strip()), [], blank)
        citation, link, _ = self._source_of(document)
        keep: list[Span] = []
        if story := self.reporter.story(document, blank):
            story.citation, story.link = citation, link
            if self.form == "events":
                return Composition([], [], blank, story)
            pulse = event_pulse(story, story.report)
            return Composition([pulse], essentials(pulse), story.blank or blank)
        if self.form == "events":
            texts = []
        else:
            summary, keep = summarise(title, text, self._places.mentions(f"{title}\n{text}", document))
            texts = [summary] if summary else []
        return Composition([Pulse(text, citation, link, document.date) for text in texts], keep, blank)

    def drafts(self, composition: Composition, key: str) -> list[Draft]:
        pulses, keep, blank, _ = composition
        keyed = (replace(pulse, key=part_key(key, number)) for number, pulse in enumerate(pulses))
        return [word(partial(write_pulse, pulse, keep=keep), self._limit, blank) for pulse in keyed]

    def _passages(self, document: Document, text: str) -> list[Pulse]:
        """Each cites the page on which it begins."""
        later = (replace(document, page=page) for page, _ in document.later_pages)
        sources = list(map(self._source_of, (document, *later)))
        passages = _cut_to_fit(text, min(room for *_, room in sources))
        turns = _pages_turned(passages, [lines for _, lines in document.later_pages])
        return [
            Pulse(passage, *sources[turned][:2], document.date)
            for passage, turned in zip(passages, turns, strict=True)
        ]

    def _source_of(self, document: Document) -> tuple[str | None, str | None, int]:
        """The citation, the link, and the room that they leave for text."""
        limit = self._limit.beside(self._warning)
        for link in (link_to(document, self._link), None):
            citation = cite(document, has_link=bool(link))
            frame = Pulse("", citation, link, document.date, _ANY_KEY)
            # A passage is never shortened, so it is cut for the strictest count that leaves it room.
            for count in (limit.in_code_points(), limit):
                if (room := room_for_text(frame, count)) >= _LEAST_ROOM:
                    return citation, link, room
        return citation, None, _LEAST_ROOM


def _cut_to_fit(text: str, room: int) -> list[str]:
    passages = []
    for passage in cut_passages(text, room):
        growth = len(defuse(passage)) - len(passage) + passage.count("\n—")
        if len(passage) + growth <= room:
            passages.append(passage)
        else:
            passages.extend(_cut_to_fit(passage, max(room - growth, room // 2)) if room > 20 else [passage])
    return passages


def _pages_turned(passages: list[str], later_pages: list[str]) -> list[int]:
    """Before each passage. Letters are counted from the end, since the title is taken off and words are mended."""

    def letters_left(texts: list[str]) -> list[int]:
        return list(accumulate(sum(map(str.isalnum, text)) for text in reversed(texts)))

    if not later_pages:
        return [0] * len(passages)
    tops = letters_left(later_pages)
    return [len(tops) - bisect_left(tops, left) for left in reversed(letters_left(passages))]
