"""Extracting and merging the events of the documents that a job is given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.json import encode
from msgspec.structs import replace

from pulsemap.jobs.geoparse import DocumentParser, PreparedText, Texts
from pulsemap.shared.events import Extractor, Facts, Kinds, Merger, NewsText, Report, combine_reports
from pulsemap.shared.events.corrections import (
    Amendment,
    EventCorrection,
    amend_events,
    find_reports,
    split_reports,
    warn_of_names,
)
from pulsemap.shared.events.model import TextSpan


class _IdentifiedFacts(Facts):
    id: str  # positional, and so before the facts in a line of JSON


class DocumentEvent(_IdentifiedFacts, kw_only=True):
    """The event that one document reports. A fact is None where the text does not say."""

    sentence: str  # the one that describes the event best
    evidence: dict[str, TextSpan]  # the words from which each fact was read
    title: str | None  # these four are the document's
    url: str | None
    file: str
    record: int


class MergedEvent(_IdentifiedFacts, kw_only=True):
    """One event, with the facts on which its reports agree. Its id is that of its first document."""

    sentence: str
    agreement: dict[str, float]  # for each fact, the share of the reports giving it that agree
    corrected: list[str]  # the facts that the operator has set
    sources: list[str]  # the ids of its documents
    urls: list[str]


_PRINTED = ("id", *Facts.__struct_fields__, "sentence", "evidence")
_NO_EVENT: dict[str, Any] = dict.fromkeys(_PRINTED) | {"other_places": [], "weapons": [], "evidence": {}}


class SourcedReport(NamedTuple):
    id: str
    url: str | None
    report: Report


@dataclass
class EventReader(DocumentParser):
    kinds: Kinds = field(kw_only=True)

    def events(self, texts: Texts) -> list[DocumentEvent | None]:
        return list(map(_document_event, texts, self._reports(texts)))

    def json_lines(self, texts: Texts) -> list[bytes]:
        return [
            encode(
                {name: getattr(event, name) for name in _PRINTED} if event else _NO_EVENT | {"id": text.id}
            )
            for text, event in zip(texts, self.events(texts), strict=True)
        ]

    def sourced_reports(self, texts: Texts) -> list[SourcedReport | None]:
        # A merged event has no evidence, which is most of a report's size.
        return [
            SourcedReport(text.id, text.url, replace(report, evidence={})) if report else None
            for text, report in zip(texts, self._reports(texts), strict=True)
        ]

    def check(self) -> None:
        _ = self._corrections  # first, since it names the file's wrong places too
        super().check()

    def merge(self, reports: Iterable[SourcedReport | None]) -> Iterator[MergedEvent]:
        corrections = self._corrections
        found = list(filter(None, reports))
        for group, amendment in _corrected_groups(found, Merger(self.kinds), corrections):
            if amendment.is_hidden:
                continue
            sources = [found[number] for number in group]
            event = combine_reports([amendment.applied_to(each.report) for each in sources])
            yield MergedEvent(
                sources[0].id,
                **_facts(event),
                sentence=sources[event.best].report.sentence,
                agreement={
                    fact: share for fact, share in event.agreement.items() if fact not in amendment.facts
                },
                corrected=list(amendment.facts),
                sources=[each.id for each in sources],
                urls=list(dict.fromkeys(each.url for each in sources if each.url)),
            )

    @cached_property
    def _corrections(self) -> list[EventCorrection]:
        if self.corrections is None:
            return []
        from pulsemap.shared.config.event_corrections import load_event_corrections  # slow to load

        return load_event_corrections(self.corrections, self.kinds, self.gazetteer)

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.geoparser, self.kinds)

    def _reports(self, texts: Texts) -> list[Report | None]:
        return self._extractor.extract_all(
            [NewsText(each.text, each.title, each.lang, each.date, each.focus, each.given) for each in texts]
        )


def _document_event(text: PreparedText, report: Report | None) -> DocumentEvent | None:
    if report is None:
        return None
    return DocumentEvent(
        text.id,
        **_facts(report),
        sentence=report.sentence,
        evidence=report.evidence,
        title=text.title,
        url=text.url,
        file=text.file,
        record=text.record,
    )


def _corrected_groups(
    found: Sequence[SourcedReport], merger: Merger, corrections: Sequence[EventCorrection]
) -> Iterator[tuple[list[int], Amendment]]:
    """Yield the positions of each event's reports, with what the operator has said of it."""
    names = [(number, (each.id, each.url)) for number, each in enumerate(found)]
    split = split_reports(corrections, names)
    rest = [number for number in range(len(found)) if number not in split]
    event_of = {number: number for number in split}
    for group in merger.groups([found[number].report for number in rest]):
        event_of |= {rest[member]: rest[group[0]] for member in group}
    named = {
        name: [event_of[n] for n in numbers] for name, numbers in find_reports(corrections, names).items()
    }
    warn_of_names(corrections, named)
    joined, amendments = amend_events(corrections, named, seniority=int)
    groups = defaultdict(list)
    for number, event in sorted(event_of.items()):
        groups[joined.get(event, event)].append(number)
    return ((group, amendments.get(event, Amendment())) for event, group in groups.items())


def _facts(facts: Facts) -> dict[str, Any]:
    return {name: getattr(facts, name) for name in Facts.__struct_fields__}
