"""What a robots.txt says to pulsemap. Protego reads it, after the lines that it would misread are spelled out."""

import re

from protego import Protego

AGENT = "pulsemap"
_AGENT_LINE = re.compile(r"user[ -]?agent\b\s*:?\s*(.*)", re.IGNORECASE)
_OUR_TOKEN = re.compile(rf"\**{AGENT}(?![\w-])", re.IGNORECASE)
_ANY_TOKEN = re.compile(r"\*(?!\S)")
_RULE_LINE = re.compile(r"allow|di[as]+l+[oa]w|crawl[ -]delay|request[ -]rate", re.IGNORECASE)  # and typos
_INDEX_PAGE = re.compile(r"^allow.*/index\.html$", re.IGNORECASE | re.MULTILINE)


class Rules:
    def __init__(self, text: str) -> None:
        text = "\n".join(filter(None, map(_plain_line, re.split("[\r\n]", text))))
        # Protego lets "Allow: /index.html" open "/" too. A final * stops that, but makes the rule longer, so that it
        # may win where it should not. Each reading errs only by allowing, so an address has to pass both.
        self._readings = [Protego.parse(each) for each in {text, _INDEX_PAGE.sub(r"\g<0>*", text)}]

    def allows(self, url: str) -> bool:
        return all(reading.can_fetch(url, AGENT) for reading in self._readings)

    @property
    def delay(self) -> float:
        """The seconds between requests, by Crawl-delay or Request-rate."""
        reading = self._readings[0]
        rate = reading.request_rate(AGENT)
        return max(reading.crawl_delay(AGENT) or 0, rate.seconds / rate.requests if rate else 0)


def _plain_line(line: str) -> str | None:
    """RFC 9309 matches whole product tokens and lets no unknown line end a group. Protego does neither."""
    line = line.partition("#")[0].strip()
    if agent := _AGENT_LINE.match(line):
        token = AGENT if _OUR_TOKEN.match(agent[1]) else "*" if _ANY_TOKEN.match(agent[1]) else "another"
        return f"user-agent: {token}"
    return line if _RULE_LINE.match(line) else None
