import gzip
import json
from argparse import Namespace
from hashlib import md5
from pathlib import Path

import pytest
from warcio import ArchiveIterator
from warcio.checker import Checker

from tests.curator.samples import archived, article, floods, rows_of
from tests.servers.archive import record
from tests.worlds import pulsemap, write_records


def records_in(path):
    """Of a WARC that warcio's checker has passed."""
    assert Checker(Namespace(inputs=[str(path)], verbose=False)).process_all() == 0
    with Path(path).open("rb") as file:
        return [
            (each, each.content_stream().read())
            for each in ArchiveIterator(file)
            if each.rec_type != "warcinfo"
        ]


def addresses_in(path):
    return [each.rec_headers["WARC-Target-URI"] for each, _ in records_in(path)]


def test_every_memento_is_written_raw_under_its_own_address_and_time(archive):
    page, url = article(floods((1,))[0], body='<img src="/a.png">'), "https://example.org/page"
    for stamp, body, status in (("20160101", page, 200), ("20160202", page, 200), ("20160303", "Gone", 410)):
        last = archive.capture(url, stamp, body, status)
    pulsemap("synthesize", "warcs", archive.timemap_url(url), "--out", "out")
    written = records_in("out/mementos.warc.gz")
    assert [
        (each.rec_headers["WARC-Date"][:10], each.http_headers.get_statuscode(), body)
        for each, body in written
    ] == [
        ("2016-01-01", "200", page.encode()),
        ("2016-02-02", "200", page.encode()),
        ("2016-03-03", "410", b"Gone"),
    ]
    assert addresses_in("out/mementos.warc.gz") == [url] * 3
    assert written[2][0].rec_headers["WARC-Source-URI"] == last
    assert "Memento-Datetime" not in dict(written[0][0].http_headers.headers)
    assert json.loads(pulsemap("read", "out/mementos.warc.gz").stdout)["captured"].startswith("2016-01-01")


def test_embedded_resources_come_from_the_archive_and_not_from_their_site(archive, site):
    head, body = (
        '<link rel="stylesheet" href="/s.css">',
        '<img srcset="/a.png 2x"><img src="/lost.png"><a href="/b">',
    )
    archive.capture(f"{site.url}/page", "20160101", article(floods((1,))[0], head, body))
    archive.capture(
        f"{site.url}/s.css", "20160101", "p { background: url('paper.png') }", content_type="text/css"
    )
    for name in ("a.png", "paper.png"):
        archive.capture(f"{site.url}/{name}", "20160105", b"\x89PNG", content_type="image/png")
    Path("list.tsv").write_text(f"URI-T\n{archive.timemap_url(f'{site.url}/page')}")
    pulsemap("synthesize", "warcs", "list.tsv", "--embedded", "--out", "out.warc", status=1)
    assert addresses_in("out.warc") == [
        f"{site.url}/{name}" for name in ("page", "s.css", "a.png", "paper.png")
    ]
    assert [row["URI-M"][-9:] for row in rows_of(Path("pulsemap-errors.tsv").read_text())] == ["/lost.png"]
    assert not site.requests


def test_a_sample_of_a_warc_takes_its_captures_and_resources_from_there():
    first, second = (article(each, body=f'<img src="/{n}.png">') for n, each in enumerate(floods((1, 1))))
    packed = record(
        "b", gzip.compress(second.encode()), headers={"Content-Encoding": "gzip", "Server": "theirs"}
    )
    images = [record(f"{n}.png", b"\x89PNG", headers={"Content-Type": "image/png"}) for n in range(2)]
    Path("in.warc").write_bytes(b"".join([record("a", first), packed, *images]))
    pulsemap("sample", "in.warc", "--filter", "containing=Lausanne", "--out", "sample.tsv")
    pulsemap("synthesize", "warcs", "sample.tsv", "--embedded", "--offline", "--out", "out.warc.gz")
    assert addresses_in("out.warc.gz") == ["https://example.org/b", "https://example.org/1.png"]
    assert "is an input" in pulsemap("synthesize", "warcs", "sample.tsv", "--out", "in.warc", status=2).stderr
    assert len(addresses_in("in.warc")) == 4
    page, body = records_in("out.warc.gz")[0]
    assert body == second.encode()
    assert (page.http_headers["Server"], page.http_headers["Content-Encoding"]) == ("theirs", None)


def test_a_record_is_no_response_and_a_failure_spoils_no_earlier_file(news):
    pulsemap("synthesize", "warcs", news, "--out", "out.warc")
    assert {each.rec_type for each, _ in records_in("out.warc")} == {"conversion"}
    pulsemap("synthesize", "warcs", "absent.txt", "--out", "out.warc", status=1)
    assert len(records_in("out.warc")) == 45


def test_files_are_named_as_hypercane_names_them(archive):
    records = floods((2,))
    urls = archived(archive, records)
    Path("list.txt").write_text("\n".join(urls))
    names = [f"{md5(url.encode()).hexdigest()}.dat" for url in urls]
    for kind, content in (("files", article(records[1])), ("bpfree-files", f"{records[1]['text']}\n")):
        pulsemap("synthesize", kind, "list.txt", "--out", kind)
        assert Path(kind, "metadata.tsv").read_text() == f"{urls[0]}\t{names[0]}\n{urls[1]}\t{names[1]}\n"
        assert Path(kind, names[1]).read_text() == content


def test_captures_of_one_address_get_a_file_each():
    Path("in.warc").write_bytes(b"".join(record("a", article(each)) for each in floods((2,))))
    pulsemap("synthesize", "files", "in.warc", "--out", "out")
    assert len(list(Path("out").glob("*.dat"))) == 2


def test_a_raintale_story_from_the_reports(news):
    pulsemap("sample", news, "-k", 3, "--out", "sample.tsv")
    for kind in ("metadata", "terms"):
        pulsemap("report", kind, news, "--out", kind)
    Path("entities").write_text("Entity;Corpus TF-IDF\nBern;1,5\nBasel;2,5\n\n")
    Path("notes.json").write_text('{"by": "the library"}')
    reports = ["--collection_metadata", "metadata", "--termdata", "terms", "--entitydata", "entities"]
    command = ["synthesize", "raintale-story", "sample.tsv", "--term-count", 1]
    story = json.loads(pulsemap(*command, *reports, "--extradata", "notes.json").stdout)
    assert story["title"] == "floods"
    rows = rows_of(Path("sample.tsv").read_text())
    assert story["elements"] == [{"type": "link", "value": row["URI-R"]} for row in rows]
    term = rows_of(Path("terms").read_text())[0]
    assert story["metadata"]["terms"] == {term["Term"]: int(term["Frequency in Corpus"])}
    assert list(story["metadata"]["entities"].items()) == [("Basel", 2.5), ("Bern", 1.5)]
    assert story["extra"] == {"notes": {"by": "the library"}}
    assert "lacks the columns Term" in pulsemap(*command, "--termdata", "entities", status=2).stderr


def test_a_raintale_story_shows_no_path(tmp_path):
    path = write_records(
        tmp_path / "notes.jsonl", {"text": "The ferry left Geneva.", "date": "1900", "lang": "en"}
    )
    printed = pulsemap("synthesize", "raintale-story", path).stdout
    assert json.loads(printed)["elements"] == [
        {"type": "text", "value": "The ferry left Geneva. — notes.jsonl, 1900"}
    ]
    assert str(tmp_path) not in printed


@pytest.mark.parametrize(
    ("count", "weight"), [("2,466", "1,097.5"), ("2.466", "1.097,5"), ("2\xa0466", "1’097.5")]
)
def test_reports_are_read_with_thousands_and_a_total(count, weight):
    path = write_records(Path("notes.jsonl"), {"text": "Ash falls.", "lang": "en"})
    Path("terms.tsv").write_text(f"Term\tFrequency in Corpus\nash\t{count}\nsea\t903\nTotal\t3369\n", "utf-8")
    Path("names.tsv").write_text(f"Entity\tCorpus TF-IDF\nJava\t{weight}\nBali\t1,125\n", "utf-8")
    reports = ("--termdata", "terms.tsv", "--entitydata", "names.tsv")
    story = json.loads(pulsemap("synthesize", "raintale-story", path, *reports).stdout)
    assert story["metadata"] == {
        "terms": {"ash": 2466, "sea": 903},
        "entities": {"Java": 1097.5, "Bali": 1.125},
    }
