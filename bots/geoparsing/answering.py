"""From one pulse to the geopulses that answer it."""

from functools import partial

from shared.config import Followed
from shared.geoparser import Geoparser, Mention
from shared.geoparser.focus import resolve_focus
from shared.platform import Draft, Platform, Post
from shared.pulse import Place, Pulse, hashtags, read_pulse, share_out, write_geopulse
from shared.state import word
from shared.text.excerpt import Span
from shared.text.language import detect_language


class Answerer:
    """Answers the pulses of one followed account."""

    def __init__(self, followed: Followed, geoparser: Geoparser, platform: Platform) -> None:
        self.followed = followed
        self._geoparser = geoparser
        self._limit = platform.limit
        self._focus = resolve_focus(geoparser, followed.focus)
        # All that the answers depend on, besides the pulses.
        self.basis = f"{followed.lang} {followed.focus} {geoparser.revision}"

    def answer(self, post: Post) -> list[Draft]:
        """No drafts if the pulse names no place."""
        pulse = read_pulse(post.text)
        spans = _spans_by_place(self._find_mentions(post, pulse))
        if not spans:
            return []
        blank = Draft("", post.lang, post.visibility, post.warning, post.id)
        drafts = []
        for places in share_out(pulse, list(spans), self._limit.beside(post.warning)):
            write = partial(write_geopulse, pulse, places, keep=[spans[place] for place in places])
            drafts.append(word(write, self._limit, blank))
        return drafts

    def _find_mentions(self, post: Post, pulse: Pulse) -> list[Mention]:
        # A bot's pulse has its document's language. A person's often has only that of their interface.
        stated = (post.lang if pulse.key else None) or self.followed.lang
        lang = stated or detect_language(pulse.text, expected=post.lang)
        text = pulse.text
        if pulse.event:
            text = text.partition(": ")[0]
        elif pulse.entities:
            in_text = hashtags(text)
            text += "".join(f"\n#{tag}" for tag in pulse.entities if tag not in in_text)
        mentions = self._geoparser.parse(text, lang=lang, focus=self._focus, date=pulse.date)
        return mentions[:1] if pulse.event else mentions


def _spans_by_place(mentions: list[Mention]) -> dict[Place, Span]:
    """Each place once, with its first mention."""
    first: dict[str, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.gazetteer_id, mention)
    return {Place(m.name, m.lon, m.lat, m.scale): (m.start, m.end) for m in first.values()}
