"""Read passages from raw features, with their text limited by the same code as the site's."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

import msgspec

from pulsemap.maps.exports.model import Dot, ExportedPassage
from pulsemap.maps.input.problems import BuildProblems
from pulsemap.maps.input.rows import Card, read_rows
from pulsemap.maps.input.sources import RawFeature
from pulsemap.maps.input.withheld_text import limit_text
from pulsemap.maps.site_data.places import PlaceTable
from pulsemap.shared.config.mapapp import SiteOptions
from pulsemap.shared.messaging.pulse import Pulse, reference_of
from pulsemap.shared.messaging.pulse.model import Reference
from pulsemap.shared.text.iso_dates import is_date
from pulsemap.shared.web.urls import is_web_url


def read_cards(
    features: Iterable[RawFeature], places: PlaceTable, options: SiteOptions, problems: BuildProblems
) -> Iterator[Card]:
    """Yield a card for each run of features of one post."""
    for row in read_rows(features, places, problems):
        if options.text != "full":
            limit_text(row, options)
        yield row.card


def to_passage(card: Card, number: int) -> ExportedPassage:
    """`number` stands in for the id of a post that has none."""
    post = card.post or f"feature-{number}"
    date = card.date if card.date and is_date(card.date) else None
    # A file from before version 4 has only the citation.
    reference = card.reference or reference_of(
        Pulse("", card.citation, date=date, event=card.event), card.lang
    )
    dots = [
        Dot(place, name or "", [mark[:2] for mark in card.marks if mark[2] == place], place in card.checked)
        for place, name in card.places
    ]
    account = card.account or ""
    return ExportedPassage(
        account=account,
        post=post,
        key=card.key,
        document=card.document or post,
        position=card.passage or 0,
        text=card.content,
        lang=card.lang,
        date=date,
        source=source_name(reference, card.source, account),
        title=reference.title,
        record_id=reference.id,
        page=reference.page,
        citation=card.citation,
        link=next(filter(is_web_url, (card.source or "", card.url or "")), None),
        warning=card.warning,
        event=card.event,
        dots=dots,
    )


def source_name(reference: Reference, link: str | None, account: str) -> str:
    """Name a source by its title, or else by its site, or else by the account that posted from it."""
    return reference.source_title or (link and is_web_url(link) and urlsplit(link).hostname) or account


def merged(first: ExportedPassage, later: ExportedPassage) -> ExportedPassage:
    """Join two parts of a passage whose places were posted in several replies."""
    if later.text and not first.text:  # the snippet was taken from the later part
        first, later = later, first
    known = {dot.place for dot in first.dots}
    for dot in later.dots:
        if dot.place not in known:
            first.dots.append(dot if later.text == first.text else msgspec.structs.replace(dot, mentions=[]))
    return first
