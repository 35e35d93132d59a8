"""Reading the followed accounts' pulses as GeoParsingBot does, in small steps and in a shuffled order.

Whatever has been read so far is then a fair sample of the whole, so the review can start long before the end.
"""

import sqlite3
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from pulsemap.bots.geoparsing.engines import open_engine
from pulsemap.bots.geoparsing.pulse_reader import PulsePost, PulseReader, parse_posts, text_to_parse
from pulsemap.bots.geoparsing.replies import is_too_old, reason_to_skip
from pulsemap.bots.geoparsing.threads import THREADS_SCHEMA, PassageThreads
from pulsemap.shared.config import Config, FollowedAccount
from pulsemap.shared.geoparser import Geoparser, Mention
from pulsemap.shared.messaging.platform import Platform, PostFeed
from pulsemap.shared.runtime.batches import batches
from pulsemap.shared.storage.digest import digest

MAX_PASSAGES = 200_000  # they are kept in memory
_BLOCK = 25  # passages in a row, which share their context. The page waits for at most one block


class ScannedPassage(NamedTuple):
    item: PulsePost
    mentions: list[Mention]
    reader: PulseReader
    is_followed: bool = True  # False for a member's own post, to which no corrections apply

    @property
    def text(self) -> str:
        """The text that the mentions' offsets count in."""
        pulse = self.item.pulse
        return pulse.text if pulse.event else text_to_parse(pulse)


class Scan:
    def __init__(
        self, config: Config, geoparser: Geoparser, platform: Platform, scratch: sqlite3.Connection
    ) -> None:
        self._config, self._platform = config, platform
        scratch.executescript(THREADS_SCHEMA)
        follow, threads = config.bots.follow, PassageThreads(scratch)
        self._threads = threads
        self._passages: dict[str, ScannedPassage] = {}
        self._readers = [
            PulseReader(each, follow, open_engine(geoparser, each, config.gazetteer), platform, threads)
            for each in follow
        ]
        plain = FollowedAccount.model_validate({"account": platform.account})
        self._plain_reader = PulseReader(plain, (), geoparser, platform, threads)
        self.total = 0
        self.read_count = 0

    def steps(self) -> Iterator[list[ScannedPassage]]:
        """Yield nothing for each page of posts that is fetched, and then the passages, block by block."""
        blocks: list[tuple[int, PulseReader, list[PulsePost]]] = []
        for reader in self._readers:
            followed = reader.followed
            for page in self._platform.read(PostFeed("account", followed.account), None):
                items = [
                    item
                    for item in reader.record_posts(page.posts)
                    if not is_too_old(item.post, followed)
                    and not reason_to_skip(item.post, followed, self._config)
                ]
                self.total += len(items)
                blocks += [(digest(block[0].post.id), reader, block) for block in batches(items, _BLOCK)]
                blocks.sort(key=itemgetter(0))
                del blocks[MAX_PASSAGES // _BLOCK :]
                yield []
        for _, reader, block in blocks:
            self.read_count += len(block)
            passages = _read(reader, block)
            self._passages.update((each.item.post.id, each) for each in passages)
            yield passages

    def all_pulses(self) -> list[PulsePost] | None:
        """None unless every one has been read."""
        return [each.item for each in self._passages.values()] if 0 < self.read_count == self.total else None

    def document(self, post_id: str) -> list[ScannedPassage]:
        """All the passages of a post's document."""
        found = (
            self._passages.get(each) or self.passage(each) for each in self._threads.whole_thread(post_id)
        )
        return [each for each in found if each]

    def passage(self, post_id: str) -> ScannedPassage | None:
        """Read one post as it is now. None if it is gone."""
        for item in parse_posts(list(self._platform.fetch([post_id]).values())):
            for reader in self._readers:
                # Posts give an account of this server without its domain, which the config may have.
                names = (reader.followed.account, reader.followed.account.partition("@")[0])
                if item.post.author in names and reader.handles(item):
                    return _read(reader, [item])[0]
            return ScannedPassage(item, [], self._plain_reader, is_followed=False)
        return None


def _read(reader: PulseReader, items: list[PulsePost]) -> list[ScannedPassage]:
    return [ScannedPassage(*each, reader) for each in zip(items, list(reader.mentions(items)), strict=True)]
