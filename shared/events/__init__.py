"""What happened, where, when and to how many: a report from each document, and one event from many reports."""

from shared.events.extractor import Extractor
from shared.events.kinds import Kind, Kinds, load_kinds
from shared.events.likeness import Dossier
from shared.events.merging import DOSSIERS_KEPT, EVENTS_PER_KEY, REPORTS_COMPARED, Merger
from shared.events.model import VERSION, WEAPONS, Event, Facts, Perpetrator, Place, Report, Words
from shared.events.settling import settle

__all__ = [
    "DOSSIERS_KEPT",
    "EVENTS_PER_KEY",
    "REPORTS_COMPARED",
    "VERSION",
    "WEAPONS",
    "Dossier",
    "Event",
    "Extractor",
    "Facts",
    "Kind",
    "Kinds",
    "Merger",
    "Perpetrator",
    "Place",
    "Report",
    "Words",
    "load_kinds",
    "settle",
]
