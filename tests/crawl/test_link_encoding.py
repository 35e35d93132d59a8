"""A link's query is sent in its page's encoding. Each expected address is also what Chromium asks for."""

from urllib.parse import unquote_to_bytes

import pytest

from tests.crawl.webs import pages_asked, prose

LINK = '<a href="{}">More</a>'
LATIN = "; charset=iso-8859-1"
# The end of the Content-Type, the page's real encoding, some of its markup, and what is asked for.
CASES = [
    (LATIN, "cp1252", LINK.format("/a?name=käuze€"), "/a?name=k%E4uze%80"),
    (LATIN, "cp1252", LINK.format(" /bä?q=ä\nö#ü "), "/b%C3%A4?q=%E4%F6"),
    (LATIN, "ascii", LINK.format("/c?q=&auml;&Omega;&amp;r=1"), "/c?q=%E4%26%23937%3B&r=1"),
    (LATIN, "cp1252", LINK.format("/d?q=%C3%A4&amp;r=ä"), "/d?q=%C3%A4&r=%E4"),
    (LATIN, "cp1252", LINK.format("/e?q=100%&amp;r=ä"), "/e?q=100%25&r=%E4"),
    (LATIN, "cp1252", '<iframe src="/f?q=ä"></iframe>', "/f?q=%E4"),
    (LATIN, "cp1252", '<base href="/g">' + LINK.format("?q=ä"), "/g?q=%E4"),
    (LATIN, "utf-8", LINK.format("/h?q=ä"), "/h?q=%C3%A4"),
    ("", "ascii", LINK.format("/i?q=&auml;"), "/i?q=%E4"),
    ("", "cp1251", '<meta charset="windows-1251">' + LINK.format("/j?q=сова"), "/j?q=%F1%EE%E2%E0"),
    ("; charset=Shift_JIS", "cp932", LINK.format("/k?q=フクロウ"), "/k?q=%83t%83N%83%8D%83E"),
    ("; charset=utf-8", "ascii", LINK.format("/l?q=&auml;"), "/l?q=%C3%A4"),
    ("; charset=utf-16", "utf-16", LINK.format("/m?q=ä"), "/m?q=%C3%A4"),
]


@pytest.fixture
def seeds(site):
    return [
        site.serve(
            f"/seed{number}",
            f"<html>{markup}<p>{prose('owl', markup)}</p></html>".encode(encoding),
            Content_Type=f"text/html{charset}",
        )
        for number, (charset, encoding, markup, _) in enumerate(CASES)
    ]


def links_asked(site):
    return sorted(path for path in pages_asked(site) if not path.startswith(("/seed", "/favicon")))


def test_queries_are_encoded_as_their_pages_are(site, crawl, seeds):
    crawl(*seeds)
    assert links_asked(site) == [case[-1] for case in CASES]


def test_chromium_asks_for_the_same(site, page, seeds):
    """But for a stray %, which it leaves as it is and which servers read alike."""
    for seed in seeds:
        page.goto(seed)
        page.evaluate("Promise.all([...document.links].map(link => fetch(link.href)))")
    assert list(map(unquote_to_bytes, links_asked(site))) == [unquote_to_bytes(case[-1]) for case in CASES]
