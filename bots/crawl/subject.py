"""A journal is about one topic or event, and is not taken up for another."""

from bots.crawl.journal import Journal
from bots.crawl.seeds import sources_of
from shared.config.crawl import CrawlSettings
from shared.digest import digest
from shared.errors import SetupError
from shared.web.urls import without_secrets


def require_same_subject(settings: CrawlSettings, journal: Journal) -> None:
    sources = [without_secrets(source) for source, role, _ in sources_of(settings) if role == "seed"]
    marks = {str(digest(source)) for source in (*sources, *settings.search)}
    mode = "an event" if settings.is_event else "a topic"
    earlier = set((journal.recall("sources") or "").split())
    if earlier and journal.has_pages():
        if earlier.isdisjoint(marks):
            raise SetupError(
                f"{journal} is a crawl from other seeds. Keep one of them, or choose another name."
            )
        if (earlier_mode := journal.recall("mode")) != mode:
            raise SetupError(f"{journal} is the crawl of {earlier_mode}. For {mode}, choose another name.")
    journal.remember("sources", " ".join(earlier | marks))
    journal.remember("mode", mode)
