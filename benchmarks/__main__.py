"""Run every benchmark, or the named ones: python -m benchmarks FOLDER [NAME...]

A name may be a pattern, as "crawl*". All take about 75 minutes. FOLDER keeps their inputs, and what each printed.
They need `npm ci`, PostGIS and the extras dev, geoparsepy and spark. Most need the samples of docs/data.md.
"""

import argparse
import os
import subprocess
import sys
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path

from benchmarks.samples import SAMPLES, required

_ROOT = Path(__file__).parent.parent


def calls(work: Path, scrapy: str | None) -> dict[str, list[object]]:
    """By name, each a module and its arguments."""
    ocr, graph, news = SAMPLES / "ocr", SAMPLES / "linkgraph", SAMPLES / "warc" / "built" / "news-181.warc.gz"
    issues = [ocr / name for name in ("bl-newspapers", "olive/GDL", "luxembourg", "rero")]
    return {
        "commands": ["commands", work],
        "crawl": ["crawl", graph, "--first-draw", 10],
        "crawl_events": ["crawl_events", SAMPLES / "events" / "gva" / "dev.jsonl.gz"],
        "crawl_subtopics": ["crawl_subtopics", graph],
        "crawl_speed": ["crawl_speed", graph, "--news", news, *(["--scrapy", scrapy] if scrapy else [])],
        "crawl_speed_million": ["crawl_speed", graph, "--million"],
        "curator": ["curator"],
        "curator_names": ["curator_names"],
        "curator_speed": ["curator_speed", 25_000, 100_000],
        "decisions": ["decisions", work],
        "events": ["events"],
        "exports": ["exports", work, 100_000, 1_000_000],
        "first_map": ["first_map"],
        "gazetteer": ["gazetteer"],
        "gazetteer_scale": ["gazetteer_scale"],
        "gazetteer_scale_postgres": ["gazetteer_scale", 5_000_000, "postgres"],
        "geoparsepy": ["geoparsepy_beside"],
        "geoparser": ["geoparser"],
        "map_answers": ["map_answers", work],
        "pipeline": ["pipeline", work, 100_000, 1_000_000],
        "query": ["query", ocr, work / "query"],
        "query_loose": ["query", ocr, work / "query-loose", "--loose", "--words", 3_000_000],
        "query_memory": ["query", ocr, work / "query", "--memory"],
        "query_spark": ["query", ocr, work / "query", "--spark", "local[2]"],
        "read_ocr": ["read_ocr", *issues, "--runs", 25],
        "read_ocr_scale": ["read_ocr", *issues, "--scale", 15],
        "read_ocr_finding": ["read_ocr_finding", *issues[:2], "--files", 100_000],
        "read_ocr_marks": [
            "read_ocr_marks",
            SAMPLES / "toponyms",
            SAMPLES / "events" / "gva" / "train.jsonl.gz",
        ],
        "read_records": ["read_records", *sorted(_ROOT.glob("examples/*.jsonl"))],
        "read_warc": [
            "read_warc",
            news,
            SAMPLES / "html" / "article-benchmark" / "ground-truth.json",
            "--copies",
            1,
        ],
        "review": ["review", work],
        "site_events": ["site_events", work, 100_000],
        "site_features": ["site_features", work, 100_000, 1_000_000],
        "site_scale": ["site_scale", work, 100_000, 1_000_000],
        "small_files": ["small_files", work],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=["*"])
    parser.add_argument(
        "--scrapy", metavar="PYTHON", help="a Python with Scrapy and warcio, the crawler's peer"
    )
    options = parser.parse_args()
    work = options.folder.resolve()
    work.mkdir(parents=True, exist_ok=True)
    known = calls(work, options.scrapy)
    chosen = {
        name: call for name, call in known.items() if any(fnmatch(name, each) for each in options.names)
    }
    if not chosen:
        parser.error(f"the names are {', '.join(known)}")
    for argument in chain(*chosen.values()):
        if isinstance(argument, Path) and argument.is_relative_to(SAMPLES):
            required(argument)
    # The benchmarks run in the checkout, where a relative path would mean another folder.
    os.environ["PULSEMAP_SAMPLES"] = str(SAMPLES)
    failed = []
    for name, (module, *arguments) in chosen.items():
        print(f"\n## {name}", flush=True)
        command = [sys.executable, "-u", "-m", f"benchmarks.{module}", *map(str, arguments)]
        with (
            subprocess.Popen(command, cwd=_ROOT, stdout=subprocess.PIPE, text=True) as run,
            (work / f"{name}.txt").open("w", encoding="utf-8") as kept,
        ):
            for line in run.stdout:
                print(line, end="", flush=True)
                kept.write(line)
        if run.returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


main()
