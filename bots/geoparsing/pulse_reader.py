"""Geoparsing the pulses of one followed account."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pulsemap.bots.geoparsing.engines import Prefetching
from pulsemap.bots.geoparsing.threads import PassageThreads
from pulsemap.db.countries import country_at
from pulsemap.shared.config import FollowedAccount
from pulsemap.shared.config.corrections import load_corrections
from pulsemap.shared.document_places.given_places import resolve_given_places
from pulsemap.shared.geo.point import Point
from pulsemap.shared.geoparser import Geoparser, Mention, ParseRequest, Reading
from pulsemap.shared.geoparser.diagnostics.explanation import Explanation
from pulsemap.shared.geoparser.diagnostics.missing import TextMisses, find_misses
from pulsemap.shared.geoparser.focus import resolve_focus
from pulsemap.shared.messaging.platform import Platform, Post
from pulsemap.shared.messaging.pulse import Pulse, hashtags, read_pulse
from pulsemap.shared.messaging.pulse.event_lines import dateline_places
from pulsemap.shared.text.language import detect_language

_REPLY_VERSION = 2  # rises when replies say more, so that a local map's old ones are written again


class PulsePost(NamedTuple):
    post: Post
    pulse: Pulse

    @property
    def key(self) -> str:
        """Its name in the corrections, which outlasts an edit of its document. A person's post has only its id."""
        return self.pulse.key or self.post.id


class PulseReader:
    def __init__(
        self,
        followed: FollowedAccount,
        all_followed: Sequence[FollowedAccount],
        geoparser: Geoparser,
        platform: Platform,
        threads: PassageThreads,
    ) -> None:
        """`all_followed` is every followed entry, since others may claim groups of the same account."""
        self.followed = followed
        self._groups = {each.group for each in all_followed if each.account == followed.account}
        corrections = load_corrections(*followed.corrections_files)
        self._geoparser = geoparser.with_options(followed.within, corrections)
        self._worldwide = geoparser.with_options(None, corrections) if followed.within else None
        self._area = geoparser.area(followed.within) if followed.within else None
        self._platform = platform
        self._threads = threads
        self._focus = resolve_focus(geoparser, followed.focus)
        self._cached_readings: dict[str, Reading] = {}  # the last batch's readings, by post
        self.decisions = corrections.decisions if corrections else ()
        # What the places depend on, besides the pulses and the corrections. The revision covers the area.
        uncorrected = geoparser.with_options(followed.within, None) if corrections else self._geoparser
        self.basis = f"{followed.lang} {followed.focus} {uncorrected.revision} {_REPLY_VERSION}"

    def record_posts(self, posts: Sequence[Post]) -> list[PulsePost]:
        """Record the posts' threads, and return this reader's pulses. Pass every post in order, even skipped ones."""
        items = [item for item in parse_posts(posts) if self.handles(item)]
        self._threads.record(self.followed.account, [(post, pulse.key) for post, pulse in items if pulse.key])
        return items

    def handles(self, item: PulsePost) -> bool:
        group = item.pulse.group
        return self.followed.group == (group if group in self._groups else None)

    def clear_cache(self) -> None:
        """Forget the cached readings, since their posts may have been edited."""
        self._cached_readings = {}

    def mentions(
        self, items: Sequence[PulsePost], skipped: Counter[str] | None = None
    ) -> Iterator[list[Mention]]:
        """Yield each item's mentions, with the earlier passages of its document as context."""
        if isinstance(self._geoparser, Prefetching):
            self._geoparser.prefetch((text_to_parse(pulse), self._focus) for _, pulse in items)
        for item, reading in zip(items, self._read_in_context(items), strict=True):
            found = self._event_places(item, reading) if item.pulse.event else reading.mentions
            if given := item.pulse.given:
                countries = country_at if self._area else None  # slow, and only an area needs it
                resolved = resolve_given_places(given, item.post.lang, self._geoparser, self._area, countries)
                found = resolved.mentions(item.pulse.text, found)
                if skipped is not None:
                    skipped["the source's own place, beyond the area"] += resolved.outside_area_count
            yield self._decided(item, found) if self.decisions else found

    def explain(self, item: PulsePost) -> list[Explanation]:
        lang, focus = self._language_and_focus(item)
        return self._geoparser.explain(
            text_to_parse(item.pulse), lang=lang, focus=focus, date=item.pulse.date
        )

    def language_of(self, post: Post) -> str | None:
        if post.by_bot and post.lang and not self.followed.lang:  # spares parsing nearly every post
            return post.lang
        return self._language_and_focus(PulsePost(post, read_pulse(post.text)))[0]

    def misses(self, item: PulsePost, mentions: list[Mention]) -> TextMisses:
        lang, focus = self._language_and_focus(item)
        text = text_to_parse(item.pulse)
        return find_misses(self._geoparser, text, mentions, lang=lang, focus=focus, date=item.pulse.date)

    def is_unplaced_event(self, item: PulsePost) -> bool:
        """Whether a pulse without mentions is an event whose place is unknown, and not one beyond the area."""
        post, pulse = item
        if not (pulse.event and pulse.key) or (pulse.given and pulse.given.here):
            return False
        return not self._worldwide or not any(
            _first_name(words, self._worldwide.parse(words, lang=post.lang, date=pulse.date))
            for _, words in dateline_places(pulse.text)
        )

    def _decided(self, item: PulsePost, found: list[Mention]) -> list[Mention]:
        pulse = item.pulse
        decided = self._geoparser.apply_decisions(text_to_parse(pulse), item.key, found)
        # A tag in the closing line only repeats a place of the text, and must not keep its dot alive.
        before, after = (
            {m.gazetteer_id for m in each if m.start < len(pulse.text)} for each in (found, decided)
        )
        return [each for each in decided if each.is_checked or each.gazetteer_id not in before - after]

    def _event_places(self, item: PulsePost, reading: Reading) -> list[Mention]:
        """Return the dateline's places. Each is read by itself, as IngestBot did to check it."""
        (_, first), *others = dateline_places(item.pulse.text)
        found = _first_name(first, reading.mentions)
        for start, words in others:
            [alone] = self._read_alone([item._replace(pulse=replace(item.pulse, text=words))])
            found += [
                replace(each, start=start + each.start, end=start + each.end)
                for each in _first_name(words, alone.mentions)
            ]
        return found

    def _read_in_context(self, items: Sequence[PulsePost]) -> list[Reading]:
        posts = [post.id for post, _ in items]
        earlier = self._threads.earlier(posts)
        before = self._readings_before(items, earlier)
        known: dict[str, Reading | int] = dict(before)
        passages = []
        for position, (post, item) in enumerate(zip(posts, items, strict=True)):
            context = [known[each] for each in earlier.get(post, ()) if each in known]
            passages.append(self._passage(item, context))
            known[post] = position
        readings = self._geoparser.read_all(passages)
        self._cached_readings = before | dict(zip(posts, readings, strict=True))
        return readings

    def _read_alone(self, items: Sequence[PulsePost]) -> list[Reading]:
        return self._geoparser.read_all([self._passage(item, ()) for item in items])

    def _readings_before(
        self, items: Sequence[PulsePost], earlier: dict[str, list[str]]
    ) -> dict[str, Reading]:
        needed: set[str] = set()
        for post, _ in reversed(items):
            needed.discard(post.id)
            needed.update(earlier.get(post.id, ()))
        readings = {post: self._cached_readings[post] for post in needed & self._cached_readings.keys()}
        if missing := needed - readings.keys():
            fetched = parse_posts(list(self._platform.fetch(sorted(missing), skip_unreadable=True).values()))
            readings.update(zip((post.id for post, _ in fetched), self._read_alone(fetched), strict=True))
        return readings

    def _passage(self, item: PulsePost, earlier: Sequence[Reading | int]) -> ParseRequest:
        lang, focus = self._language_and_focus(item)
        return ParseRequest(text_to_parse(item.pulse), lang, focus, item.pulse.date, earlier)

    def _language_and_focus(self, item: PulsePost) -> tuple[str | None, Point | None]:
        post, pulse = item
        # A bot's pulse has its document's language. A person's often has only that of their interface.
        stated = (post.lang if pulse.key else None) or self.followed.lang
        lang = stated or detect_language(pulse.text, expected=post.lang)
        # A dateline needs no focus, which could only mislead. But prefetched places lie around the focus.
        focus = None if pulse.event and not isinstance(self._geoparser, Prefetching) else self._focus
        if pulse.given and (given_focus := pulse.given.focus):
            focus = Point(given_focus.lon, given_focus.lat)
        return lang, focus


def _first_name(words: str, mentions: list[Mention]) -> list[Mention]:
    """Keep only a place's own name. If that is outside the area or dropped, its region does not replace it."""
    first_name = words.partition(", ")[0]
    return [mention for mention in mentions[:1] if mention.start < len(first_name)]


def parse_posts(posts: Sequence[Post]) -> list[PulsePost]:
    return [PulsePost(post, read_pulse(post.text)) for post in posts]


def text_to_parse(pulse: Pulse) -> str:
    """Return the first place of an event's dateline, or else the text and the tags of the closing line."""
    if pulse.event:
        return next(dateline_places(pulse.text))[1]
    if not pulse.entities:
        return pulse.text
    in_text = hashtags(pulse.text)
    return pulse.text + "".join(f"\n#{tag}" for tag in pulse.entities if tag not in in_text)
