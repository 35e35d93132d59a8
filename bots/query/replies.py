"""Write the bot's reply, in the language of the question."""

from math import ceil
from urllib.parse import urldefrag, urlencode

from babel.numbers import format_decimal

from pulsemap.bots.query.parse_question import MAX_WORDS, TAG
from pulsemap.bots.query.search.passages import MatchedPassage
from pulsemap.bots.query.summary import TermSummary
from pulsemap.shared.config import Config
from pulsemap.shared.messaging.document_to_pulse.citations import cite, link_to
from pulsemap.shared.messaging.document_to_pulse.cleanup import clean_text
from pulsemap.shared.messaging.members import Phrases, help_text
from pulsemap.shared.messaging.pulse.escape import escape_link, escape_name
from pulsemap.shared.text.dates_in_words import year_in_words
from pulsemap.shared.text.excerpt import excerpt
from pulsemap.shared.text.length import LengthLimit
from pulsemap.shared.text.links import LINK

_CLOSING_TAG = "#pulseanswer"
_MAX_PEAKS = 3
_BARS = "▁▂▃▄▅▆▇█"
_NO_DOCUMENTS = "·"
_MAX_BARS = 20  # as many as fit a phone's line
_LONGEST_QUOTATION = 280


def is_reply(text: str) -> bool:
    return text.startswith("@") and text.rstrip().endswith(_CLOSING_TAG)


class ReplyWriter:
    def __init__(
        self, member: str, lang: str | None, map_url: str | None, link: str | None, *, quotes: bool
    ) -> None:
        """If `quotes` is false, a reply gives the quotation's source without its text."""
        self._phrases = Phrases(lang)
        self.lang = self._phrases.lang
        self._member = member
        self._map_url = map_url
        self._link = link
        self._quotes = quotes

    def help(self, config: Config) -> str:
        how_to_ask = self._phrases("query.how_to_ask", f"#{TAG}", MAX_WORDS)
        return self._post(how_to_ask, help_text(config, self._phrases))

    def write(self, summary: TermSummary, limit: LengthLimit) -> str:
        """Write the reply. To fit, shorten the quotation, then drop links."""
        if not summary.occurrences:
            return self._post(self._phrases("query.nothing"))  # the term could be anything, so it is left out
        counts, on_the_map = self._counts(summary), self._on_the_map(summary)
        if passage := summary.quotation:
            for link in dict.fromkeys((link_to(passage.source, self._link), None)):
                if whole := self._with_quotation(counts, passage, link, on_the_map, limit):
                    return whole
        unquoted = self._post(counts, on_the_map)
        return unquoted if limit.fits(unquoted) else self._post(counts)

    def _post(self, *paragraphs: str) -> str:
        return f"@{self._member} " + "\n\n".join(filter(None, (*paragraphs, _CLOSING_TAG)))

    def _counts(self, summary: TermSummary) -> str:
        phrases = self._phrases
        lines = [
            phrases(
                "query.total",
                phrases("quoted", summary.term.label),
                phrases(
                    "query.times" if summary.occurrences > 1 else "query.once",
                    self._number(summary.occurrences),
                ),
                phrases(
                    "query.documents" if summary.documents > 1 else "query.document",
                    self._number(summary.documents),
                ),
            )
        ]
        if peaks := [
            f"{year_in_words(year, self.lang)} ({self._number(summary.years[year])})"
            for year in summary.peaks[:_MAX_PEAKS]
        ]:
            lines += [phrases("query.peaks", ", ".join(peaks)), sparkline(summary.years, self.lang)]
        if undated := summary.occurrences - sum(summary.years.values()):
            lines.append(phrases("query.undated", self._number(undated)))
        return "\n".join(lines)

    def _number(self, number: int) -> str:
        return format_decimal(number, locale=self.lang)

    def _on_the_map(self, summary: TermSummary) -> str:
        if not self._map_url:
            return ""
        # The quotation marks make the map search for a phrase of whole words.
        state = urlencode({"q": f'"{summary.term.label}"'})
        return self._phrases("on_the_map", f"{urldefrag(self._map_url).url}#{state}")

    def _with_quotation(
        self, counts: str, passage: MatchedPassage, link: str | None, on_the_map: str, limit: LengthLimit
    ) -> str | None:
        citation = cite(passage.source, has_link=bool(link))
        source = [citation and f"— {escape_name(citation)}", link and escape_link(link)]

        def post(quotation: str) -> str:
            lines = (quotation and self._phrases("quoted", escape_name(quotation)), *source)
            return self._post(counts, "\n".join(filter(None, lines)), on_the_map)

        if not self._quotes:
            return post("") if limit.fits(post("")) else None
        # Links in the archive's text are removed: one would become the post's preview, and seem recommended.
        text, match = (
            clean_text(" ".join(part.split())) for part in (LINK.sub("…", passage.text), passage.match)
        )
        start = max(text.find(match), 0)
        shortened = excerpt(
            text,
            [(start, start + len(match))],
            lambda cut: len(cut) <= _LONGEST_QUOTATION and limit.fits(post(cut)),
        )
        return post(shortened) if shortened != "…" else None


def sparkline(years: dict[int, int], lang: str | None = None) -> str:
    """Draw the counts from the archive's first year to its last. Only a count of zero gets the lowest bar."""
    first, last = min(years), max(years)
    width = ceil((last - first + 1) / _MAX_BARS)
    spans = (years.keys() & range(start, start + width) for start in range(first, last + 1, width))
    counts = [sum(map(years.__getitem__, span)) if span else None for span in spans]
    highest = max(count or 0 for count in counts)
    bars = (
        _NO_DOCUMENTS if count is None else _BARS[ceil(count * (len(_BARS) - 1) / highest)]
        for count in counts
    )
    return f"{year_in_words(first, lang)} {''.join(bars)} {year_in_words(last, lang)}"
