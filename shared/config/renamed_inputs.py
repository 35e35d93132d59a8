"""Knowing a renamed input before it is read, so that it is not read without the options that keep text out."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import islice
from pathlib import Path
from zlib import crc32

_MOST_TRAITS = 32
_LONGEST_LINE = 200  # bytes; a longer one counts as several


def traits_of(name: str) -> list[int]:
    """Hashes of a file's first lines, or of the first names in a folder."""
    path = Path(name)
    try:
        if path.is_dir():
            return [crc32(each) for each in sorted(os.listdir(os.fsencode(name)))[:_MOST_TRAITS]]  # noqa: PTH208
        if not path.is_file():  # a pipe can be read only once
            return []
        with path.open("rb") as file:
            lines = islice(iter(lambda: file.readline(_LONGEST_LINE), b""), _MOST_TRAITS)
            return sorted({crc32(line) for line in lines if line.strip()})
    except OSError:
        return []


def find_renamed(
    traits: Mapping[str, list[int]], given: Sequence[str], known: Container[str]
) -> dict[str, str]:
    """For inputs that are gone, the new name that has half their traits: one that is given, or in a given folder."""
    owners = defaultdict(list)
    for old, some in traits.items():
        for trait in () if Path(old).exists() else some:
            owners[trait].append(old)
    folders = {Path(old).parent for some in owners.values() for old in some}
    given_names = set(given)
    within = (folder for folder in folders if not given_names.isdisjoint(map(str, (folder, *folder.parents))))
    beside = sorted(str(path) for folder in within for path in folder.glob("*"))
    renamed: dict[str, tuple[float, str]] = {}
    for new in (*given, *beside) if owners else ():
        shared = Counter(old for trait in traits_of(new) for old in owners.get(trait, ())[:_MOST_TRAITS])
        for old, count in shared.most_common(1) if new not in known else ():
            renamed[old] = max(renamed.get(old, (0, "")), (count / len(traits[old]), new))
    return {old: new for old, (share, new) in renamed.items() if share >= 0.5}
