"""What an importer hands to a store."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from shared.geoparser.gazetteer import Form, Place, Word
from shared.geoparser.keys import key_words


class PlaceRecord(NamedTuple):
    place: Place
    names: Sequence[str]  # the first is the one shown for an acronym or a qualifier
    other_names: Sequence[str] = ()
    acronyms: Sequence[str] = ()
    qualifiers: Sequence[str] = ()


class WordRecord(NamedTuple):
    lang: str
    key: str
    word: Word


class FiledName(NamedTuple):
    key: str
    form: Form
    spellings: list[str]
    openings: set[str]


def file_names(record: PlaceRecord) -> Iterator[FiledName]:
    """Group a place's names by key. A key takes the form of its first name."""
    filed: dict[str, FiledName] = {}
    # Lists of other names have both "Geneve" and "Genève". The accents were not added by accident.
    other_names = sorted(record.other_names, key=str.isascii)
    forms: tuple[tuple[Form, Sequence[str]], ...] = (
        ("acronym", record.acronyms),
        ("main", record.names),
        ("qualifier", record.qualifiers),
        ("other", other_names),
    )
    for form, names in forms:
        for name in names:
            words = key_words(name)
            key = "".join(words)
            if len(key) < 2:
                continue
            if key not in filed:
                filed[key] = FiledName(key, form, [], set())
            entry = filed[key]
            shown = record.names[0] if entry.form in ("acronym", "qualifier") else name
            if shown not in entry.spellings:
                entry.spellings.append(shown)
            entry.openings.update(accumulate(key if form in ("acronym", "qualifier") else words[:-1]))
    yield from filed.values()
