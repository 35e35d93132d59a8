import csv
import json
import subprocess

import pytest

from tests.worlds import COMMAND, pulsemap, read_features, write_records


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_read_prints_a_line_for_each_document_and_names_what_it_cannot_read(tmp_path):
    path = tmp_path / "notes.csv"
    path.write_text("ID;Text;Date;Page\n7;Il neige à Genève depuis hier soir.;2 janvier 1900;3\n8;;;\n")
    result = pulsemap("read", path, status=1)
    assert lines(result) == [
        {
            "id": "7",
            "title": None,
            "text": "Il neige à Genève depuis hier soir.",
            "lang": "fr",
            "date": "1900-01-02",
            "url": None,
            "page": "3",
            "file": str(path),
            "record": 1,
        }
    ]
    assert "line 3" in result.stderr


def test_geoparse_counts_code_points_and_lets_a_record_have_its_own_focus(tmp_path):
    text = "😀 A fire broke out in Paris last night."
    path = write_records(tmp_path / "notes.jsonl", text, {"id": "own", "text": text, "focus": "Lyon"})
    common, own = lines(pulsemap("geoparse", path, "--focus", "-95.6,33.7", "--lang", "en"))
    [texan], [french] = common["places"], own["places"]
    assert text[texan["start"] : texan["end"]] == texan["text"] == texan["name"] == "Paris"
    assert (common["id"], round(texan["lon"]), own["id"], round(french["lon"])) == ("1", -96, "own", 2)
    assert {"lat", "scale", "score", "gazetteer_id"} < set(texan)


def test_a_closed_pipe_ends_quietly(tmp_path):
    path = write_records(tmp_path / "notes.jsonl", *["Some text. " * 50] * 2000)
    with subprocess.Popen(
        [COMMAND, "read", path, "--lang", "en"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert json.loads(process.stdout.readline())["id"] == "1"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_geoparse_gives_the_same_on_two_cores_as_on_one(tmp_path):
    texts = [
        f"Floods in {town} and in Sion. " + "It rained. " * 2000 for town in ("Rome", "Oslo", "Lyon") * 30
    ]
    path = write_records(tmp_path / "notes.jsonl", *texts)
    (tmp_path / "fixes.yaml").write_text("never: Lyon")
    call = (
        "geoparse",
        path,
        "--lang",
        "en",
        "--corrections",
        tmp_path / "fixes.yaml",
        "--within",
        "IT,FR,CH",
    )
    one, two = (lines(pulsemap(*call, "--jobs", jobs)) for jobs in (1, 2))
    assert one == two
    assert [line["id"] for line in two] == [str(number) for number in range(1, 91)]
    assert {place["name"] for line in two[-3:] for place in line["places"]} == {"Rome", "Sion"}


def test_geoparse_explains_itself(tmp_path):
    path = write_records(tmp_path / "notes.jsonl", "She lives in Paris, Texas.")
    [line] = lines(pulsemap("geoparse", path, "--lang", "en", "--explain"))
    paris = line["explanations"][0]
    assert (paris["outcome"], paris["why"]) == ("kept", "the text gives the area that it lies in")
    assert paris["candidates"][0]["gazetteer_id"] == line["places"][0]["gazetteer_id"]


def review(*arguments):
    rows = csv.DictReader(pulsemap("places", *arguments).stdout.splitlines(), dialect="excel-tab")
    return [(row["count"], row["spelling"], row["place"], row["country"], row["example"]) for row in rows]


def test_places_reviews_files_and_a_map_and_a_correction_changes_the_map(tmp_path):
    path = write_records(
        tmp_path / "notes.jsonl", "Il pleut à Vienne.", "Il neige à Vienne.", "Il va à Laufanne."
    )
    fixes, out = tmp_path / "fixes.yaml", tmp_path / "out"
    fixes.write_text("")
    call = (
        "map",
        path,
        "--out",
        out,
        "--lang",
        "fr",
        "--corrections",
        fixes,
        "--within",
        "2000 km around Berne",
    )
    pulsemap(*call)
    assert review("--config", out) == review(path, "--lang", "fr")
    assert review("--config", out, "--account", "@archive") == [
        ("2", "Vienne", "Vienne", "AT", "Il pleut à [Vienne]."),
        ("1", "Laufanne", "Lausanne", "CH", "Il va à [Laufanne]."),
    ]
    fixes.write_text("never: Laufanne\nalways: {Vienne: 'Vienne, FR'}")
    pulsemap(*call)
    assert [round(dot["geometry"]["coordinates"][0]) for dot in read_features(out)] == [5, 5]
    assert "It follows archive" in pulsemap("places", "--config", out, "--account", "x", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["places", "--focus", "Sion"], "--focus needs an INPUT"),
        (["places", "-", "--account", "news"], "give no INPUT"),
        (["geoparse", "-", "--within", "Atlantis"], "'Atlantis' is not a country"),
        (["geoparse", "-", "--corrections", "absent.yaml"], "absent.yaml: No such file"),
    ],
)
def test_a_wrong_call_is_named(arguments, message):
    assert message in pulsemap(*arguments, status=2).stderr
