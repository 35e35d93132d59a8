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
from shared.given_places import narrowed
from shared.platform import Draft
from shared.pulse import Given, Pulse, new_key, part_key, room_for_text, write_pulse
from shared.pulse.defusing import defuse
from shared.pulse.place_lines import write_given
from shared.state import word
from shared.text.excerpt import Span
from shared.text.length import Limit

_ANY_KEY = new_key("")
_LEAST_ROOM = 100
_SHORTEST_CUT = 20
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
        self.options += f" group {source.group}" if source.group else ""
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
        given = self._places.given_by(document)
        if self.form == "passages":
            return Composition(self._passages(document, f"{title}\n{text}".strip(), given), [], blank)
        frame, _ = self._frame(document, given)
        if story := self.reporter.story(document, blank):
            story.citation, story.link, story.group = frame.citation, frame.link, frame.group
            story.here = given.here if given else None
            if self.form == "events":
                return Composition([], [], blank, story)
            pulse = event_pulse(story, story.report)
            return Composition([pulse], essentials(pulse), story.blank or blank)
        if self.form == "events":
            return Composition([], [], blank)
        mentions = [each for each in self._places.mentions(f"{title}\n{text}", document) if each.text]
        summary, keep = summarise(title, text, mentions)
        pulse = replace(frame, text=summary, given=narrowed(given, summary))
        while pulse.given and pulse.given.names and room_for_text(pulse, self._limit) < 2 * _LEAST_ROOM:
            pulse = replace(pulse, given=replace(pulse.given, names=pulse.given.names[:-1]))
        return Composition([pulse] if summary else [], keep, blank)

    def drafts(self, composition: Composition, key: str) -> list[Draft]:
        pulses, keep, blank, _ = composition
        keyed = (replace(pulse, key=part_key(key, number)) for number, pulse in enumerate(pulses))
        return [word(partial(write_pulse, pulse, keep=keep), self._limit, blank) for pulse in keyed]

    def _passages(self, document: Document, text: str, given: Given | None) -> list[Pulse]:
        """Each cites the page on which it begins."""
        later = (replace(document, page=page) for page, _ in document.later_pages)
        frames, rooms = zip(*(self._frame(each, given) for each in (document, *later)), strict=True)
        passages = _cut_to_fit(text, min(rooms), given)
        turns = _pages_turned(passages, [lines for _, lines in document.later_pages])
        return [
            replace(frames[turned], text=passage, given=narrowed(given, passage))
            for passage, turned in zip(passages, turns, strict=True)
        ]

    def _frame(self, document: Document, given: Given | None) -> tuple[Pulse, int]:
        """A pulse with the source and tags alone, and the room that they leave for text and marked names."""
        limit = self._limit.beside(self._warning)
        given = given and replace(given, names=())
        for link in (link_to(document, self._link), None):
            citation = cite(document, has_link=bool(link))
            frame = Pulse("", citation, link, document.date, _ANY_KEY, given=given, group=self._source.group)
            # A passage is never shortened, so it is cut for the strictest count that leaves it room.
            for count in (limit.in_code_points(), limit):
                if (room := room_for_text(frame, count)) >= _LEAST_ROOM:
                    return frame, room
        return frame, _LEAST_ROOM


def _cut_to_fit(text: str, room: int, given: Given | None) -> list[str]:
    def growth(passage: str) -> int:
        marked = narrowed(given, passage)
        lines = write_given(Given(names=marked.names)) if marked else ()
        return (
            len(defuse(passage)) - len(passage) + passage.count("\n—") + sum(len(line) + 1 for line in lines)
        )

    def cut(text: str, length: int) -> Iterator[str]:
        for passage in cut_passages(text, length):
            if len(passage) + (more := growth(passage)) <= room or length <= _SHORTEST_CUT:
                yield passage
            else:
                yield from cut(passage, max(min(room - more, len(passage) - 1), len(passage) // 2))

    return list(cut(text, room))


def _pages_turned(passages: list[str], later_pages: list[str]) -> list[int]:
    """Before each passage. Letters are counted from the end, since the title is taken off and words are mended."""

    def letters_left(texts: list[str]) -> list[int]:
        return list(accumulate(sum(map(str.isalnum, text)) for text in reversed(texts)))

    if not later_pages:
        return [0] * len(passages)
    tops = letters_left(later_pages)
    return [len(tops) - bisect_left(tops, left) for left in reversed(letters_left(passages))]
