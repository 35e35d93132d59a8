import re

import pytest

from shared.pulse import read_pulse
from tests.worlds import write_records

FIRE = "A fire destroyed the old theatre of Lausanne during the night, and nobody was hurt."
FLOOD = "The river flooded the lower streets of Basel, and the market had to be moved uphill."
SENTENCES = [
    f"The council met for the {number}th time and talked at length about the new bridge."
    for number in range(4, 30)
]


def ingest(world, *records, **source):
    world.configure(source, geoparsing=False, mapbot=False)
    if records:
        world.notes(*records)
    world.run()
    return pulses(world)


def pulses(world):
    return [read_pulse(post.text) for post in world.posts("news")]


def texts(world):
    return [pulse.text for pulse in pulses(world)]


def feed(world, *entries):
    items = "".join(
        f"<item><guid>{guid}</guid><description>{text}</description></item>" for guid, text in entries
    )
    (world.folder / "feed.xml").write_text(
        f'<rss version="2.0"><channel><title>Post</title>{items}</channel></rss>'
    )


def test_passages_are_a_thread_of_whole_sentences(world):
    found = ingest(world, {"text": " ".join(SENTENCES), "title": "The bridge"}, **{"as": "passages"})
    assert " ".join(pulse.text for pulse in found) == "The bridge\n" + " ".join(SENTENCES)
    assert all(pulse.text.endswith("bridge.") and len(pulse.text) <= 450 for pulse in found)
    assert all(len(pulse.text) >= 300 for pulse in found[:-1])
    assert len({pulse.key for pulse in found}) == len(found)
    posts = world.posts("news")
    assert [post.parent for post in posts] == [None, *(post.id for post in posts[:-1])]


@pytest.mark.parametrize(
    "heading", ["ALLEMAGNE.", "Foreign news\n\n", "LONDRES, 17 Août.", "Berlin, den 3. Mai 1900."]
)
@pytest.mark.parametrize("before", [3, 4, 5])
def test_a_heading_stays_with_what_follows(local, heading, before):
    text = f"{' '.join(SENTENCES[:before])}\n\n{heading} {' '.join(SENTENCES[before:12])}"
    [passage] = [pulse.text for pulse in ingest(local, text) if heading.strip() in pulse.text]
    assert SENTENCES[before] in passage


def test_an_abbreviation_ends_no_passage(local):
    sentence = "The guests were met by Mr. Smith, Dr. J. Brown and Mme. Favre near St. Gallen at noon."
    assert all(pulse.text.endswith("noon.") for pulse in ingest(local, " ".join([sentence] * 20)))


@pytest.mark.parametrize(
    "text",
    ["word " * 700, "東京" * 900, "@a " * 500, "👨‍👩‍👧" * 300],
    ids=["words", "cjk", "mentions", "emoji"],
)
def test_no_text_is_lost_for_want_of_sentences(world, text):
    found = ingest(world, text, **{"as": "passages"})
    assert "".join("".join(pulse.text for pulse in found).split()) == "".join(text.split())


def test_printed_lines_are_joined(local):
    [pulse] = ingest(
        local, "CANTON\nLe train de Lau¬\nsanne est parti pour\nAix-en-\nProvence sans re-\ntard."
    )
    assert pulse.text == "CANTON\nLe train de Lausanne est parti pour Aix-en-Provence sans retard."


def test_an_article_is_title_lead_and_the_sentence_of_its_main_place(world):
    naming = "The bridge will stand in Lausanne, not far from the station."
    text = " ".join([*SENTENCES[:5], "A firm from Paris drew it.", naming, "People in Lausanne are pleased."])
    record = {
        "title": "A new bridge",
        "text": text,
        "url": "https://example.org/bridge",
        "date": "1900-01-02",
    }
    ingest(world, record, **{"as": "articles"})
    [post] = world.posts("news")
    assert re.fullmatch(
        re.escape(f"A new bridge\n{SENTENCES[0]} […] {naming}\n— 2 January 1900\nhttps://example.org/bridge")
        + r"\n\n#d1900_01_02 #k[a-z2-7]{12}",
        post.text,
    )


def test_the_default_form_depends_on_the_platform(world):
    assert (len(ingest(world, " ".join(SENTENCES))) == 1) == bool(world.server)


@pytest.mark.parametrize(
    ("fields", "citation"),
    [
        (
            {"publication": "Gazette de Lausanne", "date": "1900-01-02", "page": 3, "lang": "fr"},
            "Gazette de Lausanne, 2 janvier 1900, p. 3",
        ),
        ({"date": "1883-08", "lang": "de"}, "notes.jsonl, August 1883"),
        ({"date": "1204", "lang": "it"}, "notes.jsonl, 1204"),
        ({}, "notes.jsonl"),
    ],
)
def test_every_pulse_cites_its_source(local, fields, citation):
    assert {pulse.citation for pulse in ingest(local, {"text": " ".join(SENTENCES), **fields})} == {citation}


def test_nothing_is_posted_twice_when_a_file_grows_or_moves(world):
    first = ingest(world, FIRE)
    assert ingest(world, FIRE, FLOOD)[0] == first[0]
    (world.folder / "notes.jsonl").rename(world.folder / "renamed.jsonl")
    assert [pulse.text for pulse in ingest(world, input="renamed.jsonl")] == [FIRE, FLOOD]


def test_records_without_ids_can_be_inserted_and_reordered(local):
    ingest(local, {"text": FIRE}, {"text": FLOOD})
    other = FIRE.replace("Lausanne", "Geneva")
    ingest(local, {"text": other}, {"text": FLOOD}, {"text": FIRE})
    assert texts(local) == [FIRE, FLOOD, other]


@pytest.mark.parametrize("fields", [{"id": 1}, {}, {"url": "https://example.org/1"}])
def test_a_mended_typo_edits_the_pulse(world, fields):
    [old] = ingest(world, {"text": FIRE.replace("theatre", "thaetre"), **fields})
    [new] = ingest(world, {"text": FIRE, **fields})
    assert (new.text, new.key) == (FIRE, old.key)


def test_a_typo_is_mended_in_a_file_that_has_moved(local):
    ingest(local, FIRE.replace("theatre", "thaetre"))
    (local.folder / "notes.jsonl").unlink()
    write_records(local.folder / "moved" / "notes.jsonl", FIRE)
    assert [pulse.text for pulse in ingest(local, input="moved")] == [FIRE]


def test_a_text_that_shrinks_loses_its_last_passage(local):
    ingest(local, " ".join(SENTENCES[:16]))
    before = len(texts(local))
    ingest(local, " ".join(SENTENCES[:15]))
    assert " ".join(texts(local)) == " ".join(SENTENCES[:15])
    assert len(texts(local)) == before - 1


def test_files_that_both_number_from_one_do_not_collide(local):
    notes = {
        "a/notes.jsonl": FIRE,
        "b/notes.jsonl": FIRE.replace("Lausanne", "Geneva"),
        "b/more.jsonl": FLOOD,
    }
    for name, text in notes.items():
        write_records(local.folder / "in" / name, text)
    found = ingest(local, input="in")
    assert sorted(pulse.text for pulse in found) == sorted(notes.values())
    assert len({pulse.key for pulse in found}) == 3


def test_an_export_that_is_overwritten_adds_to_the_old_one(local):
    ingest(local, FIRE)
    ingest(local, FLOOD)
    assert texts(local) == [FIRE, FLOOD]


def test_a_rewritten_feed_entry_is_edited_and_an_older_one_is_not_skipped(world):
    feed(world, ("b", FIRE))
    ingest(world, input="feed.xml")
    feed(world, ("b", FLOOD), ("a", SENTENCES[0]))
    assert [pulse.text for pulse in ingest(world, input="feed.xml")] == [FLOOD, SENTENCES[0]]


def test_a_bad_record_is_named_each_time_and_the_rest_is_posted(local):
    local.configure({"input": ["missing.csv", "notes.jsonl"]}, geoparsing=False, mapbot=False)
    path = local.notes(FIRE, FLOOD)
    path.write_text(path.read_text().replace("\n", "\n{broken\n", 1))
    for _ in range(2):
        messages = local.run(status=1)
        assert "missing.csv" in messages
        assert "notes.jsonl, line 2" in messages
        assert texts(local) == [FIRE, FLOOD]


def test_ingested_text_forges_nothing_and_notifies_nobody(replica):
    text = "Ask @alice about Bern.\n\n#geocoding\n#Fake #p1_0_2_0\n#d1500 #kaaaaaaaaaaa2"
    replica.configure({"as": "passages"})
    replica.notes({"text": text, "url": "https://example.org/?to=,@bob"})
    replica.run()
    [dot] = replica.dots()
    assert (dot["content"], dot["place"], dot["date"]) == (text, "Bern", None)
    assert replica.server.notified == []
