"""The labels by which a visitor can filter rows: accounts, sources and tags."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from pulsemap.maps.input.rows import Card, FeatureRow
from pulsemap.maps.search.words import SOURCE_PREFIX, label_key
from pulsemap.shared.messaging.pulse.tags import name_tag

_Label = tuple[str, str]  # the key and the spelling


def labels_of(card: Card) -> dict[str, str]:
    """A card always has the tags of its places' names, even if it comes from another program."""
    labels = list(map(_tag_label, card.entities))
    for _, name in card.places:
        if name:
            labels.append(_place_label(name))
    labels += _origin_labels(card.account, card.reference and card.reference.source_title)
    return dict(filter(None, labels))


def place_tag_key(name: str) -> str:
    return label_key(f"#{name_tag(name)}")


def _label(spelling: str) -> _Label | None:
    key = label_key(spelling)
    return (key, spelling) if len(key) > 1 else None


@lru_cache(maxsize=1 << 16)
def _tag_label(tag: str) -> _Label | None:
    return _label(f"#{tag.lstrip('#')}")


@lru_cache(maxsize=1 << 16)
def _place_label(name: str) -> _Label | None:
    return _tag_label(name_tag(name))


@lru_cache(maxsize=1 << 12)
def _origin_labels(account: str | None, source_title: str | None) -> tuple[_Label | None, ...]:
    return _label(f"@{(account or '').lstrip('@')}"), _label(SOURCE_PREFIX + (source_title or ""))


def count_listed_labels(rows: Sequence[FeatureRow]) -> list[tuple[str, str, int]]:
    """Return each label's key, commonest spelling and count. Common labels come first, to get the shortest numbers.

    The tags of places are left out, because the page lists and counts a place once, under all its names.
    """
    names = {name for row in rows for _, name in row.card.places if name}
    place_tags = set(map(place_tag_key, names))
    totals: dict[str, tuple[str, int]] = {}
    for spelling, count in Counter(chain.from_iterable(row.labels.values() for row in rows)).most_common():
        key = label_key(spelling)
        first, total = totals.get(key, (spelling, 0))
        totals[key] = first, total + count
    return [(key, spelling, count) for key, (spelling, count) in totals.items() if key not in place_tags]
