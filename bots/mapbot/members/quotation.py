"""Choosing the passage that an answer quotes. It shows no more than the site does."""

import re
from typing import NamedTuple

from pulsemap.bots.mapbot.members.dot_index import DotIndex, Selection
from pulsemap.maps import SiteOptions
from pulsemap.maps.input.withheld_text import snippet_of
from pulsemap.shared.config import Config
from pulsemap.shared.geoparser.gazetteer import Gazetteer
from pulsemap.shared.geoparser.keys import key_of
from pulsemap.shared.messaging.platform import Platform, Post
from pulsemap.shared.messaging.platform.consent import reason_not_to_copy
from pulsemap.shared.messaging.pulse import Pulse, read_pulse
from pulsemap.shared.storage.digest import digest
from pulsemap.shared.text.legibility import word_worths
from pulsemap.shared.text.links import LINK

_BETWEEN_WORDS = re.compile(r"[\s'’-]+")
_PUNCTUATION = '.,;:!?()«»“”„"'
_GRADES = 20
_MOST_UNSOUND = 0.1  # a share of the words


class QuotedPassage(NamedTuple):
    geopulse: str
    post: Post
    pulse: Pulse
    text: str  # as much as may be shown, perhaps nothing
    names: list[str]  # of its places


def choose_passage(
    selection: Selection, index: DotIndex, platform: Platform, config: Config, site: SiteOptions, lang: str
) -> QuotedPassage | None:
    """The posts are fetched anew, since the map learns of a deletion or an edit only some rounds later."""
    has_snippets = site.text == "snippets"
    best = index.best_geopulses(selection, only_openings=has_snippets)
    posts = platform.fetch({pulse for _, pulse in best}) if best else {}
    # Anyone can map their own words, so quoting them would let anyone make the bot repeat anything.
    sources = {each.account for each in config.bots.follow}
    sources |= {each.account for each in config.bots.sources_and_stories}
    passages = []
    for geopulse, pulse_id in best:
        post = posts.get(pulse_id)
        if not post or reason_not_to_copy(post, unlisted_allowed=False):
            continue
        if post.author in sources:
            pulse, names = read_pulse(post.text), index.names_in(geopulse)
            text = snippet_of(pulse.text, names, site.snippet_length) if has_snippets else pulse.text
            passages.append(
                QuotedPassage(geopulse, post, pulse, "" if site.text == "citations" else text, names)
            )

    def is_illegible(passage: QuotedPassage) -> bool:
        return _is_illegible(passage.text, passage.post.lang)

    def rank(passage: QuotedPassage) -> tuple[bool, bool, int, bool]:
        post = passage.post
        return (
            is_illegible(passage),
            bool(post.warning),
            _damage(passage.text, post.lang or lang, index.gazetteer()),
            post.lang != lang,
        )

    chosen = min(passages, key=rank, default=None)
    return chosen._replace(text="") if chosen and is_illegible(chosen) else chosen


def _is_illegible(text: str, lang: str | None) -> bool:
    """Whether too many words are garbled or unknown. An unknown word with a capital is taken for a name."""
    worths = word_worths(LINK.sub("", text), lang)
    unsound = sum(1 - worth for word, worth in worths if worth < 0 or not word[0].isupper())
    return unsound > max(1, _MOST_UNSOUND * len(worths))


def _damage(text: str, lang: str, gazetteer: Gazetteer) -> int:
    """Grade a text by its share of numbers, stray signs and unknown words, which mark tables and bad OCR."""
    words = [word.strip(_PUNCTUATION) for word in _BETWEEN_WORDS.split(text) if word.strip(_PUNCTUATION)]
    records = (gazetteer.look_up(lang, key_of(word)) for word in words if _is_well_formed(word))
    known = sum(bool(record.word.frequency or record.entries) for record in records)
    return int((1 - known / len(words)) * _GRADES) if words else 0


def _is_well_formed(word: str) -> bool:
    """Capitals mark a headline or an advert."""
    return word.isalpha() and (word.islower() or word.istitle())


def version_of(post: Post) -> int:
    """Return a number that changes when a post's words or its warning do."""
    return digest(post.text, post.warning)


def limits_of(site: SiteOptions) -> int:
    """Return the most characters that the site shows of a passage."""
    return {"citations": 0, "snippets": site.snippet_length}.get(site.text, 1_000_000)
