"""Posting one account's documents: new ones once, corrections as edits."""

from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from bots.ingest.composing import Composer, Composition
from bots.ingest.register import Known, Marks, Register, marks_of
from shared.digest import digest
from shared.documents import Document
from shared.platform import Post
from shared.pulse import is_geopulse, read_pulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox

_PASSAGES_COMPARED = 20
_ALIKE_PERCENT = 85


class Poster:
    def __init__(self, memory: Memory, this_round: Round) -> None:
        self._database = memory.database
        self._tally = this_round.tally
        self._register = Register(memory.database)
        self._register.release_moved_files()
        self._outbox = Outbox(memory, this_round, self._recognise)

    def post(self, documents: Sequence[Document], file: str, composer: Composer) -> None:
        self._outbox.catch_up()
        number = self._register.file_number(file)
        due: dict[str, tuple[Document, Composition]] = {}
        unknown = []
        # The unchanged come first, so that no newcomer is taken for a correction of one of them.
        for document in documents:
            marks = marks_of(document, number)
            known = self._register.with_fingerprint(marks)
            if known is None:
                unknown.append((document, marks))
            elif not known.is_taken:
                self._register.take(known.key, marks, known.done)
                if known.done != digest(composer.options, document.lang):
                    due[known.key] = (document, composer.compose(document))
        for document, marks in {marks.fingerprint: (document, marks) for document, marks in unknown}.values():
            composition = composer.compose(document)
            if key := self._key_for(document, marks, composition):
                due[key] = (document, composition)

        self._outbox.send([Message(key, composer.drafts(*item, key)) for key, item in due.items()])
        self._register.finish({key: digest(composer.options, item[0].lang) for key, item in due.items()})
        self._database.commit()

    def _key_for(self, document: Document, marks: Marks, composition: Composition) -> str | None:
        if not composition.texts:
            self._tally["skipped (no text)"] += 1
            return None
        known = self._register.recovered(marks, composition.texts[0], document.date)
        if known is None:
            known = self._register.in_slot(marks)
            if known and not self._is_version_of(known, document, composition):
                known = None
        if known is None:
            return self._register.add(marks)
        if known.is_taken:
            self._tally["skipped (another copy is posted)"] += 1
            return None
        self._register.take(known.key, marks, None)
        return known.key

    def _is_version_of(self, known: Known, document: Document, composition: Composition) -> bool:
        if document.permanent_id and document.has_own_id:
            return True  # its publisher says so
        if known.is_taken and not document.permanent_id:
            return False  # a file may give one id to several records
        pulses = [read_pulse(post.text) for post in self._outbox.posted(known.key, _PASSAGES_COMPARED)]
        if not pulses:
            return False
        old = " ".join(pulse.text for pulse in pulses)
        new = " ".join(composition.texts[:_PASSAGES_COMPARED])
        # Alike but for the date and a figure is the next report of a series.
        return old == new or (pulses[0].date == document.date and ratio(old, new) >= _ALIKE_PERCENT)

    def _recognise(self, post: Post) -> str | None:
        if is_geopulse(post.text):
            return None
        pulse = read_pulse(post.text)
        if pulse.key and post.parent is None:
            self._register.recover(pulse.key, pulse.text, pulse.date)
        return pulse.key
