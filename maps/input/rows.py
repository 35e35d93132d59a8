"""Group features into rows: one for each geopulse, however many places it names."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from types import MappingProxyType

import msgspec

from pulsemap.maps.input.event_texts import event_texts
from pulsemap.maps.input.features import NO_POINT, FeatureProperties, read_feature
from pulsemap.maps.input.problems import BuildProblems
from pulsemap.maps.input.sources import RawFeature
from pulsemap.maps.site_data.places import PlaceTable
from pulsemap.shared.messaging.pulse.model import PulseEvent, Reference
from pulsemap.shared.messaging.pulse.tags import hashtags, is_reserved
from pulsemap.shared.text.dates import read_date
from pulsemap.shared.text.iso_dates import first_day_number, is_date

UNDATED = 0
_BEFORE_FIRST_DAY = first_day_number("-9999") - 1


class Card(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """What a visitor can read about a geopulse. Rare fields come last, where they take no room."""

    content: str
    entities: list[str]
    places: list[tuple[int, str | None]]  # the number of each place, and its name in this text
    date: str | None = None
    post: str | None = None
    account: str | None = None
    posted: str | None = None
    lang: str | None = None
    citation: str | None = None
    marks: list[tuple[int, int, int]] = []  # the start and end, in code points, of words that name a place
    ids: list[tuple[int, str | None, str | None]] = []  # a place's number, gazetteer id and country
    reference: Reference | None = None
    key: str | None = None  # the pulse's, which stays the same after a correction
    document: str | None = None
    passage: int | None = None
    source: str | None = None
    url: str | None = None
    warning: str | None = None
    event: PulseEvent | None = None
    unmapped: str | None = None  # the name of an event's place that has no point
    checked: list[int] = []  # the places that a person confirmed

    @property
    def searched_text(self) -> str:
        if self.event is None:
            return self.content
        return "\n".join(
            [self.content, *(text for text in event_texts(self.event) if text not in self.content)]
        )


class FeatureRow(msgspec.Struct, gc=False):
    card: Card
    places: dict[int, str | None]
    """The card's places, except those at which an earlier row already counts its post."""
    key: str | None = None
    """The pulse's key, which stays the same after a correction."""
    is_quotable: bool = True
    """False if its document's snippet is taken from another row."""
    labels: Mapping[str, str] = MappingProxyType({})
    """The account and the tags, as "@letemps" and "#Genève", under their keys."""
    continues: int | None = None
    """The number of the same post's first row, if the post's features are not adjacent or differ in text."""


def read_rows(
    features: Iterable[RawFeature], places: PlaceTable, problems: BuildProblems
) -> Iterator[FeatureRow]:
    """Parse features into rows. Adjacent features with the same post and text make one row."""
    row = None
    for source, number, raw, is_quotable in features:
        try:
            feature = read_feature(raw)
        except (ValueError, RecursionError) as error:
            problems.add_skipped(source, number, str(error))
            continue
        properties = feature.properties
        if source:
            _qualify_ids(properties, source)
        if (
            row
            and properties.post
            and properties.post == row.card.post
            and (properties.content or "") == row.card.content
        ):
            row.is_quotable |= bool(is_quotable)
            row.card.entities += [tag for tag in properties.entities if tag not in row.card.entities]
        else:
            if row:
                yield _finished(row)
            row = FeatureRow(_card(properties), {}, properties.key, bool(is_quotable))
        if feature.geometry is NO_POINT:
            row.card.unmapped = properties.place
        else:
            place = places.number_of(feature.geometry.coordinates, properties.scale)
            row.places[place] = properties.place
            _add_place_details(row.card, place, properties)
    if row:
        yield _finished(row)


def _qualify_ids(properties: FeatureProperties, source: int) -> None:
    """Ids are unique only within a file."""
    if properties.post:
        properties.post = f"{source + 1}:{properties.post}"
    if properties.document:
        properties.document = f"{source + 1}:{properties.document}"
    if (event := properties.event) and event.id:
        properties.event = msgspec.structs.replace(event, id=f"{source + 1}:{event.id}")


def _finished(row: FeatureRow) -> FeatureRow:
    row.card.places = list(row.places.items())
    row.card.marks.sort()
    return row


def _add_place_details(card: Card, place: int, properties: FeatureProperties) -> None:
    for start, end in properties.mention_spans():
        card.marks.append((start, end, place))
    if properties.gazetteer_id or properties.country:
        card.ids.append((place, properties.gazetteer_id, properties.country))
    if properties.checked:
        card.checked.append(place)


def _card(properties: FeatureProperties) -> Card:
    content, entities = properties.content or "", properties.entities
    if in_text := hashtags(content):
        entities += [tag for tag in in_text if tag not in entities and not is_reserved(tag)]
    return Card(
        content,
        entities,
        [],
        properties.date,
        properties.post,
        properties.account,
        properties.posted,
        properties.lang,
        properties.citation,
        reference=properties.reference,
        key=properties.key,
        document=properties.document,
        passage=properties.passage,
        source=properties.source,
        url=properties.url,
        warning=properties.warning,
        event=properties.event,
    )


def count_names(rows: Iterable[FeatureRow]) -> list[tuple[int, str, int]]:
    """Return (place, name, count) for each name that a place has in these rows."""
    uses = Counter(chain.from_iterable(row.places.items() for row in rows))
    return [(place, name, count) for (place, name), count in uses.items() if name]


@lru_cache(maxsize=1 << 17)
def day_number(written: str | None) -> int:
    """Number a date's day, where 1 January -9999 is 1. A year or a month counts as its first day."""
    written = written or ""
    if len(written) == 10 and written[4] == written[7] == "-":
        with suppress(ValueError):  # the usual case, several times faster
            return datetime.date.fromisoformat(written).toordinal() - _BEFORE_FIRST_DAY
    try:
        date = written if is_date(written) else read_date(written)
    except ValueError:
        date = written[:10]  # perhaps an ISO day, followed by something unreadable
    return first_day_number(date) - _BEFORE_FIRST_DAY if is_date(date) else UNDATED
