"""How many were killed and injured, out of all that an article claims."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shared.events.claims import Claim
from shared.events.story import Story
from shared.events.weights import Choice, Part, Weights

_LARGEST_FITTED = 17  # the labelled shootings have few tolls above this
_MOST_COUNTS = 8
_CAUTION = (0.6, 0.4)  # nobody killed, and nobody injured, must be that much likelier than a toll

Pair = tuple[int, int]  # killed, injured


class Toll(NamedTuple):
    number: int
    words: tuple[int, int]


def tolls(story: Story, perpetrator_died: bool, weights: Weights) -> tuple[Toll | None, Toll | None]:
    """Where the model has not been fitted, tolls are taken as they are first stated."""
    killed, injured = _as_stated(story)
    is_large = any(
        toll and toll.number > _LARGEST_FITTED and _is_up_front(toll, story) for toll in (killed, injured)
    )
    if is_large or not story.is_like_the_fitted:
        return killed, injured
    chances = toll_choice(story, perpetrator_died).chances(weights)
    dead = _likeliest(chances, 0)
    hurt = _likeliest({pair: chance for pair, chance in chances.items() if pair[0] == dead}, 1)
    return (
        killed if _is_none(killed, "killed", story) else _grounded(story, "killed", dead, hurt),
        injured if _is_none(injured, "injured", story) else _grounded(story, "injured", hurt, dead),
    )


def _is_none(toll: Toll | None, fate: str, story: Story) -> bool:
    """Whether the text says that there was nobody, and nothing else."""
    others = (
        claim
        for claim in story.claims
        if claim.count and claim.fate and (claim.fate == "killed") == (fate == "killed")
    )
    return toll is not None and toll.number == 0 and not any(others)


def _is_up_front(toll: Toll, story: Story) -> bool:
    return story.article.sentence_of(toll.words[0]) <= story.lead + 1


def _as_stated(story: Story) -> tuple[Toll | None, Toll | None]:
    claims = [claim for claim in story.claims if not claim.is_part and not story.is_elsewhen(claim.sentence)]
    killed, injured, hit, hospital = (
        _first_stated([claim for claim in claims if claim.fate == fate], story)
        for fate in ("killed", "injured", "hit", "hospital")
    )
    dead = killed.number if killed else 0
    if not injured and hit and hit.number > dead and story.kind.nature != "natural":
        injured = Toll(hit.number - dead, hit.words)
    return killed, injured or hospital


def _first_stated(claims: list[Claim], story: Story) -> Toll | None:
    """A title is often older or rounder than its text, and one victim's story is not the toll."""
    front = [claim for claim in claims if claim.sentence <= story.lead + 1]
    counted = [claim for claim in front or claims if claim.count > 1] or [
        c for c in claims if c.count > 1 and not front
    ]
    best = min(
        counted or claims,
        key=lambda claim: (claim.sentence == 0, claim.sentence, claim.form != "sum", -claim.count),
        default=None,
    )
    return Toll(best.count, best.words) if best else None


def toll_choice(story: Story, perpetrator_died: bool) -> Choice[Pair]:
    """A count may be that of the killed, the injured, both together, or the killed without their killer."""
    claims = [claim for claim in story.claims if claim.count <= 3 * _LARGEST_FITTED]
    counts = list(dict.fromkeys([1, *(claim.count for claim in claims)]))[:_MOST_COUNTS]
    claims = [claim for claim in claims if claim.count in counts]
    of_count = _features_by_count(claims, story)
    pairs = list(_pairs(claims, set(of_count), perpetrator_died, story))

    overall = {"any", *_casualty_words(story), *(["perpetrator died"] if perpetrator_died else [])}
    most: dict[str, int] = defaultdict(int)
    for claim in claims:
        if not story.is_elsewhen(claim.sentence):
            source = f"{claim.fate} {'up front' if claim.sentence <= story.lead + 1 else 'later'}"
            most[source] = max(most[source], claim.count)
            overall.add(f"{source} {min(claim.count, 2)}")
    parts: dict[Part, Iterable[str]] = {
        (model, True): overall for model in ("any killed", "any injured", "both")
    }
    for number in range(max(map(sum, pairs)) + 1):
        features = [
            *of_count.get(number, ()),
            *(f"under {source}" for source in most if number < most[source]),
        ]
        parts["killed", number] = parts["injured", number] = parts["total", number] = features
        if perpetrator_died and number:
            parts["victims", number] = of_count.get(number, ())
    return Choice({pair: _parts(*pair) for pair in pairs}, parts)


def _features_by_count(claims: list[Claim], story: Story) -> dict[int, set[str]]:
    of_count: dict[int, set[str]] = defaultdict(set, {1: set()})
    for claim in claims:
        role = f"{claim.fate} {claim.form}"
        of_count[claim.count].add(f"{role} again" if role in of_count[claim.count] else role)
        of_count[claim.count].update(_features(claim, story))
    for count, feature in _implied_counts(story):
        of_count[count].add(feature)
    for fate, toll in zip(("killed", "injured"), _as_stated(story), strict=True):
        if toll and toll.number <= 3 * _LARGEST_FITTED:
            of_count[toll.number].add(f"stated as {fate} {min(toll.number, 2)}")
    titled = {(claim.count, claim.fate == "killed") for claim in claims if claim.fate and claim.sentence == 0}
    for claim in claims:
        if (
            claim.fate
            and claim.sentence == story.lead != 0
            and (claim.count, claim.fate == "killed") in titled
        ):
            of_count[claim.count].add(f"title and lead agree {claim.fate} {min(claim.count, 2)}")
    for count, features in of_count.items():
        features.add(f"a count of {min(count, 2)}")
    return of_count


def _is_a_toll(claim: Claim, story: Story) -> bool:
    return story.article.first("whole_toll", *claim.words) is not None


def _pairs(claims: list[Claim], counts: set[int], perpetrator_died: bool, story: Story) -> Iterator[Pair]:
    """A count that is only ever given for the injured is not that of the killed, nor the other way round."""
    of_killed = {claim.count for claim in claims if claim.fate == "killed"}
    of_injured = {claim.count for claim in claims if claim.fate in ("injured", "hospital", "grave")}
    dead, hurt = counts - (of_injured - of_killed) | {0, 1}, counts - (of_killed - of_injured) | {0, 1}
    if perpetrator_died:
        deaths = [claim for claim in claims if claim.fate == "killed"]
        victims = {claim.count for claim in deaths if claim.is_inflicted and not _is_a_toll(claim, story)}
        tolls = {claim.count for claim in deaths if not claim.is_inflicted or _is_a_toll(claim, story)}
        hit = {claim.count for claim in claims if claim.fate == "hit" or claim.form == "multiple"}
        dead = (dead - (victims - tolls) - {0}) | {1} | {count + 1 for count in victims | (hit - tolls) | {1}}
    for killed in sorted(dead):
        for injured in sorted(hurt | {total - killed for total in counts if total > killed}):
            yield killed, injured


def _parts(killed: int, injured: int) -> tuple[Part, ...]:
    return (
        ("killed", killed),
        ("injured", injured),
        ("total", killed + injured),
        ("victims", killed - 1),
        ("any killed", killed > 0),
        ("any injured", injured > 0),
        ("both", killed > 0 and injured > 0),
    )


def _features(claim: Claim, story: Story) -> list[str]:
    article = story.article
    size = "many" if claim.count > 1 else str(claim.count)
    role = f"{claim.fate} {size}"
    if story.is_elsewhen(claim.sentence):
        return [f"{role} elsewhen"]
    if claim.is_part:
        return [f"{role} part"]
    before, *_ = words = article.forms(claim.start - 1, claim.end + 1)
    features = [f"{role} {story.zone(claim.sentence)}", role]
    if claim.form != "one" and not claim.fate:
        features += (f"{size} after {before}", f"{size} head {words[-2]}", f"{size} then {words[-1]}")
    if claim.fate:
        first, last = claim.words
        verb = article.forms(last - 1, last + 1) if last > claim.end else article.forms(first, first + 2)
        features += (f"{role} by {verb[0]}", f"{role} {'suffered' if last > claim.end else 'inflicted'}")
        if "other" in words or "others" in words or "another" in words or "more" in words:
            features.append(f"{role} others")
    elif later := article.first("casualty", claim.end, article.bounds(claim.sentence)[1]):
        features.append(f"{size} later {article.forms(*later.span())[0]}")
    return features


def _casualty_words(story: Story) -> Iterator[str]:
    article = story.article
    for match in article.find("casualty"):
        sentence = article.sentence_of(match.start())
        if not story.is_elsewhen(sentence):
            word = article.grammar.forms[article.tokens[match.start()]]
            yield f"{'title' if sentence == 0 else 'lead' if sentence <= story.lead + 1 else 'text'} {word}"


def _implied_counts(story: Story) -> Iterator[tuple[int, str]]:
    """Counts that no number gives: "a fourth victim", or the ages in a list of victims."""
    article = story.article
    for match in article.find("ranked_victim"):
        died = article.first("DEAD", match.end(), article.bounds(article.sentence_of(match.start()))[1])
        word = article.tokens[match.start()]
        yield article.grammar.value("RANK", word) or int(word), "rank, dead" if died else "rank"
    singles: dict[bool, set[str]] = defaultdict(set)
    for claim in story.claims:
        if claim.fate and claim.count == 1 and (age := article.first("SMALL", claim.start, claim.end)):
            singles[claim.fate == "killed"].add(article.tokens[age.start()])
    for were_killed, ages in singles.items():
        if len(ages) > 1:
            yield len(ages), "ages of the killed" if were_killed else "ages of the injured"


def _likeliest(chances: dict[Pair, float], which: int) -> int:
    of_count: dict[int, float] = defaultdict(float)
    for pair, chance in chances.items():
        of_count[pair[which]] += chance
    of_count[0] *= _CAUTION[which]
    return max(of_count, key=of_count.__getitem__)


def _grounded(story: Story, fate: str, number: int, others: int) -> Toll | None:
    """With the words that say so. Nothing said of a toll is no toll of 0."""
    is_killed = fate == "killed"
    claims = [claim for claim in story.claims if (claim.fate == "killed") == is_killed and claim.fate]
    if not number:
        return None
    fitting = (
        [claim for claim in claims if claim.count == number]
        or [claim for claim in story.claims if claim.count in (number + others, number) and claim.count > 1]
        or [claim for claim in claims if claim.count == number - 1]
    )
    if fitting:
        return Toll(number, min(fitting, key=lambda claim: story.is_elsewhen(claim.sentence)).words)
    word = story.article.first("word_of_death" if is_killed else "word_of_injury")
    return word and Toll(number, word.span())
