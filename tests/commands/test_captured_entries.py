"""A page of many entries in a web archive."""

import io
import json
from hashlib import sha256

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.worlds import pulsemap, read_features

URL = "https://example.org/diary/may"


def capture(path, moment, days):
    def entry(day):
        words = " ".join(sha256(f"{day} {word}".encode()).hexdigest()[:5] for word in range(20))
        return f"<article><h2>{day} May 1700</h2><p>We stayed in Paris, and said {words}.</p></article>"

    html = f'<html lang="en"><title>May</title><body>{"".join(map(entry, range(1, days + 1)))}</body></html>'
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        body, facts = io.BytesIO(html.encode()), {"WARC-Date": moment}
        writer.write_record(
            writer.create_warc_record(
                URL, "response", body, len(html), http_headers=headers, warc_headers_dict=facts
            )
        )
    return path


def test_each_entry_is_mapped_once_however_often_its_page_is_captured(tmp_path):
    first = capture(tmp_path / "1.warc", "2020-01-01T00:00:00Z", 30)
    second = capture(tmp_path / "2.warc", "2020-02-01T00:00:00Z", 31)
    read = pulsemap("read", first, second).stdout.splitlines()
    assert [json.loads(line)["id"] for line in read] == [f"{URL}#1700-05-{day:02}" for day in range(1, 32)]
    for archive in (first, second):
        pulsemap("map", archive, "--out", tmp_path / "out", "--as", "passages")
    assert len({feature["properties"]["post"] for feature in read_features(tmp_path / "out")}) == 31


def test_a_curators_list_names_the_capture_and_leads_to_all_its_text(tmp_path):
    listed = pulsemap("sample", capture(tmp_path / "1.warc", "2020-01-01T00:00:00Z", 5)).stdout
    (tmp_path / "list.tsv").write_text(listed)
    assert listed.count(URL) == 1
    assert json.loads(pulsemap("read", tmp_path / "list.tsv").stdout)["text"].count("Paris") == 5
