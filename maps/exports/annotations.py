"""W3C Web Annotations: one for each mention of a place, in one collection.

A target carries its passage's text, because the offsets count in that text and not in the page behind the link.
"""

from collections.abc import Iterator
from typing import BinaryIO

from msgspec.json import encode

from pulsemap.maps.exports.json_ld import Json, known, open_object, uri, write_list
from pulsemap.maps.exports.map_data import MapData
from pulsemap.maps.exports.model import Dot, ExportedPassage, Place, stable_urn

_CONTEXT = "http://www.w3.org/ns/anno.jsonld"
_AROUND = 32  # characters before and after the words, which tell them from the same words elsewhere


def write(data: MapData, file: BinaryIO) -> None:
    total = sum(len(dot.mentions) or 1 for passage in data.passages() for dot in passage.dots)
    name = stable_urn("annotations", data.options.title, total, *(place.name for place in data.places))
    collection: Json = {
        "@context": _CONTEXT,
        "id": name,
        "type": "AnnotationCollection",
        "generator": {"type": "Software", "name": "pulsemap"},
        **known({"label": data.options.title, "dc:rights": data.credits}),
        "total": total,
    }
    if not total:  # a page must have items
        file.write(encode(collection) + b"\n")
        return
    open_object(file, collection, "first")
    open_object(file, {"id": stable_urn(name), "type": "AnnotationPage", "startIndex": 0}, "items")
    write_list(file, (each for passage in data.passages() for each in _annotations(passage, data.places)))
    file.write(b"}}\n")


def _annotations(passage: ExportedPassage, places: list[Place]) -> Iterator[Json]:
    text = passage.text
    # A snippet is another resource than the whole text, and so has another id.
    name = stable_urn("passage", passage.account, passage.key or passage.post, text)
    source = known(
        {
            "id": name,
            "type": "Text",
            "format": "text/plain",
            "language": passage.lang,
            "label": passage.citation,
            "dc:date": passage.date,
            "dc:description": passage.warning and f"Content warning: {passage.warning}",
            "via": uri(passage.link),
            "schema:text": text,  # the model allows `value` only in a body
        }
    )
    for dot in passage.dots:
        place = places[dot.place]
        targets: list[tuple[int | None, Json]] = [
            (start, {"type": "SpecificResource", "source": source, "selector": _selectors(text, start, end)})
            for start, end in dot.mentions
        ]
        for start, target in targets or [(None, source)]:
            yield {
                "@context": _CONTEXT,  # so that an annotation can be taken out of the collection
                "id": stable_urn(name, place.lon, place.lat, place.scale, place.gazetteer_id, start),
                "type": "Annotation",
                "motivation": "identifying" if targets else "tagging",
                "body": _bodies(dot, place),
                "target": target,
            }


def _selectors(text: str, start: int, end: int) -> list[Json]:
    around = known({"prefix": text[max(start - _AROUND, 0) : start], "suffix": text[end : end + _AROUND]})
    return [
        {"type": "TextQuoteSelector", "exact": text[start:end], **around},
        {"type": "TextPositionSelector", "start": start, "end": end},
    ]


def _bodies(dot: Dot, place: Place) -> list[Json]:
    point = f"geo:{place.lat:.5f},{place.lon:.5f}"
    bodies: list[Json] = [
        {"type": "SpecificResource", "purpose": "identifying", "source": address}
        for address in filter(None, (place.url, point))
    ]
    bodies.append({"type": "TextualBody", "purpose": "tagging", "value": dot.name or place.name})
    if dot.is_checked:
        bodies.append({"type": "TextualBody", "purpose": "commenting", "value": "Checked by a person"})
    return bodies
