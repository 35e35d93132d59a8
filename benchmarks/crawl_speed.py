"""How fast `pulsemap crawl` is on loopback with no delay, and how much memory a million waiting links take.

    python -m benchmarks.crawl_speed LINKGRAPH_FOLDER [--scrapy PYTHON] [--news WARC]
    python -m benchmarks.crawl_speed LINKGRAPH_FOLDER --million

Every figure is of the whole command, with start-up and the report. --scrapy names a Python that has Scrapy and
warcio, for the peer. --news serves the pages of a WARC, with their links bent to one another.
"""

import argparse
import gzip
import os
import random
import re
import subprocess
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from warcio.archiveiterator import ArchiveIterator

from tests.servers.archive import Site, running
from tests.servers.link_graph import GraphSite, LinkGraph
from tests.worlds import COMMAND

PAGES = 3000
NEWS_PAGES = 1000
WIDE_LINKS = 1000  # on each page of the wide site
WIDE_PAGES = 1010  # which leave just over a million waiting
_PEER = Path(__file__).with_name("crawl_peer.py")


class WideSite(Site):
    """Each page has an article's text, and links that no other page has."""

    def __init__(self, graph: LinkGraph) -> None:
        super().__init__()
        self._pages = list(graph.pages.values())
        self.width = WIDE_LINKS
        self._numbers = count()

    def answer(self, handler):  # noqa: ANN001, ANN201
        if handler.path == "/robots.txt":
            return super().answer(handler)
        chance, number = random.Random(handler.path), next(self._numbers)
        links = "".join(
            f'<li><a href="/section/{number}/{index}/{page["id"]}">{page["title"]}</a></li>'
            for index, page in enumerate(chance.choices(self._pages, k=self.width))
        )
        text = self._pages[number % len(self._pages)]["text"]
        return 200, {"Content-Type": "text/html; charset=utf-8"}, f"<html><body><p>{text}</p><ul>{links}</ul>"


def serve_news(site: Site, warc: Path) -> None:
    with gzip.open(warc) as file:
        bodies = [
            each.content_stream().read() for each in ArchiveIterator(file) if each.rec_type == "response"
        ]
    chance = random.Random(0)
    for number in range(2 * NEWS_PAGES):
        body = re.sub(rb"(?i)<(?:base|i?frame)\b|http-equiv", b"<x ", bodies[number % len(bodies)])
        body = re.sub(
            rb"""(?i)href\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""",
            lambda _: b'href="/%d"' % chance.randrange(2 * NEWS_PAGES),
            body,
        )
        # Words of its own, so that no page is taken for a copy.
        own = " ".join("".join(chance.choices("bcdfgklmnp", k=5)) for _ in range(5)).encode()
        site.serve(f"/{number}", re.sub(rb"(?i)<body[^>]*>", rb"\g<0><p>%s</p>" % own, body, count=1))


def measure(label: str, site: Site, command: list[object]) -> None:
    site.requests.clear()
    start = time.monotonic()
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)
    peak = 0  # sampled, since the peak that the system reports for a child includes this process's own
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    _, status, usage = ended
    seconds, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    if status:
        raise SystemExit(f"{label} failed:\n{process.stderr.read()}")
    pages = sum(request.status == 200 for request in site.requests)
    figures = f"{pages:>7,}{seconds:>9.1f}{pages / seconds:>9.0f}{pages / cpu:>16.0f}{peak / 2**20:>7.0f}"
    print(f"{label:<44}{figures}", flush=True)


def crawl(seeds: list[str], out: Path, pages: int) -> list[object]:
    return [COMMAND, "crawl", *seeds, "--out", out, "--pages", pages, "--delay", 0]


def speed(graph: LinkGraph, arguments: argparse.Namespace, folder: Path) -> None:
    def side_by_side(name: str, site: Site, seeds: list[str], pages: int) -> None:
        measure(f"{name}: pulsemap", site, crawl(seeds, folder / f"{name}.warc.gz", pages))
        if arguments.scrapy:
            peer = [arguments.scrapy, _PEER, folder / "peer.warc.gz", pages, *seeds]
            measure(f"{name}: Scrapy, breadth-first", site, peer)

    with running(GraphSite(graph)) as site:
        seeds = list(map(site.address, graph.seeds(graph.topics_of(70, 250)[0], 0)))
        side_by_side("Wikispeedia", site, seeds, PAGES)
    if arguments.news:
        with running(Site()) as site:
            serve_news(site, arguments.news)
            side_by_side("news", site, [f"{site.url}/{number}" for number in range(5)], NEWS_PAGES)


def million(graph: LinkGraph, arguments: argparse.Namespace, folder: Path) -> None:
    with running(WideSite(graph)) as site:
        seeds, out = [f"{site.url}/"], folder / "wide.warc.gz"
        measure("gathering a million links", site, crawl(seeds, out, WIDE_PAGES))
        site.width = 30
        measure("resuming with them, for 2,000 pages", site, crawl(seeds, out, WIDE_PAGES + 2000))
        times = [request.at for request in site.requests]
        waiting = re.search(r"Links waiting</dt><dd>([\d,]+)", (folder / "wide.report.html").read_text())
        rate = len(times) / (times[-1] - times[0])
        print(f"Once resumed: {rate:.0f} pages/s. Links waiting: {waiting and waiting[1]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scrapy", type=Path)
    parser.add_argument("--news", type=Path)
    parser.add_argument("--million", action="store_true")
    given = parser.parse_args()
    print(f"{'':<44}  pages  seconds  pages/s  per CPU second     MB")
    with TemporaryDirectory() as temporary:
        (million if given.million else speed)(LinkGraph(given.folder), given, Path(temporary))
