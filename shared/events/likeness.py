"""How a report agrees and disagrees with the reports of an event."""

import math
from collections.abc import Iterator, Sequence
from datetime import date

from shared.events.kinds import Kind
from shared.events.model import Report, distance

_OTHER_PARTICULARS = frozenset({"other victims", "other ages", "other streets"})
_SAME_PARTICULARS = frozenset({"1 victims shared", "1 people shared", "1 streets shared", "3 names shared"})
_SORTS = {"p": "victims", "o": "people", "a": "ages", "s": "streets", "n": "names"}


def day_of(report: Report) -> int | None:
    """That of the event, or failing that of the report."""
    day = report.date or report.published
    return date.fromisoformat(day).toordinal() if day and len(day) == len("1883-08-27") else None


def likeness(report: Report, others: Sequence[Report], kind: Kind) -> list[str]:
    where, when = _where(report, others, kind), _when(report, others, kind)
    features = ["candidate", where, when, f"{where}, {when}", *_wording(report, others)]
    for fact in ("killed", "injured", "time"):
        own, theirs = getattr(report, fact), {getattr(other, fact) for other in others} - {None}
        if own is not None and theirs:
            is_common = own in (0, 1)
            features.append(f"{'same' if own in theirs else 'other'} {fact}{', low' if is_common else ''}")
        elif own or any(theirs):
            features.append(f"{fact} on one side")
    if all(report.accidental != other.accidental for other in others):
        features.append("accidental on one side")
    return features


def tells_apart(features: set[str]) -> bool:
    """Cases that the labelled articles seldom have: two events of one town and day, or two told in like words."""
    if _OTHER_PARTICULARS.issubset(features):
        return True
    return ("far" in features or "long after" in features) and _SAME_PARTICULARS.isdisjoint(features)


def is_one_disaster(report: Report, others: Sequence[Report], kind: Kind) -> bool:
    if _days_apart(report, others) > kind.days or report.place is None:
        return False
    return any(
        distance(report.place, other.place) <= kind.reach_km
        or (
            report.place.country == other.place.country
            and "country" in (report.place.scale, other.place.scale)
        )
        for other in others
        if other.place
    )


def _where(report: Report, others: Sequence[Report], kind: Kind) -> str:
    own, places = report.place, {other.place for other in others if other.place}
    if own is None or not places:
        return "place unknown"
    km, nearest = min(((distance(own, place), place) for place in places), key=lambda pair: pair[0])
    if km < 1:
        return "same place"
    if km <= 1.5 * kind.reach_km:
        return "nearby"
    if own.name == nearest.name or km == math.inf or not own.scale == nearest.scale == "point":
        return "place unsure"
    return "far"


def _days_apart(report: Report, others: Sequence[Report]) -> float:
    own = day_of(report)
    days = (day for day in map(day_of, others) if day is not None)
    return math.inf if own is None else min((abs(own - day) for day in days), default=math.inf)


def _when(report: Report, others: Sequence[Report], kind: Kind) -> str:
    dated = [other for other in others if other.date] if report.date else []
    apart = _days_apart(report, dated or others) / kind.days
    if apart == math.inf:
        return "day unknown"
    gap = "same day" if apart < 1 else "next day" if apart < 2 else "same week" if apart < 8 else "long after"
    return gap if dated else f"published {gap}"


def _wording(report: Report, others: Sequence[Report]) -> Iterator[str]:
    theirs = set[str]().union(*(other.terms for other in others))
    shared = "".join([term[0] for term in report.terms if term in theirs])
    own_sorts, their_sorts = "".join([term[0] for term in report.terms]), {term[0] for term in theirs}
    for sort, name in _SORTS.items():
        if count := shared.count(sort):
            yield from (f"{n + 1} {name} shared" for n in range(min(count, 6 if sort == "n" else 2)))
        elif sort in own_sorts and sort in their_sorts:
            yield f"other {name}"
    share = shared.count("w") / max(own_sorts.count("w"), 1)
    yield from (f"{tenth + 1}0% of words shared" for tenth in range(min(int(share * 10), 8)))
