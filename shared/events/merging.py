"""Which reports tell of one event, decided a report at a time.

A store files each event under the `filing_keys` of its reports. For a new report it fetches the events last filed
under each of its `search_keys`, and asks `choose`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

from shared.events.kinds import Kinds
from shared.events.model import Report

EVENTS_PER_KEY = 8  # a store need fetch no more than the latest of them
REPORTS_COMPARED = 6  # nor more than an event's first reports

Id = TypeVar("Id")


class Merger:
    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds

    def filing_keys(self, report: Report) -> list[str]:
        return [f"{report.kind} {report.place.name} {report.date}"] if report.place and report.date else []

    def search_keys(self, report: Report) -> list[str]:
        return self.filing_keys(report)

    def choose(self, report: Report, events: Mapping[Id, Sequence[Report]]) -> Id | None:
        """The event that the report tells of, or None if it is a new one."""
        return next(iter(events), None)

    def groups(self, reports: Sequence[Report]) -> list[list[int]]:
        """The positions of each event's reports, with a store in memory."""
        groups: list[list[int]] = []
        filed: dict[str, list[int]] = defaultdict(list)
        for number, report in enumerate(reports):
            found = {e for key in self.search_keys(report) for e in filed.get(key, [])[-EVENTS_PER_KEY:]}
            event = self.choose(
                report, {e: [reports[n] for n in groups[e][:REPORTS_COMPARED]] for e in found}
            )
            if event is None:
                event = len(groups)
                groups.append([])
            groups[event].append(number)
            for key in self.filing_keys(report):
                filed[key].append(event)
        return groups
