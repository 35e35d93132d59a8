"""What `pulsemap events` makes of single documents."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.json import decode, encode

from pulsemap.db import open_geoparser
from pulsemap.shared.events import Extractor, Report
from tests.worlds import pulsemap, write_records

CASES = tomllib.loads(Path(__file__).with_name("reports.toml").read_text("utf-8"))
RECORDS = [
    {
        "id": str(number),
        "title": case.get("title"),
        "text": case["text"],
        "date": case.get("date", "2023-03-15"),
    }
    for number, case in enumerate(CASES["article"] + CASES["no_event"])
]


def events(*arguments, **options):
    return [json.loads(line) for line in pulsemap("events", *arguments, **options).stdout.splitlines()]


def name_of(case):
    return case.get("title", case["text"])[:30]


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    return events(write_records(tmp_path_factory.mktemp("events") / "news.jsonl", *RECORDS))


@pytest.fixture(scope="module")
def extractor():
    return Extractor(open_geoparser(None))


@pytest.mark.parametrize("case", CASES["article"], ids=name_of)
def test_an_article_gives_its_facts(case, lines):
    line = lines[CASES["article"].index(case)]
    facts = line | (line["perpetrator"] or {}) | {"place": line["place"] and line["place"]["name"]}
    assert {name: "-" if facts.get(name) is None else facts[name] for name in case["gives"]} == case["gives"]


@pytest.mark.parametrize("case", CASES["no_event"], ids=name_of)
def test_the_words_of_an_event_are_not_an_event(case, lines):
    line = lines[len(CASES["article"]) + CASES["no_event"].index(case)]
    assert line.keys() == lines[0].keys()
    assert {name for name, value in line.items() if value} == {"id"}


def test_each_value_has_the_words_that_it_rests_on(lines):
    for record, line in zip(RECORDS, lines, strict=True):
        facts = {
            name
            for name in ("kind", "date", "time", "place", "killed", "injured", "magnitude", "outcome")
            if line[name] is not None
        }
        facts |= {f"perpetrator.{name}" for name, value in (line["perpetrator"] or {}).items() if value}
        facts |= {f"weapons.{weapon}" for weapon in line["weapons"]}
        assert facts == line["evidence"].keys() - {"accidental"}
        for words in line["evidence"].values():
            assert record[words["part"]][words["start"] : words["end"]] == words["text"]
    assert lines[0]["evidence"]["injured"]["text"] == "wounded two others"


def test_without_a_date_of_publication_a_weekday_is_no_date(extractor):
    text = "Two people were killed in a shooting in Tulsa on Monday, police said."
    assert extractor.extract(text).date is None
    assert extractor.extract("Posted: March 15, 2023 9:00 AM EST\n\n" + text).date == "2023-03-13"
    assert extractor.extract(text.replace("Monday", "April 16, 2007")).date == "2007-04-16"


def test_a_day_in_late_december_is_last_years(extractor):
    text = "Two people were killed in a fire in Tulsa on Dec. 30, police said."
    assert extractor.extract(text, date="2024-01-02").date == "2023-12-30"


def test_a_town_that_the_gazetteer_lacks_has_a_name_and_no_point(extractor):
    place = extractor.extract("Two people were killed in a shooting in Quorrow, Texas, police said.").place
    assert (place.name, place.lon, place.gazetteer_id) == ("Quorrow", None, None)


@pytest.mark.parametrize(
    ("text", "name", "lon"),
    [
        ("Four people were shot at a party in Toledo on Sunday, police said.", "Toledo", -84),
        ("Two died in a shooting in Durham on Sunday, in the 300 block of Elm Street.", "Durham", -79),
        ("Two people died in a shooting in Springfield on Sunday, police said.", "Springfield", None),
        ("Two died in a shooting in Winnipeg on Sunday, in the 300 block of Elm Street.", "Winnipeg", -97),
        ("CHICAGO — Two people died in a shooting in the Austin neighborhood on Sunday.", "Chicago", -88),
        ("Two died in a shooting in East Flatbush, Brooklyn, on Sunday, police said.", "Brooklyn", -74),
    ],
)
def test_a_town_is_placed_as_far_as_the_evidence_goes(extractor, text, name, lon):
    place = extractor.extract(text).place
    assert (place.name, place.lon and round(place.lon)) == (name, lon)


def test_a_capitalised_word_in_a_headline_is_no_town(extractor):
    text = "Two people were wounded in a shooting on Sunday, police said."
    assert extractor.extract(text, title="Two Shot, Man Found in Possession of Rifle").place is None


def test_the_focus_settles_a_name(tmp_path):
    path = write_records(
        tmp_path / "a.jsonl", "Two people were killed in a house fire in Paris on Monday, police said."
    )
    assert events(path)[0]["place"]["country"] == "FR"
    assert events(path, "--focus", "Paris, Texas")[0]["place"]["country"] == "US"


def test_several_processes_give_the_same_lines(tmp_path, lines, monkeypatch):
    monkeypatch.setattr("pulsemap.shared.runtime.parallel._WORTH_STARTING", {"fork": 0, "spawn": 0})
    monkeypatch.setattr("pulsemap.shared.runtime.parallel._BATCH_COST", 1000)
    monkeypatch.setattr("pulsemap.jobs.geoparse._BATCH", 1000)
    assert events(write_records(tmp_path / "a.jsonl", *RECORDS), "--jobs", 2) == lines


WORDS = sorted({word for record in RECORDS for word in record["text"].split()})
ODD = [
    "\x00",
    "\n\n",
    "  ",
    "31/02/2023",
    "0",
    "99:99",
    "9" * 30,
    "İ",
    "²",
    "٣",
    "e\u0301",
    "-",
    "8th victim",
    "Feb. 30",
]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    case=st.sampled_from(RECORDS),
    changes=st.lists(
        st.tuples(st.integers(0, 60), st.sampled_from(WORDS) | st.sampled_from(ODD)), max_size=12
    ),
    date=st.sampled_from([None, "1000-01-01", "2024", "2024-02", "2024-02-29"]),
)
def test_a_garbled_article_gives_a_sound_report_or_none(extractor, case, changes, date):
    words = case["text"].split()
    for position, word in changes:
        words.insert(position, word)
    parts = {"title": case["title"], "text": " ".join(words)}
    if report := extractor.extract(parts["text"], title=parts["title"], date=date):
        assert decode(encode(report), type=Report) == report
        for cited in report.evidence.values():
            assert parts[cited.part][cited.start : cited.end] == cited.text != ""


def test_a_protest_has_each_town_that_its_report_lists(tmp_path):
    text = "Thousands protested in Lyon, Marseille and Toulouse on Monday, police said. Paris was calm."
    [line] = events(
        write_records(tmp_path / "news.jsonl", {"title": "Protests in three cities", "text": text})
    )
    assert [place["name"] for place in (line["place"], *line["other_places"])] == [
        "Lyon",
        "Marseille",
        "Toulouse",
    ]
