"""IngestBot on web archives and on sources that it has to fetch."""

from tests.servers.archive import STORY, page, record
from tests.worlds import pulsemap, read_features

REVISED = STORY.replace("deux", "trois")
ANOTHER = "Le train de Berne est resté bloqué toute la nuit par la neige près de Fribourg."


def versions(world):
    return [(post.text.split("\n")[1], post.edited) for post in world.posts("news")]


def test_captures_of_one_address_never_edit_each_other(local):
    crawl = local.folder / "crawl"
    crawl.mkdir()
    local.configure({"input": "crawl"})
    (crawl / "1.warc").write_bytes(record("a", page()))
    local.run("ingest")
    later = record("a", page(story=ANOTHER), date="2016-03-01T00:00:00Z")
    (crawl / "2.warc").write_bytes(later + record("a", page(), date="2016-04-01T00:00:00Z"))
    for _ in range(2):
        local.run("ingest")
        (crawl / "1.warc").touch()
    assert versions(local) == [(STORY, None), (ANOTHER, None)]


def test_a_changed_filter_reads_the_file_again(local):
    later = record("b", page(story=REVISED), date="2017-01-01T00:00:00Z")
    (local.folder / "a.warc").write_bytes(record("a", page()) + later)
    local.configure({"input": "a.warc", "captured": 2017})
    local.run("ingest")
    assert versions(local) == [(REVISED, None)]
    local.configure({"input": "a.warc", "captured": "2016-2017"})
    local.run("ingest")
    assert versions(local) == [(REVISED, None), (STORY, None)]


def test_an_unchanged_archive_on_the_web_is_neither_downloaded_nor_read_again(local, site):
    crawl = record("a", page()) + record("gone", "", "404 Not Found")
    local.configure({"input": site.serve("/a.warc", crawl, ETag="1")})
    assert ["Left out" in local.run("ingest") for _ in range(2)] == [True, False]
    assert [request.status for request in site.requests] == [200, 304]
    site.serve("/a.warc", crawl + record("b", page(story=REVISED)), ETag="2")
    local.run("ingest")
    assert versions(local) == [(STORY, None), (REVISED, None)]


def test_a_memento_that_failed_is_tried_in_the_next_round(local, archive):
    archive.capture("http://example.org/a", "20160101", page())
    archive.capture("http://example.org/a", "20160201", page(story=ANOTHER))
    archive.serve(busy := "/web/20160201000000id_/http://example.org/a", "", 503)
    local.configure({"input": archive.timemap_url("http://example.org/a")})
    local.run("ingest", status=1)
    del archive.answers[busy]
    local.run("ingest")
    assert versions(local) == [(STORY, None), (ANOTHER, None)]


def test_a_feeds_articles_are_fetched_in_the_first_round_only(local, site):
    entry = f"<item><title>Retard</title><link>{site.serve('/a', page())}</link></item>"
    feed = site.serve("/feed", f"<rss><channel>{entry}</channel></rss>", ETag="1")
    local.configure({"input": feed, "full_text": "yes", "delay": "0s"})
    for _ in range(3):
        local.run("ingest")
    assert [(request.path, request.status) for request in site.requests] == [
        ("/feed", 200),
        ("/a", 200),
        ("/feed", 304),
        ("/feed", 304),
    ]
    assert versions(local) == [(STORY, None)]


def test_map_keeps_the_options_in_its_config(archive, tmp_path):
    archive.capture("http://example.org/a", "20160101", page())
    archive.capture("http://example.org/a", "20170101", page(story="Il neige à Lausanne depuis hier soir."))
    (timemap := tmp_path / "a.link").write_text(archive.timemap("http://example.org/a"))
    options = ["--captured", "2017..", "--urls", "example.org", "--allow", archive.host, "--delay", 0]
    pulsemap("map", timemap, "--out", tmp_path / "map", "--cache", tmp_path / "cache", *options)
    pulsemap("run", "--once", "--config", tmp_path / "map")
    assert [feature["properties"]["place"] for feature in read_features(tmp_path / "map")] == ["Lausanne"]
