"""Wikispeedia's pages and links as a web site on loopback. Its topic labels are not served."""

import gzip
import json
import random
from collections import defaultdict
from html import escape
from urllib.parse import unquote

from tests.servers.archive import Site

LEVELS = 3


class LinkGraph:
    def __init__(self, folder):
        self.pages = {}
        self.topics = defaultdict(set)
        for path in sorted(folder.glob("*.jsonl.gz")):
            with gzip.open(path) as file:
                self.pages |= {page["id"]: page for page in map(json.loads, file)}
        for name, page in self.pages.items():
            for label in page["categories"]:
                self.topics[".".join(label.split(".")[:LEVELS])].add(name)
        self._names = {unquote(name): name for name in self.pages}

    def topics_of(self, fewest, most):
        return sorted(topic for topic, names in self.topics.items() if fewest <= len(names) <= most)

    def halves(self):
        """The topics of 70 to 250 pages: those that the weights are fitted on, and those that are held out."""
        topics = self.topics_of(70, 250)
        return topics[::2], topics[1::2]

    def seeds(self, topic, draw, count=5):
        return random.Random(f"{topic} {draw}").sample(sorted(self.topics[topic]), count)

    def name_at(self, url):
        return self._names.get(unquote(url.partition("/wiki/")[2]))

    def html(self, name, *, inline=False):
        """Links have titles as anchors. They follow the text in a list, or with `inline` stand where it names them."""
        page = self.pages[name]
        text, listed, spans = escape(page["text"]), [], []
        for target in page["links"]:
            title = escape(self.pages[target]["title"])
            start = text.lower().find(f" {title.lower()}") + 1 if inline else 0
            end = start + len(title)
            link = f'<a href="/wiki/{target}">{title}</a>'
            if (
                start
                and not text[end : end + 1].isalpha()
                and all(end <= a or start >= b for a, b, _ in spans)
            ):
                spans.append((start, end, link))
            else:
                listed.append(f"<li>{link}</li>")
        for start, end, link in sorted(spans, reverse=True):
            text = text[:start] + link + text[end:]
        paragraphs = text.replace("\n\n", "</p><p>")
        head = (
            f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{escape(page["title"])}</title></head>'
        )
        return f"{head}<body><p>{paragraphs}</p><ul>{''.join(listed)}</ul></body></html>"

    def harvest_rate(self, topic, urls, seeds=5):
        """Of the pages after the seeds, against as many as the topic had left."""
        wanted = self.topics[topic]
        return len({self.name_at(url) for url in urls[seeds:]} & wanted) / (len(wanted) - seeds)


class GraphSite(Site):
    def __init__(self, graph):
        super().__init__()
        self.graph = graph

    def address(self, name):
        return f"{self.url}/wiki/{name}"

    def answer(self, handler):
        if name := self.graph.name_at(handler.path):
            return 200, {"Content-Type": "text/html; charset=utf-8"}, self.graph.html(name)
        return super().answer(handler)
