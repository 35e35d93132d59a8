"""Whether a story reports an event, or only uses its words: a film, a match, a forecast, an anniversary."""

from collections.abc import Iterator

from shared.events.story import Story

_ENOUGH = 4.5
_OPENING_WORDS = 150
_STALE_DAYS = 400


def is_real(story: Story) -> bool:
    return sum(points for _, points in signs(story)) >= _ENOUGH


def signs(story: Story) -> Iterator[tuple[str, float]]:
    """Each reason for or against, with its points."""
    yield from _signs_for(story)
    yield from _signs_against(story)


def _signs_for(story: Story) -> Iterator[tuple[str, float]]:
    article = story.article
    has_title = article.bounds(0)[1] > 0
    first = next((sentence for sentence in story.telling if sentence), None)
    if story.telling[0] == 0:
        yield "named in the title", 2
    if first is not None and first <= 3:
        yield "named in the lead", 1.5 if has_title else 2.5 if first == 1 else 1.5
    yield "named again", 0.5 * min(2, len(story.telling) - 1)
    yield "hints", 0.5 * min(3, len(story.hints))
    if any(claim.fate and claim.sentence <= story.lead + 2 for claim in story.claims):
        yield "a toll", 2 + any(claim.fate and claim.sentence == 0 for claim in story.claims)
    elif article.first("casualty", 0, article.bounds(story.lead)[1]):
        yield "harm", 1
    yield "response", 0.5 * min(3, _distinct("RESPONSE", story))
    if any(day.form != "stamp" and day.sentence <= story.lead + 1 for day in story.calendar.days):
        yield "a day", 1


def _signs_against(story: Story) -> Iterator[tuple[str, float]]:
    article = story.article
    for subject in ("FICTION", "SPORT", "BUSINESS", "POLICY"):
        if count := _distinct(subject, story):
            yield subject, -min(4, count - 0.5) - 1.5 * bool(article.within(subject, 0))
    for sentence in {0, story.lead}:
        if article.within("unreal", sentence):
            yield "not yet or not at all", -2 if sentence else -1.5
        if article.within("long_ago", sentence):
            yield "long ago", -5
    year = story.calendar.year
    named = story.years(0) | story.years(story.lead)
    if year and named and max(named) < year - 1:
        yield "an old year", -6
    if article.first("TRIAL", 0, article.bounds(story.lead)[1]):
        is_dated = any(day.form == "calendar" and day.value for day in story.calendar.days)
        yield "a trial", -1 if is_dated and not named else -3


def _distinct(words: str, story: Story) -> int:
    tokens = story.article.tokens
    return len({tokens[match.start()].lower() for match in story.article.find(words, 0, _OPENING_WORDS)})
