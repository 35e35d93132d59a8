import gzip
import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.read_warc import read_with_pulsemap, score

STORY = "Le bateau de Genève est arrivé à Évian avec deux heures de retard, à cause de la brume."


def page(head="", body=""):
    return f"""<!DOCTYPE html><html lang="fr"><head><title>Retard | Gazette</title>{head}
<meta property="og:site_name" content="Gazette"></head><body><nav><a href="/">Accueil</a></nav>
<article><h1>Retard</h1><p>{STORY}</p></article>{body}<footer>© 2019 Gazette</footer></body></html>"""


def response(path, body, status="200 OK", headers=None):
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=False)
    fields = {"Content-Type": "text/html"} | (headers or {})
    payload = body.encode() if isinstance(body, str) else body
    record = writer.create_warc_record(
        f"https://example.org/{path}",
        "response",
        payload=io.BytesIO(payload),
        length=len(payload),
        http_headers=StatusAndHeaders(status, list(fields.items()), protocol="HTTP/1.1"),
    )
    writer.write_record(record)
    return buffer.getvalue()


def test_a_page(read_file):
    (document,), failures = read_file(page('<link rel="canonical" href="https://example.org/2019/a">'))
    assert failures == []
    assert (document.title, document.text, document.publication) == ("Retard", STORY, "Gazette")
    assert (document.lang, document.date, document.url) == ("fr", None, "https://example.org/2019/a")


def test_a_page_without_its_optional_tags(read_file):
    (document,), _ = read_file(f"<!doctype html><title>Retard</title><article><p>{STORY}</article>")
    assert (document.title, document.text) == ("Retard", STORY)


@pytest.mark.parametrize(
    ("head", "body", "date"),
    [
        ('<meta property="article:published_time" content="1900-01-02T23:00:00-05:00">', "", "1900-01-02"),
        ('<script type="application/ld+json">{"@graph": [{"datePublished": "1900"}]}</script>', "", "1900"),
        ('<meta name="date" content="1970-01-01">', "", None),
        ("", '<time pubdate datetime="1900-01">x</time>', "1900-01"),
        ("", '<time pubdate datetime="1900-01">x</time><time pubdate datetime="1901-01">x</time>', None),
    ],
)
def test_only_a_stated_date_counts(read_file, head, body, date):
    assert read_file(page(head, body))[0][0].date == date


def test_endless_nesting_is_refused(read_file):
    assert read_file("<html>" + "<div>" * 50_000 + STORY) == ([], ["input: its HTML is nested too deeply"])


@pytest.mark.parametrize(
    "pack",
    [
        b"".join,
        lambda records: gzip.compress(b"".join(records)),
        lambda records: b"".join(map(gzip.compress, records)),
    ],
    ids=["plain", "gzipped whole", "gzipped by record"],
)
def test_a_warc_gives_only_its_pages(read_file, pack):
    plain = {"Content-Type": "text/plain"}
    records = [
        response("robots.txt", "User-agent: *", headers=plain),
        response("gone", page(), "404 Not Found"),
        response("style.css", "p {}", headers={"Content-Type": "text/css"}),
        response("a", page()),
        response("b", gzip.compress(page().encode()), headers={"Content-Encoding": "gzip"}),
        response("c", page().encode("cp1252"), headers={"Content-Type": "text/html; charset=ISO-8859-1"}),
        response("d", page(), headers={"Content-Type": "text/html; charset=ISO-8859-1"}),
        response("e", STORY, headers=plain),
    ]
    documents, failures = read_file(pack(records))
    assert failures == []
    assert [(d.permanent_id, d.text, d.record) for d in documents] == [
        (f"https://example.org/{path}", STORY, number) for number, path in enumerate("abcde", 4)
    ]


@pytest.mark.parametrize(
    ("charset", "text"), [("windows-1257", "Rīga un Liepāja."), ("euc-kr", "배가 도착했다.")]
)
def test_the_charset_that_a_page_declares(read_file, charset, text):
    html = f'<html><head><meta charset="{charset}"></head><body><p>{text}</p></body></html>'
    assert read_file(response("a", html.encode(charset)))[0][0].text == text


def test_damage_in_a_warc_is_named_and_passed(read_file):
    content = response("a", page()) + b"rubbish\r\n" + response("b", "<html></html>") + response("c", page())
    documents, failures = read_file(content + response("d", page())[:-50])
    assert [document.url for document in documents] == ["https://example.org/a", "https://example.org/c"]
    assert failures == [
        "input, record 1: followed by bytes that are no record: its length may be wrong",
        "input, record 2 (https://example.org/b): the page has no text",
        "input, record 4 (https://example.org/d): cut short: the rest of the file is missing",
    ]


def test_main_text_of_real_news(shared_data):
    truth = json.loads((shared_data / "html/article-benchmark/ground-truth.json").read_bytes())
    pages = list(read_with_pulsemap(shared_data / "warc/built/news-181.warc.gz"))
    f1, _, _ = score(pages, {item["url"]: item["articleBody"] for item in truth.values()})
    assert len(pages) == len(truth)
    assert f1 >= 0.95
