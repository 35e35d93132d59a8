"""How evenly a crawl serves two subtopics, on Wikispeedia.

    python -m benchmarks.crawl_subtopics LINKGRAPH_FOLDER [--draw 0]

The held-out topics are paired in a ring. Each has five random seeds, and the crawl fetches 100 more pages.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from statistics import mean

from threadpoolctl import threadpool_limits

from benchmarks.crawl_offline import OfflineWeb
from tests.servers.link_graph import LinkGraph

PAGES = 100


def found_of_each(web: OfflineWeb, topics: tuple[str, ...], draw: int) -> list[int]:
    seeds = {seed: topic for topic in topics for seed in web.graph.seeds(topic, draw)}
    visits = web.crawl(list(seeds), len(seeds) + PAGES, subtopics=seeds)
    names = {web.graph.name_at(visit.url) for visit in visits if not visit.role}
    return [len(names & web.graph.topics[topic]) for topic in topics]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", type=int, default=0)
    arguments = parser.parse_args()
    web = OfflineWeb(LinkGraph(arguments.folder))
    _, topics = web.graph.halves()
    counts = []
    for pair in pairwise([*topics, topics[0]]):
        counts.append(found_of_each(web, pair, arguments.draw))
        print("{:>4}{:>4}  {}, {}".format(*counts[-1], *pair), flush=True)
    print(
        f"Of {PAGES} pages, {mean(map(max, counts)):.1f} had one label and {mean(map(min, counts)):.1f} the other."
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
