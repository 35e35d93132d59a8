from tests.documents.ocr_files import newspaper, write
from tests.worlds import pulsemap, read_features


def test_issues_that_arrive_one_by_one_give_the_map_of_a_fresh_run(tmp_path):
    def mapped(out):
        pulsemap("map", tmp_path / "archive", "--out", tmp_path / out, "--as", "passages", "--lang", "en")
        return sorted(feature["properties"]["date"] for feature in read_features(tmp_path / out))

    for day in range(1, 6):
        issue = newspaper("Subscriptions are taken at the office in Geneva.", date=f"1880-05-0{day}")
        write(tmp_path / "archive" / str(day), issue)
        dates = mapped("daily")
    assert dates == mapped("fresh") == ["1880-05-01", "1880-05-02", "1880-05-03"]
