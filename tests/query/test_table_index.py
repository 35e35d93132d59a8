from tests.query.asking import count


def test_other_columns_are_not_answered_from_the_old_index(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,other\nash,ash ash\n")
    assert [count(path, "ash", "--column", f"text={heading}") for heading in ("text", "other")] == [1, 2]
