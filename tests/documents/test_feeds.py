import pytest

ITEM = """<item><guid>1</guid><title>Retard &amp; brume</title><link>/a</link>
<pubDate>Tue, 02 Jan 1900 23:30:00 -0500</pubDate>
<description><![CDATA[<p>Le bateau de <b>Genève</b>
est arrivé.</p><script>go()</script><p>Il repart.</p>]]></description></item>"""


def rss(items, site="https://example.org/", prologue=""):
    channel = f"<title>Gazette</title><link>{site}</link>{items}"
    return f'<?xml version="1.0"?>{prologue}<rss version="2.0"><channel>{channel}</channel></rss>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_rss(read_file, encoding):
    (document,), failures = read_file(rss(ITEM).encode(encoding))
    assert failures == []
    assert (document.title, document.text) == (
        "Retard & brume",
        "Le bateau de Genève est arrivé.\nIl repart.",
    )
    assert (document.id, document.url, document.publication) == ("1", "https://example.org/a", "Gazette")
    assert (document.date, document.lang) == ("1900-01-02", "fr")


def test_atom_with_only_a_title_and_a_month(read_file):
    entry = "<entry><id>urn:x:1</id><title>Fire in Sion</title><published>1883-08</published></entry>"
    (document,), failures = read_file(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    assert (document.text, document.date, document.permanent_id) == ("Fire in Sion", "1883-08", "urn:x:1")
    assert failures == []


def test_a_short_id_belongs_to_its_feed_wherever_that_is_saved(read_file):
    def identity(site, name):
        return read_file(rss(ITEM, site), name)[0][0].permanent_id

    assert identity("https://a.example/", "one") == identity("https://a.example/", "two")
    assert identity("https://a.example/", "one") != identity("https://b.example/", "one")


def test_an_empty_entry_is_named(read_file):
    documents, failures = read_file(rss("<item><guid>0</guid></item>" + ITEM))
    assert (len(documents), failures) == (1, ["input, entry 1: the entry has neither text nor title"])


def test_a_cut_feed_gives_its_whole_entries(read_file):
    documents, failures = read_file(rss(ITEM * 2)[:-70])
    assert (len(documents), failures) == (1, ["input: cut short after entry 1"])


def test_entities_are_not_expanded(read_file, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("EXPANDED")
    prologue = f'\n<!DOCTYPE rss [\n<!ENTITY a "EXPANDED">\n<!ENTITY b SYSTEM "{secret.as_uri()}">\n]>\n'
    (document,), _ = read_file(rss("<item><title>Sion &a; &b;</title></item>", prologue=prologue))
    assert document.text.startswith("Sion")
    assert "EXPANDED" not in document.text


@pytest.mark.parametrize(
    ("name", "count", "lang"),
    [("guardian.rss", 55, "en"), ("heise.atom", 15, "de"), ("encoding.rss", 40, "pt")],
)
def test_real_feeds(read_all, shared_data, name, count, lang):
    documents, failures = read_all(shared_data / "feeds" / name)
    assert (len({document.permanent_id for document in documents}), failures) == (count, [])
    assert all(
        document.date and document.lang == lang and "</" not in document.text for document in documents
    )
