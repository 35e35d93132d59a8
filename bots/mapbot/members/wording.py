"""Writing MapBot's posts to members. They hold only our phrases, known places' names, and text from the sources."""

import re
from collections.abc import Sequence

from babel import Locale
from babel.numbers import format_decimal

from pulsemap.bots.mapbot.members.dot_index import Findings, Scope, Selection
from pulsemap.bots.mapbot.members.quotation import QuotedPassage
from pulsemap.shared.geoparser.areas import kilometres
from pulsemap.shared.messaging.map_links import map_link
from pulsemap.shared.messaging.members import Phrases
from pulsemap.shared.messaging.platform import Picture, Post
from pulsemap.shared.messaging.pulse.escape import escape_link, escape_name
from pulsemap.shared.text.dates_in_words import date_in_words, year_in_words
from pulsemap.shared.text.excerpt import excerpt
from pulsemap.shared.text.length import LengthLimit
from pulsemap.shared.text.links import LINK

ANSWER_TAG = "#mapanswer"
NEWS_TAG = "#mapnews"
_NEWS = re.compile(rf"@([\w.@-]+) .*\n(\d{{4}}-\d\d-\d\d) {NEWS_TAG}", re.DOTALL | re.IGNORECASE)
_PLACES_NAMED = 3
_PLACES_DESCRIBED = 6
_LONGEST_NAME = 60
_LONGEST_QUOTATION = 400


def is_answer(post: Post) -> bool:
    return post.text.startswith("@") and post.text.rstrip().endswith(ANSWER_TAG)


def member_and_day_of_news(post: Post) -> tuple[str, str] | None:
    found = _NEWS.fullmatch(post.text.strip())
    return (found[1], found[2]) if found else None


class Wording:
    def __init__(self, member: str, lang: str, url: str | None, closing: str = ANSWER_TAG) -> None:
        self.say = Phrases(lang)
        self._member = member
        self._url = url
        self._closing = closing

    def post(self, *paragraphs: str) -> str:
        return f"@{self._member} " + "\n\n".join(filter(None, (*paragraphs, self._closing)))

    def where(self, scope: Scope) -> str:
        """Name the place with its country, so that the member can tell if a namesake was taken."""
        name = escape_name(scope.centre.name[:_LONGEST_NAME])
        country = Locale(self.say.lang).territories.get(scope.country)
        if country and scope.centre.scale != "country" and (scope.area or scope.centre.scale == "point"):
            name = f"{name} ({country})"
        shape = "area" if scope.area else "circle" if scope.radius_km else "name"
        return self.say(f"place.{shape}", place=name, km=f"{scope.radius_km:g}")

    def count(self, selection: Selection, findings: Findings) -> str:
        key = ("none", "one", "many")[min(findings.posts, 2)]
        count = format_decimal(findings.posts, locale=self.say.lang)
        section = "news" if selection.added else "place"
        when = self._when(selection, findings)
        where = self.where(selection.scope)
        return self.say(f"{section}.{key}", count=count, where=where, when=f", {when}" if when else "") + "."

    def busiest(self, selection: Selection, findings: Findings) -> str:
        places = findings.places
        if not places or (len(places) == 1 and kilometres(places[0][0], selection.scope.centre) < 1):
            return ""
        return self.say("place.busiest", self._list(findings, _PLACES_NAMED))

    def link(self, selection: Selection, findings: Findings) -> str:
        """Link to the place's own dot if it has one, and for a circle otherwise to the largest dot in it."""
        if not self._url:
            return ""
        scope, dots = selection.scope, [place for place, _ in findings.places]
        dots = [] if scope.area else [dot for dot in dots if kilometres(dot, scope.centre) < 1] + dots
        dot = next(iter(dots), None)
        url = map_link(self._url, dot=dot, around=scope.centre, first=selection.first, last=selection.last)
        return self.say("on_the_map", url)

    def with_passage(
        self, openings: Sequence[str], passage: QuotedPassage | None, ending: str, limit: LengthLimit
    ) -> str:
        """Take the first opening that leaves room for the whole passage. With the last, the passage is shortened."""
        if passage:
            # A link in the text would become the post's preview, and seem recommended.
            text = " ".join(LINK.sub("…", passage.text).split())

            def post(opening: str, quoted: str) -> str:
                return self.post(opening, self._quotation(passage, quoted), ending)

            def fits(opening: str, quoted: str) -> bool:
                return len(quoted) <= _LONGEST_QUOTATION and limit.fits(post(opening, quoted))

            for opening in openings:
                if fits(opening, text):
                    return post(opening, text)
            spans = [(at, at + len(name)) for name in passage.names if (at := text.find(name)) >= 0]
            shortened = excerpt(text, spans, lambda cut: fits(openings[-1], cut))
            if shortened != "…":
                return post(openings[-1], shortened)
        plain = [self.post(opening, ending) for opening in openings]
        return next(filter(limit.fits, plain), self.post(openings[-1]))

    def picture(self, selection: Selection, findings: Findings) -> Picture:
        from pulsemap.maps.picture import (
            Spot,
            draw_map,
        )  # numpy is slow to import, and most rounds draw nothing

        scope = selection.scope
        spots = [Spot(place.name, place.lon, place.lat, count) for place, count in findings.places]
        centre = Spot(scope.centre.name, scope.centre.lon, scope.centre.lat, 0) if scope.radius_km else None
        alt_text = self.say(
            "place.alt_text", where=self.where(scope), places=self._list(findings, _PLACES_DESCRIBED)
        )
        return Picture(draw_map(spots, centre, scope.radius_km), alt_text)

    def _list(self, findings: Findings, at_most: int) -> str:
        return ", ".join(
            f"{escape_name(place.name[:_LONGEST_NAME])} ({format_decimal(count, locale=self.say.lang)})"
            for place, count in findings.places[:at_most]
        )

    def _when(self, selection: Selection, findings: Findings) -> str:
        """The period that was asked for, or else the years of what was found."""
        lang = self.say.lang
        first, last = (date and date_in_words(date, lang) for date in (selection.first, selection.last))
        if not (first or last) and findings.years:
            first, last = (year_in_words(year, lang) for year in findings.years)
        if first and last:
            return first if first == last else f"{first}–{last}"
        return self.say("place.since", first) if first else self.say("place.until", last) if last else ""

    def _quotation(self, passage: QuotedPassage, text: str) -> str:
        pulse = passage.pulse
        link = pulse.link or (None if pulse.citation else passage.post.url)
        citation = pulse.citation or ", ".join(
            filter(None, [passage.post.author, pulse.date and date_in_words(pulse.date, self.say.lang)])
        )
        lines = (
            text and self.say("quoted", escape_name(text)),
            f"— {escape_name(citation)}",
            link and escape_link(link),
        )
        return "\n".join(filter(None, lines))
