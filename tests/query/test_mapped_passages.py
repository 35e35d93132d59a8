from tests.worlds import pulsemap, read_features, write_records


def test_a_mapped_passage_keeps_its_chapter_and_its_own_point(tmp_path):
    book = tmp_path / "in/book.txt"
    write_records(
        tmp_path / "in/sites.jsonl", {"text": "A fire in Rome.", "lat": 46.2, "lon": 7.4, "place": "The mill"}
    )
    book.write_text("Travels\n\nCHAPTER I\n\nIt rained in Lyon.\n\nCHAPTER II\n\nWe saw a fire in Geneva.\n")
    pulsemap("query", "sentences", book.parent, "--term", "fire", "--lang", "en", "--map", tmp_path / "map")
    features = {each["properties"]["place"]: each for each in read_features(tmp_path / "map")}
    assert features.keys() == {"Geneva", "The mill"}
    assert features["The mill"]["geometry"]["coordinates"] == [7.4, 46.2]
    assert "Travels, CHAPTER II" in str(features["Geneva"])
