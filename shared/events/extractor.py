"""From a document to a report."""

import re

from shared.events.kinds import Kinds, load_kinds
from shared.events.model import Place, Report, Words
from shared.geo import Point
from shared.geoparser import Geoparser
from shared.text.sentences import sentence_spans

_COUNTS = "no one two three four five six seven eight nine ten".split()
_TOLLS = {"killed": "killed|dead|died", "injured": "injured|wounded|hurt"}


class Extractor:
    """For one thread at a time, as its geoparser is."""

    def __init__(self, geoparser: Geoparser, kinds: Kinds | None = None) -> None:
        self._geoparser = geoparser
        self.kinds = kinds or load_kinds()

    def extract(
        self,
        text: str,
        *,
        title: str | None = None,
        lang: str | None = None,
        date: str | None = None,
        focus: Point | None = None,
    ) -> Report | None:
        """None for a document that reports no event. `date` is that of publication."""
        for start, end in list(sentence_spans(text))[:2]:
            for kind in self.kinds.values():
                words = "|".join(map(re.escape, kind.words.get(lang or "en", ())))
                if words and re.search(rf"(?i)\b(?:{words})\b", text[start:end]):
                    report = Report(
                        kind=kind.name, date=date, published=date, sentence=text[start:end].strip()
                    )
                    for m in self._geoparser.parse(text, lang=lang, focus=focus, date=date)[:1]:
                        report.place = Place(m.name, m.text, m.lon, m.lat, m.scale, m.country, m.gazetteer_id)
                    for toll, verbs in _TOLLS.items():
                        pattern = rf"(?i)\b(\d{{1,6}}|{'|'.join(_COUNTS)}) (?:people )?(?:were )?(?:{verbs})"
                        if found := re.search(pattern, text):
                            count = found[1].lower()
                            setattr(report, toll, int(count) if count.isdigit() else _COUNTS.index(count))
                            report.evidence[toll] = Words("text", *found.span(), found[0])
                    return report
        return None
