import json
import subprocess

from tests.worlds import COMMAND, pulsemap, write_records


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
