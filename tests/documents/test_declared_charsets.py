import pytest

from tests.servers.archive import page, record


@pytest.mark.parametrize(
    ("declared", "actual", "story"),
    [
        ("iso-8859-9", "cp1254", "İstanbul’da yağmur yağdı…"),
        ("tis-620", "cp874", "ฝนตกที่กรุงเทพ…"),
        ("euc-kr", "cp949", "서울에 똠방각하가 왔다."),
        ("shift_jis", "cp932", "東京の髙島屋で火事があった。"),
    ],
)
def test_a_charset_is_read_as_browsers_read_it(read_file, declared, actual, story):
    body = page(f'<meta charset="{declared}">', story=story).replace("©", "").encode(actual)
    (document,), _ = read_file(record("a", body, headers={"Content-Type": f"text/html; charset={declared}"}))
    assert document.text == story
