"""What the report's page shows. `maps.report` writes the page."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bots.curator.collection import Numbers
from bots.curator.sampling.methods import USUAL_SIZE, by_date
from bots.curator.sampling.setting import Setting
from bots.curator.telling import story_of, summary_of
from maps.packing import pack, pack_lists
from maps.report import Chapter, ReportData, report_page
from shared.composing.citations import cite

_TERMS = 120  # of each collection, as many as the page shows at most
_SHORTEST_TERM = 3
_LEAST_SHARE = 5  # of the story, for each of several collections


def write_page(
    setting: Setting, parts: Sequence[tuple[str, Numbers]], title: str | None, size: int | None
) -> bytes:
    """`parts` are the collections, each with its name, in the order of their documents."""
    collection = setting.collection
    everything = collection.everything
    share = size if len(parts) == 1 else max((size or USUAL_SIZE) // len(parts), _LEAST_SHARE)
    chosen = np.concatenate([story_of(setting, numbers, share) for _, numbers in parts])
    mentions = setting.locator.main_places(collection.documents(everything))
    places = {mention.gazetteer_id: mention for mention in reversed(mentions) if mention}
    numbers = {key: number for number, key in enumerate(places, 1)}
    terms = _terms(setting, parts)
    uses = collection.words.counts[:, terms]
    data = ReportData(
        collections=[(name, len(numbers)) for name, numbers in parts],
        titles=[item.title for item in collection.items],
        links=[item.link for item in collection.items],
        dates=[item.date for item in collection.items],
        place_of=pack([numbers[mention.gazetteer_id] if mention else 0 for mention in mentions]),
        places=[(place.name, place.lon, place.lat, place.scale != "point") for place in places.values()],
        terms=[collection.words.spellings[word] for word in terms],
        terms_of=pack_lists([row.tolist() for row in np.split(uses.indices, uses.indptr[1:-1])]),
        story=[
            _chapter(setting, number) for number in (chosen if len(parts) == 1 else by_date(setting, chosen))
        ],
        attribution=setting.locator.geoparser.attribution,
    )
    return report_page(title or ", ".join(name for name, _ in parts), data)


def _terms(setting: Setting, parts: Sequence[tuple[str, Numbers]]) -> list[int]:
    """Those in most documents of each collection, and of all together."""
    words = setting.collection.words
    is_short = np.array([len(word) < _SHORTEST_TERM and word.isascii() for word in words.numbers])
    is_term = ~(words.among_commonest() | words.is_slight | is_short)
    holders = [
        np.bincount(words.counts[numbers].indices, minlength=len(is_term)) * is_term for _, numbers in parts
    ]
    best = ((each, np.argsort(-each, kind="stable")[:_TERMS]) for each in (*holders, np.sum(holders, axis=0)))
    return sorted({word for each, top in best for word in top.tolist() if each[word]})


def _chapter(setting: Setting, number: int) -> Chapter:
    document, item = setting.collection.document(number), setting.collection.items[number]
    title, text, _ = summary_of(document, setting.locator)
    reports = item.columns.get("Reports", "")
    return Chapter(
        int(number),
        has_title=bool(title),
        lead=text.partition("\n")[2] if title else text,
        lang=item.lang,
        source=item.domain or cite(replace(document, date=None), has_link=False),
        reports=int(reports) if reports.isdecimal() else 1,
    )
