import io
import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook

HEADER = ["id", "text", "date"]


def make_workbook(date_format=None, **sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if date_format:
            sheet["C2"].number_format = date_format
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_as_people_lay_it_out(read_file):
    rows = [
        ["Notes on the lake, by title and date"],
        [],
        [None, " ID ", "Text", "DATE", "Page", "Remarks"],
        [None, 7, "Storm at Vevey._x000D_\nBoats lost.", datetime(1921, 3, 4, 15, 30), 3.0],  # noqa: DTZ001
        [],
        [None, " ID ", "Text", "DATE", "Page", "Remarks"],
        [None, 8, "Fire at Bulle.", "2 avril 1805"],
        [None, 9, "Flood at Sion.", 1860],
    ]
    documents, failures = read_file(make_workbook(notes=rows))
    assert [(d.id, d.text, d.date, d.page) for d in documents] == [
        ("7", "Storm at Vevey.\nBoats lost.", "1921-03-04", "3"),
        ("8", "Fire at Bulle.", "1805-04-02", None),
        ("9", "Flood at Sion.", "1860", None),
    ]
    assert not failures


@pytest.mark.parametrize(
    ("shown", "expected"), [("dd/mm/yyyy", "1921-03-01"), ("[$-de-DE]mmm-yy", "1921-03"), ("yyyy", "1921")]
)
def test_a_date_keeps_the_precision_that_its_cell_shows(read_file, shown, expected):
    [document], _ = read_file(make_workbook(shown, notes=[HEADER, [1, "Sion.", date(1921, 3, 1)]]))
    assert document.date == expected


def test_every_table_is_read_and_other_sheets_are_told(read_file, caplog):
    content = make_workbook(
        about=[["Made in 2020"]], a=[HEADER, [1, "Sion."]], empty=[], b=[["text"], ["Bulle."]]
    )
    documents, failures = read_file(content)
    assert ([document.text for document in documents], failures) == (["Sion.", "Bulle."], [])
    assert "sheet 'about' was left out" in caplog.text
    assert "empty" not in caplog.text


def test_a_bad_row_is_named_and_the_rest_is_read(read_file):
    documents, failures = read_file(make_workbook(notes=[HEADER, [1, None, 1900], [2, "Sion."]]))
    assert ([d.id for d in documents], failures) == (
        ["2"],
        ["input, sheet 'notes', row 2: the text is empty"],
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (make_workbook(notes=[["id", "body"], [1, "Sion."]]), "no column is named 'text' in 'id, body'"),
        (make_workbook(notes=[HEADER, [1, "Sion."]])[:-200], "cut short or damaged"),
        (make_workbook(notes=[]), "holds no documents"),
    ],
    ids=["no text", "cut", "empty"],
)
def test_an_unreadable_workbook_is_named_with_the_cause(read_file, content, cause):
    documents, [failure] = read_file(content)
    assert not documents
    assert cause in failure


def test_a_zip_of_workbooks_is_not_taken_for_one(read_file):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for town in ("Bulle", "Sion"):
            archive.writestr(f"{town}.xlsx", make_workbook(notes=[["text"], [town]]))
    documents, failures = read_file(file.getvalue())
    assert ([document.text for document in documents], failures) == (["Bulle", "Sion"], [])
