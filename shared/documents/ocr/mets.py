"""METS: which files are the pages of an issue or volume, and what it is called."""

import re
from collections.abc import Iterator
from functools import partial

from shared.documents import limits
from shared.documents.containers import read_whole
from shared.documents.folders import File
from shared.documents.ocr import catalogue
from shared.documents.ocr.articles import article_tasks
from shared.documents.ocr.contents import Contents, Shelf
from shared.documents.ocr.kinds import PAGES, kind_of_file
from shared.documents.ocr.names import may_be_ocr, volume_prefix
from shared.documents.ocr.outline import is_part, outline
from shared.documents.ocr.pages import Leaf, volume_tasks
from shared.documents.ocr.parsing import Element, attribute, number_in, parse, text_at
from shared.documents.ocr.work import failing, guard
from shared.documents.source import UnreadableError
from shared.errors import Failure, ReportFailure

_TEXT_USE = re.compile(r"alto|ocr|text|page\+xml", re.IGNORECASE)
_NO_TEXT_USE = re.compile(r"^(?:toc|tech|amd|image/|application/pdf|text/plain)", re.IGNORECASE)
_NO_LABEL = frozenset({"", "-", "np", "n.p.", "none"})
_LAST_NUMBER = re.compile(r"(\d+)\D*$")


def read_contents(file: File, root: Element, shelf: Shelf, report: ReportFailure) -> Contents:
    root = next(root.iter("{*}mets"), root)
    references = dict(_references(root))
    found = {name: shelf.find(reference, file) for name, (reference, _) in references.items()}
    named = [other for other in found.values() if other]
    if "microfilm" in root.get("TYPE", "").lower():  # NDNP's record of a reel: its pages are test targets
        return Contents([], named, list)
    supplement, supplement_root = _supplement(root, shelf, report)
    roots = [root, *supplement_root]
    records = {section.get("ID"): section for one in roots for section in one.iterfind("{*}dmdSec")}

    leaves: dict[str, Leaf] = {}
    wanted = list(_pages(root, {name for name, (_, is_text) in references.items() if is_text}, records))
    for position, (names, label) in enumerate(wanted, 1):
        if name := next(filter(found.get, names), None):
            leaves[name] = Leaf(found[name] or file, position, label)
        else:
            reason = f"its file {references[names[0]][0]} is missing"
            report(Failure(f"{file.name}, page {label or position}", reason))
    if not wanted:
        leaves = {leaf.file.name: leaf for leaf in _leaves_by_name(file, shelf)}
        if not leaves:
            raise UnreadableError("this METS file names no OCR text, and none is named like it")

    parts = outline(roots, records, {name for names, _ in wanted for name in names})
    whole = list(_wholes(root))
    ids = dict.fromkeys(name for div in whole for name in div.get("DMDID", "").split() if name in records)
    of_whole = [records[name] for name in ids] or ([] if parts else [*records.values()][:1])
    labels = [label for element in (root, *whole) if (label := element.get("LABEL"))]
    layout = (root.get("OBJID"), len(wanted), [(part.id, len(part.areas), part.areas[:1]) for part in parts])
    issue = catalogue.describe(file.name, of_whole, labels, layout, failing(report, f"{file.name}, its date"))
    pages = list(leaves.values())
    tasks = partial(article_tasks, issue, leaves, parts) if parts else partial(volume_tasks, issue, pages)
    return Contents([leaf.file for leaf in pages], named + supplement, tasks, issue, tuple(pages))


def _references(root: Element) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each file's id, with its address and whether it is OCR."""
    for element in root.iterfind("{*}fileSec//{*}file"):
        place = element.find("{*}FLocat")
        reference = "" if place is None else attribute(place, "href") or attribute(place, "LOCREF")
        signs = [element.get("MIMETYPE", ""), element.get("USE", ""), element.getparent().get("USE", "")]
        is_text = reference.lower().endswith((".xml", ".alto", ".hocr", ".xml.gz", ".xml.bz2")) or (
            any(map(_TEXT_USE.search, signs)) and (may_be_ocr(reference) or "xml" in signs[0])
        )
        yield element.get("ID"), (reference, is_text and not any(map(_NO_TEXT_USE.match, signs)))


def _pages(
    root: Element, texts: set[str], records: dict[str, Element]
) -> Iterator[tuple[list[str], str | None]]:
    """For each page, the ids of its OCR files and its printed number."""
    maps = sorted(root.iterfind("{*}structMap"), key=lambda one: "logical" in one.get("TYPE", "").lower())
    seen: set[str] = set()
    pages = []
    for div in maps[0].iter("{*}div") if maps and "logical" not in maps[0].get("TYPE", "").lower() else ():
        pointers = (inner for pointer in div.iterchildren("{*}fptr") for inner in pointer.iter())
        names = [
            name for pointer in pointers if (name := pointer.get("FILEID")) in texts and name not in seen
        ]
        if names:
            seen.update(names)
            names.sort(key=lambda name: "alto" not in name.lower())
            pages.append((number_in(div.get("ORDER")), names, _label(div, records)))
    if len({order for order, _, _ in pages}) == len(pages):
        pages.sort()
    yield from ((names, label) for _, names, label in pages)
    ids = (element.get("ID") for element in root.iterfind("{*}fileSec//{*}file"))
    yield from (([name], None) for name in ids if name in texts and name not in seen)


def _label(page: Element, records: dict[str, Element]) -> str | None:
    label = page.get("ORDERLABEL", "").strip("[] ")
    if not label and (record := records.get(page.get("DMDID"))) is not None:
        label = text_at(record, ".//detail[@type='page number']/number") or ""
    return None if label.lower() in _NO_LABEL else str(label)


def _wholes(root: Element) -> Iterator[Element]:
    """The divisions that stand for the whole paper, volume and issue."""
    for structure in root.iterfind("{*}structMap"):
        divs = structure.findall("{*}div")
        while len(divs) == 1 and (divs[0].getparent() is structure or not is_part(divs[0])):
            yield divs[0]
            divs = divs[0].findall("{*}div")


def _supplement(root: Element, shelf: Shelf, report: ReportFailure) -> tuple[list[File], list[Element]]:
    """The BnF keeps the articles in a second METS file."""
    if root.find("{*}fileSec/{*}fileGrp[@USE='toc']") is not None:
        for file in shelf.files:
            if file.name.replace("\\", "/").split("/")[-2] == "toc":
                with guard(fail := failing(report, file.name)):
                    return [file], [parse(read_whole(file, limits.MAX_XML_SIZE), fail)]
                return [file], []
    return [], []


def _leaves_by_name(file: File, shelf: Shelf) -> list[Leaf]:
    """The British Library's books have a METS file with the catalogue record alone."""
    prefix = volume_prefix(file.name)
    pages = [
        page
        for page in shelf.files
        if page.base_name.startswith(prefix) and may_be_ocr(page.base_name) and page.name != file.name
    ]
    numbered = [
        (page, found) for page in pages if (found := _LAST_NUMBER.search(page.base_name[len(prefix) :]))
    ]
    if not any(kind_of_file(page) in PAGES for page, _ in numbered):
        return []
    numbers = [int(found[1]) for _, found in numbered]
    is_one_run = len(set(numbers)) == len(numbers)
    return [
        Leaf(page, number if is_one_run else position, str(number))
        for position, ((page, _), number) in enumerate(zip(numbered, numbers, strict=True), 1)
    ]
