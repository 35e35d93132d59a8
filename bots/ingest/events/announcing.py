"""Posting the events that have news: a pulse for a new one, a reply for a new toll, an edit for anything else."""

from functools import partial

from msgspec.structs import replace

from bots.ingest.events.files import Due, EventFiles, News
from bots.ingest.events.wording import event_pulse, settled, teller_of
from shared.platform import Postponed
from shared.pulse import read_pulse, write_pulse
from shared.rounds import Round
from shared.state import Memory, Message, Outbox, word
from shared.times import now


class Announcer:
    def __init__(self, files: EventFiles, outbox: Outbox, memory: Memory, this_round: Round) -> None:
        self._files = files
        self._outbox = outbox
        self._memory = memory
        self._round = this_round

    def announce(self, due: Due, per_hour: int | None = None) -> None:
        # Under a cap the newest go first, one by one, or a source that outruns it would post only stale news.
        size = 1 if per_hour else self._memory.platform.batch_size
        while batch := self._files.news(due, size, newest_first=bool(per_hour)):
            self._round.check_stop()
            try:
                self._outbox.send([message for news in batch if (message := self._message(news))], per_hour)
            except Postponed:
                self._round.backlog.append(f"{self._files.count_news()} events")
                raise
            for news in batch:
                self._files.note_told(news.event)
            self._memory.database.commit()

    def _message(self, news: News) -> Message | None:
        stories = self._files.stories(news.event)
        if not stories:
            return Message(news.event, [])
        facts = settled(stories)
        posted = self._outbox.count_posts(news.event)
        if not posted and news.expires and news.expires < now():
            self._round.tally["skipped (expired)"] += 1
            return None
        story = teller_of(stories, facts)
        if story.blank is None:
            return None  # our own last post still tells it best
        parts = range(max(posted, 1))
        if posted and news.due == Due.UPDATE:
            last = self._outbox.posted(news.event, posted, first=posted - 1)
            if not last:
                return None  # the operator has deleted it
            told = read_pulse(last[0].text).event
            has_same_toll = told and (told.killed, told.injured) == (facts.killed, facts.injured)
            parts = parts[-1:] if has_same_toll else range(posted, posted + 1)
        drafts = []
        for part in parts:
            pulse, dateline = event_pulse(story, facts, is_update=part > 0)
            write = partial(write_pulse, replace(pulse, key=news.event), keep=[dateline])
            drafts.append(word(write, self._memory.platform.limit, story.blank))
        return Message(news.event, drafts, kept=parts[0])
