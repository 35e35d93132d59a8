"""An archive of any size, made from the Gazette de Lausanne, The Statesman and the British Library's books.

Each copy of the papers has a year of its own. Plain copies would have the vocabulary of one, which flatters an
index, so one word in 25 is misread in a new way each time.
"""

import random
import re
import shutil
import string
import zipfile
from pathlib import Path

_WORDS_IN_A_COPY = 107_000
_WORDS_IN_THE_BOOKS = 58_000
_MISREAD = 0.04
_WORD = re.compile(rb'(?: CONTENT="|<W [^>]*>)[A-Za-z]{2}[a-z]')


def make_archive(samples: Path, folder: Path, words: int) -> Path:
    archive = folder / f"archive-{words}"
    if not archive.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        gazette = _files_under(samples / "olive/GDL/1900/01/02")
        statesman = _files_under(samples / "bl-newspapers/0002647/1824/0217")
        books = _books(samples)
        chance = random.Random(1)
        for number in range(-(-words // _WORDS_IN_A_COPY)):
            year = b"%d" % (1800 + number)
            copy = draft / year.decode()
            for name, text in gazette.items():
                _write(copy / "gazette" / name, _dated(text.misread(chance), b"1900", year))
            for name, text in statesman.items():
                content = text.misread(chance)
                _write(copy / "statesman" / name, content.replace(b">1824-02-17<", b">%s-02-17<" % year))
            with zipfile.ZipFile(copy / "books.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
                for name, text in books.items():
                    packed.writestr(name, text.misread(chance))
        draft.rename(archive)
    return archive


def make_loose_pages(samples: Path, folder: Path, words: int) -> Path:
    """The books' pages as files of their own, which gives a later query the most to check."""
    archive = folder / f"loose-{words}"
    if not archive.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        pages = [text for name, text in _books(samples).items() if name.startswith("ALTO/") and text.content]
        chance = random.Random(1)
        for number in range(-(-words // _WORDS_IN_THE_BOOKS)):
            for page, text in enumerate(pages):
                _write(draft / f"{1800 + number}-01-02" / f"{page:04}.xml", text.misread(chance))
        draft.rename(archive)
    return archive


class _Text:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self._third_letters = [word.end() - 1 for word in _WORD.finditer(content)]

    def misread(self, chance: random.Random) -> bytes:
        content = bytearray(self.content)
        for offset in chance.sample(self._third_letters, round(_MISREAD * len(self._third_letters))):
            content[offset - 1 : offset + 1] = "".join(chance.choices(string.ascii_lowercase, k=2)).encode()
        return bytes(content)


def _books(samples: Path) -> dict[str, _Text]:
    with zipfile.ZipFile(next(samples.glob("bl-books/*.zip"))) as packed:
        return {name: _Text(packed.read(name)) for name in packed.namelist() if name.endswith(".xml")}


def _files_under(folder: Path) -> dict[Path, _Text]:
    return {path.relative_to(folder): _Text(path.read_bytes()) for path in folder.rglob("*.xml")}


def _dated(content: bytes, old: bytes, new: bytes) -> bytes:
    return content.replace(b"/%s/" % old, b"/%s/" % new).replace(b'/%s"' % old, b'/%s"' % new)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
