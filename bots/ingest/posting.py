"""Posting one account's documents: new ones once, corrections as edits."""

from collections.abc import Sequence
from uuid import uuid4

from bots.ingest.composing import Composer, Composition
from bots.ingest.events.announcing import Announcer
from bots.ingest.events.files import Due, EventFiles
from bots.ingest.events.reporting import Reporter, is_retold
from bots.ingest.likeness import is_respelled, is_reworded
from bots.ingest.register import Known, Marks, Register, marks_of
from bots.ingest.versions import Versions
from shared.database import get_meta, set_meta
from shared.digest import digest
from shared.documents import Document
from shared.platform import Post
from shared.pulse import Pulse, is_geopulse, read_pulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox
from shared.times import now

_PASSAGES_COMPARED = 20
_STORIES_AT_ONCE = 1000
_REMOVED = "skipped (removed; see `pulsemap remove --undo`)"


class Poster:
    def __init__(self, memory: Memory, this_round: Round, reporter: Reporter | None = None) -> None:
        """The `reporter` is that of an account that posts merged events."""
        self._reporter = reporter
        self._events = EventFiles(memory.database)
        self._database = memory.database
        self._round = this_round
        self._tally = this_round.tally
        self._register = Register(memory.database)
        self._register.release_moved_files()
        self._batch_size = memory.platform.batch_size
        self._outbox = Outbox(memory, this_round, self._recognise, is_capped=this_round.config.has_caps)
        self._versions = Versions(memory.database, self._register, self._outbox)
        self._announcer = Announcer(self._events, self._outbox, memory, this_round)
        self._outbox.catch_up()

    @property
    def restorations(self) -> str | None:
        """Changes when removed documents are let back in."""
        return get_meta(self._database, "restored")

    def has_posted(self, document: Document) -> bool:
        return self._outbox.has_sent(marks_of(document, 0).slot)

    def knows(self, document: Document) -> bool:
        return self._register.with_fingerprint(marks_of(document, 0)) is not None

    def require_room(self, per_hour: int | None) -> None:
        if per_hour and not self._outbox.cap.room(per_hour):
            raise self._outbox.cap.reached(per_hour)

    def set_removed(self, origin: str | None, *, removed: bool) -> int:
        count = self._register.set_removed(origin, removed=removed)
        if count and not removed:
            set_meta(self._database, "restored", uuid4().hex)
        self._database.commit()
        return count

    def take_down_removed(self) -> None:
        while keys := self._register.to_delete(self._batch_size):
            self._outbox.send([Message(key, []) for key in keys])
            self._events.withdraw(keys)
            self._register.note_deleted(keys)
            self._database.commit()
        self._announcer.announce(Due.REWRITE)

    def announce_events(self, per_hour: int | None) -> None:
        while self._reporter and self._events.file_earliest(self._reporter.merger, _STORIES_AT_ONCE):
            self._database.commit()
            self._round.check_stop()
        self._announcer.announce(Due.REWRITE)
        self._announcer.announce(Due.UPDATE, per_hour)

    def post(
        self, documents: Sequence[Document], file: str, composer: Composer, per_hour: int | None
    ) -> None:
        self._outbox.catch_up()
        number = self._register.file_number(file)
        outdated: dict[str, Document] = {}
        unknown: dict[int, tuple[Document, Marks]] = {}
        # The unchanged come first, so that no newcomer is taken for a correction of one of them.
        for document in documents:
            marks = marks_of(document, number)
            known = self._register.with_fingerprint(marks)
            if known is None:
                unknown[marks.fingerprint] = (document, marks)
            elif not known.is_taken and not self._is_another_feeds(known, document, marks):
                self._register.take(known.key, marks, known.done)
                if known.is_removed:
                    self._tally[_REMOVED] += not document.is_feed_entry  # a feed is read in every round
                elif known.done != digest(composer.options, document.lang):
                    outdated[known.key] = document
        compositions = composer.compose_all([*outdated.values(), *(each for each, _ in unknown.values())])
        due = {key: (document, next(compositions)) for key, document in outdated.items()}
        for (document, marks), composition in zip(unknown.values(), compositions, strict=True):
            if not composition.pulses and composer.form != "events":
                self._tally["skipped (no text)"] += 1
            elif key := self._key_for(document, marks, composition):
                due[key] = (document, composition)

        self._outbox.send(
            [Message(key, composer.drafts(item[1], key)) for key, item in due.items()], per_hour
        )
        self._file_stories(due, composer)
        self._register.finish({key: digest(composer.options, item[0].lang) for key, item in due.items()})
        self._database.commit()

    def _file_stories(self, due: dict[str, tuple[Document, Composition]], composer: Composer) -> None:
        for key, (document, composition) in due.items():
            if composition.story:
                wait = composer.longest_wait if document.is_feed_entry else None
                self._events.receive(key, composition.story, now(minus=-wait) if wait else None)
            else:
                self._events.withdraw([key])
                if composer.form == "events":
                    self._tally["skipped (no event)"] += 1

    def _key_for(self, document: Document, marks: Marks, composition: Composition) -> str | None:
        if document.captured and not document.is_feed_entry and composition.pulses:
            key = self._versions.key_for(document, marks, composition.pulses)
            self._tally["skipped (much like another capture)"] += key is None
            return key
        first = composition.pulses[0] if composition.pulses else None
        known = self._register.recovered(marks, first.text, first.date) if first else None
        if known is None:
            known = self._register.in_slot(marks)
            if known and not self._is_version_of(known, document, marks, composition):
                known = None
        if known is None:
            return self._register.add(marks)
        if known.is_taken or self._is_another_feeds(known, document, marks):
            self._tally["skipped (another copy is posted)"] += not document.is_feed_entry
            return None
        self._register.take(known.key, marks, None)
        self._tally[_REMOVED] += known.is_removed
        return None if known.is_removed else known.key

    def _is_another_feeds(self, known: Known, document: Document, marks: Marks) -> bool:
        """A paper's feeds share entries. The first to post one keeps it, or they would edit it in turn for ever."""
        is_elsewhere = document.is_feed_entry and known.done is not None and known.origin != marks.origin
        return is_elsewhere and not self._register.is_gone(known.origin)

    def _is_version_of(
        self, known: Known, document: Document, marks: Marks, composition: Composition
    ) -> bool:
        if document.permanent_id and document.has_own_id:
            return True  # its publisher says so
        if known.is_taken and not document.permanent_id:
            return False  # a file may give one id to several records
        if known.is_removed:
            return True  # no pulse is left to compare with, and in doubt it stays down
        # The id proves little if it is only a position, or was given in a file that is gone.
        has_same_id = (document.has_own_id or document.url) and not known.is_from_another_file(marks)
        is_alike = is_reworded if has_same_id else is_respelled
        if told := self._events.story_of(known.key):
            return is_retold(told, composition.story, document, is_alike)
        pulses = list(map(read_pulse, self._outbox.texts(known.key, _PASSAGES_COMPARED)))
        if not pulses or not composition.pulses:
            return False
        old = " ".join(map(_own_words, pulses))
        new = " ".join(map(_own_words, composition.pulses[:_PASSAGES_COMPARED]))
        # Alike but for the date and a figure is the next report of a series.
        return old == new or (pulses[0].date == composition.pulses[0].date and is_alike(old, new))

    def _recognise(self, post: Post) -> str | None:
        if is_geopulse(post.text):
            return None
        pulse = read_pulse(post.text)
        if pulse.key and post.parent is None:
            self._register.recover(pulse.key, pulse.text, pulse.date)
        if pulse.key and self._reporter and (story := self._reporter.recall(post, pulse)):
            self._events.recall(pulse.key, story, self._reporter.merger)
        return pulse.key


def _own_words(pulse: Pulse) -> str:
    """Without an event's dateline, which would count a corrected place twice."""
    return pulse.text.partition(": ")[2] if pulse.event else pulse.text
