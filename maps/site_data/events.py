"""Write one segment's events: their facts as columns, which events/events.js reads, and their evidence."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace
from xxhash import xxh3_64_digest

from pulsemap.maps.folder import SiteFolder
from pulsemap.maps.input.rows import UNDATED, Card, FeatureRow, day_number
from pulsemap.maps.site_data.term_cloud import list_terms
from pulsemap.maps.site_data.varints import pack, pack_changes, pack_lists
from pulsemap.shared.messaging.pulse.model import PulseEvent

_ID_BYTES = 6  # eight characters of base64
_MAGNITUDE_STEPS = 100


class SegmentEventFiles(msgspec.Struct):
    count: int
    facts: str
    terms: str
    evidence: list[str | None]  # for each file of cards, if its events have any

    @property
    def names(self) -> list[str]:
        return [self.facts, self.terms, *filter(None, self.evidence)]


def write_events(
    rows: Sequence[FeatureRow], folder: SiteFolder, cards_per_file: int
) -> SegmentEventFiles | None:
    """Write a segment's event files, if it has events. A post's facts, like its date, come from its first row."""
    events = {n: row.card.event for n, row in enumerate(rows) if row.card.event and row.continues is None}
    if not events:
        return None
    cards = [rows[number].card for number in events]
    facts = {
        "rows": pack_changes(list(events)),
        "ids": b"".join(_stable_id(rows[number]) for number in events),
        "days": pack_changes([day_number(card.date) for card in cards]),
        "killed": _pack_optional([event.killed for event in events.values()]),
        "injured": _pack_optional([event.injured for event in events.values()]),
        "age": _pack_optional([event.age for event in events.values()]),
        "magnitude": _pack_optional([_magnitude_steps(event) for event in events.values()]),
        "published": pack_changes([_last_publication(event) for event in events.values()]),
        "marks": pack([_marks(rows[number].card, event) for number, event in events.items()]),
        "kinds": _named_lists(filter(None, [event.kind]) for event in events.values()),
        "weapons": _named_lists(filter(None, event.weapons) for event in events.values()),
        "warnings": _named_lists(filter(None, [card.warning]) for card in cards),
    }
    terms, spellings, lists = list_terms([rows[number] for number in events])
    return SegmentEventFiles(
        len(events),
        folder.add_data("events", facts),
        folder.add_data("terms", {"names": terms, "spellings": spellings, "lists": pack_lists(lists)}),
        [
            _write_evidence(rows[start : start + cards_per_file], folder)
            for start in range(0, len(rows), cards_per_file)
        ],
    )


def without_evidence(card: Card) -> Card:
    """Return the card as the page lists it. The evidence is most of an event's bytes, so it is loaded apart."""
    event = card.event
    if event is None or not (event.evidence or event.reports):
        return card
    count = max(event.report_count or 0, len(event.reports)) or None
    return replace(card, event=replace(event, evidence=None, reports=(), report_count=count))


def _write_evidence(rows: Sequence[FeatureRow], folder: SiteFolder) -> str | None:
    evidence = {
        number: {"evidence": event.evidence, "reports": event.reports}
        for number, row in enumerate(rows)
        if (event := row.card.event) and (event.evidence or event.reports)
    }
    return folder.add_data("evidence", evidence) if evidence else None


def _marks(card: Card, event: PulseEvent) -> int:
    """Return the bits that MARKS names in events.js."""
    corrected = [fact in event.corrected for fact in ("killed", "injured", "magnitude")]
    marks = [bool(event.id), not card.places, event.is_publication_date, *corrected]
    return sum(mark << bit for bit, mark in enumerate(marks))


def _magnitude_steps(event: PulseEvent) -> int | None:
    return None if event.magnitude is None else round(event.magnitude * _MAGNITUDE_STEPS)


def _last_publication(event: PulseEvent) -> int:
    return max((day_number(report.date) for report in event.reports), default=UNDATED)


def _stable_id(row: FeatureRow) -> bytes:
    """Return an event's id for the URL. It survives a site update and, if the pulse has a key, a correction."""
    card = row.card
    name: object = (card.account, row.key) if row.key else card.post
    if card.event and card.event.id:
        name = {"event": card.event.id}  # which all its pulses share
    elif not name:
        name = replace(card, places=[(0, place) for _, place in card.places])
    return xxh3_64_digest(msgspec.json.encode(name))[:_ID_BYTES]


def _pack_optional(numbers: Sequence[int | None]) -> bytes:
    """Pack each number plus one, so that zero can stand for None."""
    return pack([0 if number is None else number + 1 for number in numbers])


def _named_lists(lists: Iterable[Iterable[str]]) -> dict[str, object]:
    numbers: dict[str, int] = {}
    numbered = [{numbers.setdefault(name, len(numbers)) for name in names} for names in lists]
    return {"names": list(numbers), "lists": pack_lists(numbered)}
