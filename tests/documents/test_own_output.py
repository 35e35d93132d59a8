"""What pulsemap writes is never read as input, and what lies beside it is."""

import gzip
import json
import shutil

import pytest

from tests.documents.ocr_files import write, zipped
from tests.servers.archive import page, record
from tests.worlds import pulsemap, read_features

NOTES = {
    "note.txt": "A fire broke out in Lausanne.",
    "site/dig.txt": "They dug at Avenches.",
    "status/query.txt": "The lake rose at Geneva.",
    "ledgers/1883.csv": "text\nWheat was bought in Zurich.\n",
}
TEXTS = sorted(note.removeprefix("text\n").strip() for note in NOTES.values())
REPORTS = ["metadata", "terms", "entities", "images", "topics", "links", "html"]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A user's files, with a data folder, a site and every report written among them."""
    folder = tmp_path_factory.mktemp("mixed")
    write(folder, NOTES)
    pulsemap("map", folder, "--out", folder, "--lang", "en")
    for report in REPORTS:
        pulsemap("report", report, folder, "--lang", "en", "--out", folder / f"{report}.out")
    pulsemap("synthesize", "raintale-story", folder, "--title", "Notes", "--out", folder / "story.json")
    (folder / "removals").mkdir(exist_ok=True)
    return folder


def texts_in(*inputs):
    lines = pulsemap("read", *inputs, "--lang", "en").stdout.splitlines()
    return sorted(json.loads(line)["text"] for line in lines)


def test_a_map_beside_an_earlier_one_has_only_the_users_files(mixed, tmp_path):
    copy = shutil.copytree(mixed, tmp_path / "copy")
    for out in (tmp_path / "apart", copy):
        pulsemap("map", copy, "--out", out, "--lang", "en")
        assert sorted({feature["properties"]["content"] for feature in read_features(out)}) == TEXTS


@pytest.mark.parametrize("pattern", ["*", "**/*.*"])
def test_a_shells_star_reaches_nothing_of_ours(mixed, pattern):
    assert texts_in(*sorted(mixed.glob(pattern))) == TEXTS


def test_a_copy_and_a_zip_are_known_too(mixed, tmp_path):
    shutil.copytree(mixed, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    (tmp_path / "copy/site").rename(tmp_path / "copy/www")
    (tmp_path / "copy/geopulses.json").rename(tmp_path / "copy/backup.json")
    for path in [*tmp_path.glob("copy/www/**/*.js"), tmp_path / "copy/www/index.html"]:
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert texts_in(tmp_path / "copy") == TEXTS
    assert texts_in(shutil.make_archive(tmp_path / "packed", "zip", mixed)) == TEXTS


def test_only_what_is_asked_for_by_name_is_mentioned(mixed):
    assert pulsemap("read", mixed).stderr == ""
    for name in ("platform.db", "site/index.html"):
        result = pulsemap("read", mixed / name)
        assert (result.stdout, result.stderr) == ("", f"Passed over {mixed / name}: pulsemap wrote it.\n")


def test_a_crawls_archives_are_read_but_not_a_captured_report(mixed, tmp_path):
    warc = record("a", page(story="Sion, le 3 mai.")) + record("report", (mixed / "html.out").read_bytes())
    write(tmp_path, {"crawls/a/links.tsv": "source\ttarget\nhttps://example.org/\thttps://example.org/a\n"})
    (tmp_path / "crawls/a/a-1.warc.gz").write_bytes(gzip.compress(warc))
    assert texts_in(tmp_path, "--all-pages") == ["Sion, le 3 mai."]


def test_lists_of_ours_are_read_only_by_name(tmp_path, site):
    url = site.serve("/a", page(story="Sion, le 3 mai."))
    lists = {
        "pulsemap-errors.tsv": f"URI-M\tReason\n{url}\t404\n",
        "passages/0123abcd.jsonl": '{"text": "Bex"}',
    }
    write(tmp_path, lists)
    (tmp_path / "all.zip").write_bytes(zipped(lists))
    assert (texts_in(tmp_path), site.requests) == ([], [])
    assert texts_in(tmp_path / "passages/0123abcd.jsonl") == ["Bex"]


def test_the_cache_is_no_input(tmp_path, monkeypatch, read_all):
    monkeypatch.setenv("PULSEMAP_CACHE", str(tmp_path / "cache"))
    write(tmp_path, {"cache/web/a.val": "A fetched page.", "note.txt": "Sion"})
    assert [document.text for document in read_all(tmp_path, lang="fr")[0]] == ["Sion"]
