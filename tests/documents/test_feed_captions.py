import json
from html import escape

import pytest

TEXT = "The bridge in Bath is shut."
CAPTION = "A similar bridge in Prague, photographed from the river bank."
RSS = '<rss xmlns:m="http://search.yahoo.com/mrss/"><channel><item>{}</item></channel></rss>'
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="http://search.yahoo.com/mrss/"><entry>{}</entry></feed>'
WORDS = f'<m:title>Prague</m:title><m:description type="plain">{CAPTION}</m:description>'
PICTURE = f'<m:content url="https://example.org/a.jpg" medium="image">{WORDS}</m:content>'
FILM = f'<m:group><m:content type="application/x-shockwave-flash"/>{WORDS}</m:group>'
FIGURE = f'<figure><img src="a.jpg"><figcaption>{CAPTION}</figcaption></figure>'


def json_feed(**item):
    return json.dumps({"version": "https://jsonfeed.org/version/1", "items": [{"id": "1", **item}]})


@pytest.mark.parametrize(
    "feed",
    [
        RSS.format(f"<description>{TEXT}</description>{PICTURE}"),
        RSS.format(f"{PICTURE}<description>{TEXT}</description>"),
        RSS.format(f"{PICTURE}<title>{TEXT}</title>"),
        RSS.format(f"<description>{TEXT}</description><m:description/>{FILM}"),
        RSS.format(f"<description><![CDATA[<p class='wp-caption-text'>{CAPTION}</p>{TEXT}]]></description>"),
        RSS.format(f"<description><![CDATA[<p hidden>{CAPTION}</p><!-- Prague -->{TEXT}]]></description>"),
        ATOM.format(f"{PICTURE}<summary>{TEXT}</summary>"),
        ATOM.format(f'<summary>{TEXT}</summary><content type="html">{escape(FIGURE)}</content>'),
        json_feed(content_html=FIGURE, summary=TEXT),
        json_feed(content_html=FIGURE, title=TEXT),
    ],
)
def test_a_caption_never_replaces_the_text(read_file, feed):
    (entry,), failures = read_file(feed, lang="en")
    assert (entry.title, entry.text, failures) == (None, TEXT, [])


@pytest.mark.parametrize(
    "feed", [RSS.format(PICTURE), json_feed(content_html=FIGURE), ATOM.format(f"<title>A film</title>{FILM}")]
)
def test_a_bare_picture_and_a_film_have_their_description(read_file, feed):
    (entry,), failures = read_file(feed, lang="en")
    assert (entry.text, failures) == (CAPTION, [])
