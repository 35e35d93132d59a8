"""The API gives what the command prints, and reports faults in Python's way."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from inspect import getdoc, isfunction
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

import pulsemap
from pulsemap.api.options import PlaceOptions
from pulsemap.shared.config.arguments import PlaceArguments
from tests.worlds import pulsemap as command
from tests.worlds import write_records

EXAMPLES = Path(__file__).parents[2] / "examples"
NEWS = (
    {"id": "a", "date": "1875-06-24", "text": "A flood in Toulouse killed 200 people on Wednesday."},
    {
        "id": "b",
        "date": "1875-06-25",
        "text": "The flood in Toulouse killed 200 people on Wednesday, police said.",
    },
    {"id": "c", "date": "1881-03-24", "text": "A fire broke out on Wednesday and injured two people."},
    {"id": "d", "date": "1881-03-25", "text": "The weather was fine all day, and we stayed in the garden."},
)


@pytest.fixture
def news(tmp_path):
    return write_records(tmp_path / "news.jsonl", *NEWS)


@pytest.fixture(autouse=True)
def _own_index(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "pulsemap.bots.query.search.index.indexed_inputs.index_folder", lambda: tmp_path / ".index"
    )


def printed(*arguments):
    return [json.loads(line) for line in command(*arguments).stdout.splitlines()]


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def names(places):
    return [place.name for place in places]


def test_every_public_name_exists_and_each_function_is_documented():
    functions = [value for name in pulsemap.__all__ if isfunction(value := getattr(pulsemap, name))]
    page = (EXAMPLES.parent / "docs" / "api.md").read_text("utf-8")
    assert len(functions) == 10
    assert [each for each in functions if not getdoc(each) or f"pulsemap.{each.__name__}(" not in page] == []
    assert PlaceOptions.__annotations__.keys() == PlaceArguments.model_fields.keys()


def test_read_gives_the_documents_that_the_command_prints():
    fields = ("id", "text", "lang", "date", "publication", "file", "record")
    found = [tuple(getattr(document, name) for name in fields) for document in pulsemap.read(EXAMPLES)]
    assert len(found) > 300
    assert found == [tuple(map(line.get, fields)) for line in printed("read", EXAMPLES)]


@pytest.mark.slow
def test_geoparse_gives_the_places_that_the_command_prints():
    lines = [
        line["places"] for line in printed("geoparse", EXAMPLES, "--focus", "Genève", "--within", "Europe")
    ]
    options = {"focus": "Genève", "within": "Europe"}
    assert sum(map(len, lines)) > 300
    assert as_json([each.places for each in pulsemap.geoparse_inputs(EXAMPLES, **options)]) == lines
    assert as_json([pulsemap.geoparse(each, **options) for each in pulsemap.read(EXAMPLES)]) == lines


def test_geoparse_takes_options_as_a_notebook_has_them():
    text = "The train to Paris was late."
    [texas] = pulsemap.geoparse(text, lang="English", focus=(-95.5, 33.6), date=date(1900, 1, 2))
    [france] = pulsemap.geoparse(text, date=1900)
    assert (texas.country, france.country, text[france.start : france.end]) == ("US", "FR", "Paris")
    assert names(pulsemap.geoparse("From Bern we went on to Milan.", within=["CH", "France"])) == ["Bern"]
    assert pulsemap.geoparse("") == []


@pytest.mark.slow
def test_geoparse_follows_an_edit_of_the_corrections_and_an_import(tmp_path):
    corrections, store, own = tmp_path / "corrections.yaml", tmp_path / "places.db", tmp_path / "own.csv"
    text, found = "We went from Geneva to Zorbwangen, Quaxwil and Vevey.", []
    for never, imported in ("Geneva", "Zorbwangen"), ("Vevey", "Zorbwangen"), ("Vevey", "Quaxwil"):
        corrections.write_text(f"never: [{never}]\n")
        own.write_text(f"name,lon,lat,kind\n{imported},6.5,46.5,town\n")
        command("gazetteer", "import", own, "--gazetteer", store)
        found.append(names(pulsemap.geoparse(text, corrections=corrections, gazetteer=store)))
    assert found == [["Zorbwangen", "Vevey"], ["Geneva", "Zorbwangen"], ["Geneva", "Quaxwil"]]


@pytest.mark.slow
def test_threads_may_geoparse_at_once():
    documents = list(pulsemap.read(EXAMPLES))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(pulsemap.geoparse, documents)) == list(map(pulsemap.geoparse, documents))


def test_events_are_those_that_the_command_prints(news):
    lines = enumerate(printed("events", news), 1)
    expected = [
        line | {"title": None, "url": None, "file": str(news), "record": record}
        for record, line in lines
        if line["kind"]
    ]
    assert as_json(list(pulsemap.events(news))) == expected
    merged = list(pulsemap.events(news, merge=True))
    assert as_json(merged) == printed("events", news, "--merge")
    assert [(each.kind, each.killed, each.sources) for each in merged] == [
        ("flood", 200, ["a", "b"]),
        ("fire", None, ["c"]),
    ]


def test_make_map_makes_what_the_command_makes(tmp_path, news):
    made = pulsemap.make_map(news, tmp_path / "api", form="events", focus=(1.4, 43.6), title="Floods")
    command("map", news, "--out", tmp_path / "command", "--as", "events", "--focus", "1.4,43.6")
    api, by_command = (
        json.loads((tmp_path / name / "geopulses.json").read_bytes()) for name in ("api", "command")
    )
    assert [each["properties"]["content"] for each in api["features"]] == [
        each["properties"]["content"] for each in by_command["features"]
    ]
    placed = pulsemap.to_pandas(made).dropna(subset="place")
    assert placed[["place", "killed"]].to_numpy().tolist() == [["Toulouse", 200]]
    assert "<title>Floods</title>" in made.page.read_text("utf-8")


def test_a_sample_is_the_commands_sample():
    chosen = pulsemap.sample(EXAMPLES, size=5, cluster="time-slice=5", seed=3, order="date")
    header, *rows = command(
        "sample", EXAMPLES, "-k", 5, "--cluster", "time-slice=5", "--seed", 3, "--order", "date"
    ).stdout.splitlines()
    listed = [dict(zip(header.split("\t"), row.split("\t"), strict=True)) for row in rows]
    assert len(chosen) == 5
    assert [(each.document.id, each.columns["Cluster"]) for each in chosen] == [
        (row["Id"], row["Cluster"]) for row in listed
    ]


@pytest.mark.parametrize("kind", ["keywords", "concordance", "sentences"])
def test_a_query_gives_the_commands_rows(news, kind):
    rows = pulsemap.query(kind, news, terms="floods", match="stem", dates=1875, only_lang="en", by="month")
    options = "--term floods --match stem --dates 1875 --only-lang en --by month --format json".split()
    assert rows
    assert rows == json.loads(command("query", kind, news, *options).stdout)


def test_each_result_becomes_a_table(news):
    assert pulsemap.to_pandas(pulsemap.read(news))["id"].tolist() == ["a", "b", "c", "d"]
    assert pulsemap.to_pandas(pulsemap.geoparse("We saw Geneva."))["name"].tolist() == ["Geneva"]
    places = pulsemap.to_pandas(pulsemap.geoparse_inputs(news))
    assert places[["id", "name"]].to_numpy().tolist() == [["a", "Toulouse"], ["b", "Toulouse"]]
    events = pulsemap.to_pandas(pulsemap.events(news))
    assert (str(events["killed"].dtype), events["killed"].sum(), events["place_name"].count()) == (
        "Int64",
        400,
        2,
    )
    assert len(pulsemap.to_pandas(pulsemap.sample(news, size=2, method="random"))["text"]) == 2
    assert pulsemap.to_pandas(pulsemap.query("keywords", news, terms="flood"))["occurrences"].tolist() == [
        2,
        0,
    ]
    assert pulsemap.to_pandas([]).empty


def test_the_table_of_a_text_without_places_is_empty_and_that_of_other_things_is_refused():
    assert pulsemap.to_pandas(pulsemap.geoparse("Nothing here.")).empty
    with pytest.raises(TypeError, match="results of a pulsemap function"):
        pulsemap.to_pandas([1, 2])


CALLS = {
    "read": lambda inputs, **options: list(pulsemap.read(inputs, **options)),
    "geoparse_inputs": lambda inputs, **options: list(pulsemap.geoparse_inputs(inputs, **options)),
    "events": lambda inputs, **options: list(pulsemap.events(inputs, **options)),
    "sample": lambda inputs, **options: pulsemap.sample(inputs, method="random", **options),
    "query": lambda inputs, **options: pulsemap.query("totals", inputs, **options),
    "make_map": lambda inputs, **options: pulsemap.make_map(inputs, "map", **options),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_an_unreadable_input_warns_and_nothing_readable_raises(call, news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # make_map refuses before it reads, so its error names the file. The others have warned by then.
    with warnings.catch_warnings(record=True) as warned, pytest.raises(pulsemap.PulsemapError) as error:
        call("nwes.csv")
    assert "nwes.csv" in str([error.value, *(each.message for each in warned)])
    with pytest.warns(pulsemap.InputWarning, match="nwes.csv"):
        assert call([news, Path("nwes.csv")])
    with pytest.warns(pulsemap.InputWarning, match="nwes.csv"), pytest.raises(pulsemap.PulsemapError):
        call("nwes.csv")  # though there is now a map, or an index


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lng": "fr"}, "lng: unknown key; did you mean lang?"),
        ({"date_order": "backwards"}, "date_order: 'backwards' is not a choice"),
        ({"input": "other.csv"}, "input: unknown key"),
        ({"columns": {"txt": "Inhalt"}}, "columns: "),
    ],
)
def test_a_wrong_option_is_named(call, options, message, news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(pulsemap.SetupError, match=message):
        call(news, **options)
    assert not Path("map").exists()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pulsemap.read([]), "no input"),
        (lambda: pulsemap.read([{"text": "Geneva"}]), "paths or URLs"),
        (lambda: pulsemap.read(pd.DataFrame({"text": ["Geneva"]})), "paths or URLs"),
        (lambda: pulsemap.read("a.csv", on_failure=[]), "on_failure"),
        (lambda: pulsemap.read("a.csv", jobs=0), "jobs"),
        (lambda: pulsemap.geoparse("Geneva", focus="Zorbwangen"), "Zorbwangen"),
        (lambda: pulsemap.geoparse("Geneva", focus=(46.2, 200)), "focus"),
        (lambda: pulsemap.geoparse("Geneva", date="01/02/1900"), "day or its month"),
        (lambda: pulsemap.events("a.csv", within="Zorbland"), "Zorbland"),
        (lambda: pulsemap.sample("a.csv", method="luck"), "method"),
        (lambda: pulsemap.query("a.csv", "keywords"), "kind"),
        (lambda: pulsemap.query("keywords", "a.csv", terms="flood*"), "pattern"),
    ],
)
def test_a_wrong_argument_is_named_before_anything_is_read(call, message):
    with pytest.raises(pulsemap.SetupError, match=message):
        call()


def test_on_failure_replaces_the_warning(news, recwarn):
    failures = []
    assert len(list(pulsemap.read([news, "missing.csv"], on_failure=failures.append))) == 4
    assert ([each.where for each in failures], list(recwarn)) == (["missing.csv"], [])


@pytest.mark.parametrize("call", [pulsemap.geoparse_inputs, pulsemap.events])
def test_what_was_read_is_given_before_on_failure_raises(news, call):
    def stop(failure):
        raise LookupError(failure.where)

    whole, given = list(call(news)), []
    news.write_text(news.read_text() + "{broken\n")
    with pytest.raises(LookupError, match="news"):
        given.extend(call(news, on_failure=stop))
    assert given == whole != []


def test_a_users_own_log_gets_no_secret(caplog):
    pulsemap.geoparse("Geneva")
    logging.getLogger("pulsemap.shared.web").info("cannot fetch %s", "https://anna:hunter2@example.org/feed")
    assert "example.org/feed" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.slow
def test_a_script_without_a_main_guard_runs_once_though_workers_are_spawned(tmp_path):
    (tmp_path / "db.py").write_text("raise SystemExit('the wrong db')")
    (tmp_path / "script.py").write_text(
        "import multiprocessing, threading, pulsemap\n"
        "from pulsemap.shared.runtime import parallel\n"
        "parallel._WORTH_STARTING['spawn'], parallel._BATCH_COST = 0, 1000\n"
        "import pulsemap.jobs.geoparse; pulsemap.jobs.geoparse._BATCH = 1000\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()  # as in a notebook\n"
        "print('started', flush=True)\n"
        f"found = pulsemap.geoparse_inputs({str(EXAMPLES / 'en.jsonl')!r}, jobs=2)\n"
        "print(max(len(multiprocessing.active_children()) for _ in found))\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "started\n1\n"


def test_a_table_with_empty_cells_can_be_geoparsed():
    table = pd.DataFrame(
        {
            "text": ["We saw Geneva.", None, "Nous étions à Lyon."],
            "year": [1855, 1856, None],
            "lang": ["en", "en", None],
        },
        index=["x", "y", "z"],
    )
    found = table.apply(
        lambda row: pulsemap.geoparse(row.text, lang=row.lang, date=row.year, focus=pd.NA), axis=1
    )
    assert pulsemap.to_pandas(found)[["row", "name"]].to_numpy().tolist() == [["x", "Geneva"], ["z", "Lyon"]]
    for day in pd.NaT, pd.Timestamp("1855-07-25"), "":
        assert names(pulsemap.geoparse("We saw Geneva.", date=day, focus=np.array([6.1, 46.2]))) == ["Geneva"]


def test_places_can_be_joined_to_documents_whose_ids_repeat(tmp_path):
    for folder, town in ("a", "Paris"), ("b", "Berlin"):
        write_records(tmp_path / folder / "x.jsonl", {"id": "1", "text": f"We went to {town}."})
    documents, places = (
        pulsemap.to_pandas(call(tmp_path)) for call in (pulsemap.read, pulsemap.geoparse_inputs)
    )
    joined = documents.merge(places, on=["file", "record"])[["text_x", "name"]].to_numpy().tolist()
    assert joined == [["We went to Paris.", "Paris"], ["We went to Berlin.", "Berlin"]]


@pytest.mark.parametrize("kind", ["keywords", "colocates", "concordance", "sentences"])
def test_each_kind_of_query_becomes_a_table(news, kind):
    rows = pulsemap.query(kind, news, terms=["flood", 200])
    assert rows
    assert pulsemap.to_pandas(rows).to_dict("records") == rows


def test_the_focus_serves_a_document_whose_own_is_unknown(tmp_path):
    file = write_records(
        tmp_path / "a.jsonl", {"text": "The train to Cambridge was late.", "focus": "Zorbwangen"}
    )
    with pytest.warns(pulsemap.InputWarning, match="Zorbwangen"):
        [place] = pulsemap.geoparse(next(pulsemap.read(file)), focus="Boston")
    assert place.country == "US"


def test_no_result_or_failure_shows_a_secret(site):
    text = f"<p>{NEWS[0]['text']} The river rose all night, and the bridges fell.</p>"
    site.serve(
        "/page?token=hunter2", f"<html><title>Flood</title><body><article>{text * 4}</article></body></html>"
    )
    inputs, failures = [f"{site.url}/{path}?token=hunter2" for path in ("page", "gone")], []
    for call in pulsemap.read, pulsemap.geoparse_inputs, pulsemap.events, pulsemap.sample:
        [result] = call(inputs, on_failure=failures.append)
        assert "hunter2" not in repr((result, failures))
    assert len(failures) == 4


@pytest.mark.slow
def test_an_interrupted_map_returns_at_once_and_can_be_made_again(tmp_path, news):
    os.mkfifo(pipe := tmp_path / "slow.jsonl")
    has_returned = threading.Event()

    def interrupt():
        with pipe.open("w"):  # the bot now waits for its input
            time.sleep(0.2)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            assert has_returned.wait(10)
            time.sleep(0.5)

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(interrupt)
        with pytest.raises(KeyboardInterrupt):
            pulsemap.make_map(pipe, tmp_path / "map")
        has_returned.set()
        assert len(pulsemap.to_pandas(pulsemap.make_map(news, tmp_path / "map"))) == 2
        writer.result()
