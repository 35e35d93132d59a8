"""Cut a row's text to a snippet, or remove it, before anything is built from text that may not be republished."""

from msgspec.structs import replace

from pulsemap.maps.input.event_texts import keep_event_texts
from pulsemap.maps.input.rows import FeatureRow
from pulsemap.maps.search.words import tag_key
from pulsemap.shared.config.mapapp import SiteOptions
from pulsemap.shared.messaging.pulse.tags import hashtags, name_tag
from pulsemap.shared.text.excerpt import Span, excerpt
from pulsemap.shared.text.marks import move_marks


def limit_text(row: FeatureRow, options: SiteOptions) -> None:
    card, text = row.card, row.card.content
    names = [name for name in row.places.values() if name]
    if options.text == "snippets" and row.is_quotable:
        spans = [(start, end) for start, end, _ in card.marks] or _spans_of(names, text)
        card.content = _excerpt(text, spans, options.snippet_length)
        card.marks = list(move_marks(card.marks, text, card.content, spans))
    else:
        card.content, card.marks = "", []
    if card.reference and card.reference.title and card.reference.title not in card.content:
        card.reference = replace(card.reference, title=None)  # a title is part of the text
    if card.event:
        # A headline or a sentence that is not in the snippet would be a second quotation.
        card.event = keep_event_texts(card.event, card.content.__contains__)
    # A hashtag inside the text is one of its words, so it is withheld with the text.
    if in_text := hashtags(text):
        withheld = set(map(tag_key, in_text)) - set(map(tag_key, hashtags(card.content) + names))
        card.entities = [tag for tag in card.entities if tag_key(tag) not in withheld]


def snippet_of(text: str, names: list[str], length: int) -> str:
    """Cut a text to the words around the names of its places."""
    return _excerpt(text, _spans_of(names, text), length)


def _excerpt(text: str, spans: list[Span], length: int) -> str:
    return excerpt(text, spans, lambda snippet: len(snippet) <= length)


def _spans_of(names: list[str], text: str) -> list[Span]:
    return [span for name in names if (span := _span_of(name, text))]


def _span_of(name: str, text: str) -> Span | None:
    """Find a place's name in the text: as it is, in a dateline's capitals, or as a hashtag."""
    for spelling in (name, name.upper(), name_tag(name)):
        if (start := text.find(spelling)) >= 0:
            return start, start + len(spelling)
    return None
