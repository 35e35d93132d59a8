"""What an event pulse says, and what it keeps quiet about."""

from collections.abc import Sequence

from msgspec import Struct

from shared.events import Facts, Report, settle
from shared.platform import Draft
from shared.pulse import Pulse
from shared.pulse.model import Event
from shared.text.dates_in_words import date_in_words
from shared.text.excerpt import Span

_ADULT = 18
# One killed, several killed, one injured, several injured.
_TOLLS = {
    "en": ("killed", "killed", "injured", "injured"),
    "fr": ("mort", "morts", "blessé", "blessés"),
    "de": ("Toter", "Tote", "Verletzter", "Verletzte"),
    "it": ("morto", "morti", "ferito", "feriti"),
}
_UPDATE = {"en": "Update.", "fr": "Mise à jour.", "de": "Nachtrag.", "it": "Aggiornamento."}


class Story(Struct, kw_only=True):
    """One document's report, with all that it takes to post it."""

    report: Report
    where: str = ""  # the dateline's place
    label: str = ""  # of the kind
    headline: str = ""
    citation: str | None = None
    link: str | None = None
    blank: Draft | None = None  # None for one that is known only from our own post


def teller_of(stories: Sequence[Story], facts: Facts) -> Story:
    """The first that agrees best, so that the pulse does not change with each further article."""

    def agreement(story: Story) -> tuple[bool, bool, int, bool]:
        report = story.report
        same_tolls = (report.killed == facts.killed) + (report.injured == facts.injured)
        return (
            _place_of(report) == _place_of(facts),
            not _is_outdated(report, facts),
            same_tolls,
            report.kind == facts.kind,
        )

    return max(stories, key=agreement)


def settled(stories: Sequence[Story]) -> Facts:
    """If any report takes the perpetrator for a minor, no vote says otherwise."""
    facts = settle([story.report for story in stories])
    if any(_is_minor(story.report) for story in stories):
        facts.perpetrator = None
    return facts


def event_pulse(story: Story, facts: Facts, *, is_update: bool = False) -> tuple[Pulse, Span]:
    """The pulse without its key, and the span of its dateline."""
    lang = story.blank.lang if story.blank else None
    words = lang if lang in _TOLLS else "en"
    dateline = ", ".join(filter(None, [story.where, facts.date and date_in_words(facts.date, lang)]))
    headline = story.label if _is_outdated(story.report, facts) else story.headline or story.label
    ending = "" if headline.rstrip("\"'”’» ").endswith(tuple(".!?…")) else "."
    parts = [
        f"{dateline or story.label}:",
        is_update and _UPDATE[words],
        headline + ending,
        _tolls(facts, words),
    ]
    may_tell_age = facts.perpetrator and not facts.accidental and not _is_minor(facts)
    age = facts.perpetrator.age if facts.perpetrator and may_tell_age else None
    pulse = Pulse(
        " ".join(part for part in parts if part),
        story.citation,
        story.link,
        facts.date or story.report.published,
        event=Event(facts.kind, facts.killed, facts.injured, age, facts.weapons),
    )
    return pulse, (0, len(dateline or story.label) + 2)


def _tolls(facts: Facts, lang: str) -> str:
    words = _TOLLS[lang]
    counts = [(facts.killed, words[:2]), (facts.injured, words[2:])]
    told = ", ".join(f"{count} {forms[count > 1]}" for count, forms in counts if count)
    return told and f"{told}."


def _is_minor(facts: Facts) -> bool:
    age = facts.perpetrator.age if facts.perpetrator else None
    return age is not None and age < _ADULT


def _is_outdated(report: Report, facts: Facts) -> bool:
    """Its headline may then give a toll that no longer holds."""
    return report.killed not in (None, facts.killed) or report.injured not in (None, facts.injured)


def _place_of(facts: Facts) -> str | None:
    return (facts.place.gazetteer_id or facts.place.name) if facts.place else None
