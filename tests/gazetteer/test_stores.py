import hashlib
import json
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pulsemap.db import open_geoparser
from pulsemap.db.default.writer import write_gazetteer
from pulsemap.db.imports.importer import Importer
from pulsemap.db.store.base import INDEX_VERSION
from pulsemap.db.store.open_store import open_store
from pulsemap.db.store.postgres import PostgresStore
from pulsemap.shared.config import load_config
from pulsemap.shared.geoparser import ParseRequest
from tests.servers.postgres import PASSWORD
from tests.servers.starting import free_port
from tests.worlds import pulsemap, read_features, write_records

TEXT = "Er zog von Zorbwangen nach Genf."


def revision(store):
    return open_geoparser(str(store.address)).revision


@pytest.mark.slow
def test_an_import_can_be_repeated_replaced_and_removed(either_store, hamlets):
    plain = open_geoparser().revision
    either_store.add(hamlets, "--attribution", "The parish")
    first = revision(either_store)
    either_store.add(hamlets, "--attribution", "The parish")
    assert plain != first == revision(either_store)
    assert "2 places (place 2)" in either_store.info()
    assert either_store.info().endswith("iso-codes, The parish\n")

    hamlets.write_text("name,lon,lat\nZorbwangen,7.7,46.9\n")
    either_store.add(hamlets)
    assert either_store.find(TEXT)["Zorbwangen"]["lon"] == 7.7
    assert revision(either_store) != first

    assert "It has: hamlets" in either_store.run("gazetteer", "remove", "hamlet", status=2).stderr
    either_store.run("gazetteer", "remove", "hamlets")
    assert list(either_store.find(TEXT)) == ["Genf"]
    assert revision(either_store) == plain


@pytest.mark.slow
def test_one_bad_file_stops_all(either_store, hamlets, write):
    either_store.add(hamlets)
    before = either_store.info()
    good, bad = write("good.csv", "name,lon,lat\nAlbix,7,46"), write("bad.csv", "name,lon,lat\nAlbix,7,460")
    assert "Nothing was imported" in either_store.add(good, bad, status=1)
    assert either_store.info() == before


def test_an_interrupted_import_leaves_the_old_places(either_store, hamlets, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    either_store.add(hamlets)
    hamlets.write_text("name,lon,lat\nZorbwangen,7.7,46.9\n")
    monkeypatch.setattr("pulsemap.db.imports.index.pack", interrupt)
    either_store.add(hamlets, status=130)
    assert either_store.find(TEXT)["Zorbwangen"]["lon"] == 7.61


def test_imports_at_the_same_time_both_arrive_while_a_reader_reads(either_store, hamlets, write):
    either_store.add(hamlets)
    reader = open_geoparser(str(either_store.address))
    files = [write(f"list{n}.csv", f"name,lon,lat\nAlbix,7.{n},46.8") for n in range(3)]

    def add(file):
        Importer(open_store(str(either_store.address)), None, None, None, None).from_files([file])

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, files))
    assert either_store.info().count("(CSV") == 4
    assert reader.parse(TEXT, lang="de")[0].name == "Zorbwangen"


@pytest.mark.slow
def test_map_redoes_what_an_import_affects_and_carries_its_credit(either_store, hamlets, tmp_path, write):
    notes = write_records(tmp_path / "notes.jsonl", TEXT)

    def mapped():
        either_store.run("map", notes, "--out", tmp_path / "map", "--lang", "de")
        header = json.loads((tmp_path / "map/geopulses.json").read_bytes())["pulsemap"]
        names = {feature["properties"]["place"] for feature in read_features(tmp_path / "map")}
        return names, "The parish" in header["attribution"]

    either_store.add(write("other.csv", "name,lon,lat\nAlbix,7,46"))
    assert mapped() == ({"Genf"}, False)
    either_store.add(hamlets, "--attribution", "The parish")
    assert mapped() == ({"Genf", "Zorbwangen"}, True)
    either_store.run("gazetteer", "remove", "hamlets")
    assert mapped() == ({"Genf"}, False)


def test_a_named_store_must_exist(either_store, tmp_path):
    notes = write_records(tmp_path / "notes.jsonl", TEXT)
    for command in (
        ("geoparse", notes),
        ("map", notes, "--out", tmp_path / "map"),
        ("gazetteer", "info"),
        ("gazetteer", "remove", "hamlets"),
    ):
        assert "there is no gazetteer in" in either_store.run(*command, status=2).stderr
    assert list(tmp_path.iterdir()) == [notes]


@pytest.mark.parametrize(
    ("value", "is_a_path"),
    [("sslmode=require host=db password=x", False), ("old/port=1.db", True)],
)
def test_the_config_tells_a_connection_string_from_a_path(value, is_a_path, write, tmp_path):
    config = load_config(write("config.yaml", f"gazetteer: {value}\nbots: {{mapapp: {{}}}}"))
    assert config.gazetteer == (str(tmp_path / value) if is_a_path else value)


def test_the_default_store_is_not_in_the_cache(hamlets, tmp_path, monkeypatch):
    monkeypatch.setattr("pulsemap.db.store.open_store.user_data_path", lambda name: tmp_path / "data" / name)
    pulsemap("gazetteer", "import", hamlets)
    assert (tmp_path / "data/pulsemap/places.db").exists()
    assert open_geoparser().locate("Zorbwangen") == (7.61, 46.81)


def test_imports_outlast_other_default_places(places, hamlets, tmp_path, monkeypatch):
    places.add(hamlets)
    monkeypatch.setenv("PULSEMAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        "pulsemap.db.default.build.build", lambda path: write_gazetteer(path, [], list, "next", "")
    )
    geoparser = open_geoparser(str(places.address))
    assert (geoparser.locate("Zorbwangen"), geoparser.locate("Genf")) == ((7.61, 46.81), None)


def test_an_upgrade_indexes_anew_without_the_files_and_a_downgrade_is_refused(
    either_store, hamlets, monkeypatch
):
    either_store.add(hamlets)
    hamlets.unlink()
    before = revision(either_store)
    with monkeypatch.context() as upgraded:
        for module in "store.base", "imports.index", "imports.changes":
            upgraded.setattr(f"pulsemap.db.{module}.INDEX_VERSION", INDEX_VERSION + 1)
        for module in "layers", "imports.index":
            upgraded.setattr(f"pulsemap.db.{module}.LANDMARK_PREFIX", "filed otherwise")
        assert "Zorbwangen" in either_store.find(TEXT)
        assert revision(either_store) != before
    assert "Upgrade pulsemap" in either_store.run("gazetteer", "info", status=2).stderr


def test_a_change_to_the_listings_raises_the_index_version(places, write):
    rows = "St-Zörb-sur-Aar,7.61,46.81,town\nQuaxstraße,7.6,46.8,street\n"
    places.add(write("mine.csv", f"name,lon,lat,kind\n{rows}"))
    with closing(sqlite3.connect(places.address)) as database:
        listings = database.execute("SELECT * FROM pulsemap_listings ORDER BY number").fetchall()
        listings += database.execute("SELECT filter FROM pulsemap_sources").fetchall()
    assert (INDEX_VERSION, hashlib.sha256(repr(listings).encode()).hexdigest()[:12]) == (5, "bcd3530bb079")


def test_a_file_that_is_not_a_store_is_left_alone(places, hamlets):
    with closing(sqlite3.connect(places.address)) as database:
        database.execute("CREATE TABLE notes (text)")
    for content in places.address.read_bytes(), b"my notes\n" * 100:
        places.address.write_bytes(content)
        assert "not a pulsemap gazetteer" in places.add(hamlets, status=2)
        assert places.address.read_bytes() == content


def test_another_file_replaces_a_source_only_if_asked_to(places, hamlets, write):
    places.add(hamlets)
    other = write("hamlets.2020.csv", "name,lon,lat\nZorbwangen,7.7,46.9\n")
    assert "To replace it add --name 'hamlets'" in places.add(other, status=2)
    places.add(other, "--name", "hamlets")
    assert places.find(TEXT)["Zorbwangen"]["lon"] == 7.7


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("postgresql://me:s3cret@127.0.0.1:{port}/places", "127.0.0.1:{port}/places"),
        ("host=127.0.0.1 port={port} password=s3cret", "refused"),
        ("postgresql://me:x@s3cret@127.0.0.1:{port}/places", "cannot be read"),
        ("postgresql://me:s3cret/x@127.0.0.1:{port}/places", "cannot be read"),
        ("postgresql://me:s3cret%zz@127.0.0.1:{port}/places", "cannot be read"),
        ("postgresql:/me:s3cret@127.0.0.1:{port}/places", "cannot be read"),
        ("me:s3cret@127.0.0.1:{port}/places", "cannot be read"),
        ("Host=127.0.0.1;Port={port};Password=s3cret", "cannot be read"),
        ("postgre://me:s3cret@127.0.0.1:{port}/places", "cannot be read"),
    ],
)
def test_a_database_that_is_down_or_mistyped_is_named_without_its_password(address, message, hamlets):
    port = free_port()
    result = pulsemap("gazetteer", "import", hamlets, "--gazetteer", address.format(port=port), status=None)
    assert result.exit_code
    assert message.format(port=port) in result.stderr
    assert "s3cret" not in result.output


def test_a_database_given_as_a_file_is_not_shown(places, hamlets):
    message = places.add(hamlets, "postgresql://me:s3cret@127.0.0.1/places", status=2)
    assert "Put --gazetteer before it" in message
    assert "s3cret" not in message


def test_doctor_checks_the_store(in_postgres, hamlets, write):
    in_postgres.add(hamlets, "--attribution", "The parish")
    bots = "bots: {geoparsing: {follow: [{account: notes, focus: Zorbwangen}]}}"
    config = write("config.yaml", f"gazetteer: {in_postgres.address}\n{bots}")
    output = pulsemap("doctor", "--config", config, status=None).output
    assert "The parish" in output
    assert PASSWORD not in output + in_postgres.info()


def test_a_reader_outlives_its_connection(in_postgres, hamlets, postgres):
    in_postgres.add(hamlets)
    reader = open_geoparser(in_postgres.address)
    postgres.run(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'pulsemap'"
    )
    assert reader.locate("Zorbwangen") == (7.61, 46.81)


def test_postgres_is_asked_once_for_a_text_or_a_batch(in_postgres, write, monkeypatch):
    names = [f"Zorb{letter}wangen" for letter in "aeilmo"]
    in_postgres.add(write("mine.csv", "name,lon,lat\n" + "".join(f"{name},7.6,46.8\n" for name in names)))
    geoparser, read_listings = open_geoparser(in_postgres.address), PostgresStore.read_listings
    queries = []
    monkeypatch.setattr(
        PostgresStore, "read_listings", lambda *query: queries.append(query) or read_listings(*query)
    )
    first, *batch = (f"er zog nach {a}, dann nach {b}." for a, b in zip(names[::2], names[1::2], strict=True))
    batch[-1] = batch[-1].lower()
    found = geoparser.parse(first, lang="de")
    assert len(queries) == 1
    readings = geoparser.read_all([ParseRequest(text, "de") for text in batch])
    found += [each for reading in readings for each in reading.mentions]
    assert ([each.name for each in found], len(queries)) == (names, 2)


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.delitem(sys.modules, "pulsemap.db.store.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg2", None)
    assert (
        "pip install '.[postgres]'"
        in pulsemap("gazetteer", "info", "--gazetteer", "dbname=x", status=2).stderr
    )


def test_a_maps_folder_keeps_the_database_but_not_its_password(in_postgres, hamlets, tmp_path):
    in_postgres.add(hamlets)
    notes = tmp_path / "notes.txt"
    notes.write_text("Gestern brannte in Zorbwangen eine Scheune.")
    in_postgres.run("map", notes, "--lang", "de", "--focus", "Bern", "--out", tmp_path / "map")
    assert PASSWORD in in_postgres.address
    assert PASSWORD not in (tmp_path / "map" / ".config.yaml").read_text()
    review = pulsemap("places", "--config", tmp_path / "map", env={"PGPASSWORD": PASSWORD})
    assert "Zorbwangen" in review.stdout
