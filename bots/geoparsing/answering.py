"""From one pulse to the geopulses that answer it."""

from functools import partial

from shared.geo import Point
from shared.geoparser import Geoparser, Mention
from shared.platform import Draft, Post
from shared.pulse import Place, Pulse, hashtags, read_pulse, share_out, write_geopulse
from shared.state import word
from shared.text.excerpt import Span
from shared.text.language import detect_language
from shared.text.length import Limit


def answer(
    post: Post, geoparser: Geoparser, lang: str | None, focus: Point | None, limit: Limit
) -> list[Draft]:
    """`lang` is the followed account's. No drafts if the pulse names no place."""
    pulse = read_pulse(post.text)
    # A bot's pulse has its document's language. A person's often has only that of their interface.
    lang = (post.lang if pulse.key else None) or lang or detect_language(pulse.text, expected=post.lang)
    spans = _spans_by_place(_find_mentions(pulse, geoparser, lang, focus))
    if not spans:
        return []
    blank = Draft("", post.lang, post.visibility, post.warning, post.id)
    drafts = []
    for places in share_out(pulse, list(spans), limit.beside(post.warning)):
        write = partial(write_geopulse, pulse, places, keep=[spans[place] for place in places])
        drafts.append(word(write, limit, blank))
    return drafts


def _find_mentions(
    pulse: Pulse, geoparser: Geoparser, lang: str | None, focus: Point | None
) -> list[Mention]:
    if pulse.event:
        dateline = pulse.text.partition(": ")[0]
        return geoparser.parse(dateline, lang=lang, focus=focus, date=pulse.date)[:1]
    text = pulse.text
    if pulse.entities:
        in_text = hashtags(text)
        text += "".join(f"\n#{tag}" for tag in pulse.entities if tag not in in_text)
    return geoparser.parse(text, lang=lang, focus=focus, date=pulse.date)


def _spans_by_place(mentions: list[Mention]) -> dict[Place, Span]:
    """Each place once, with its first mention."""
    first: dict[str, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.gazetteer_id, mention)
    return {Place(m.name, m.lon, m.lat, m.scale): (m.start, m.end) for m in first.values()}
