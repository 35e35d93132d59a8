"""Finding every use of a spelling that has no dot, since placing it everywhere would give each of them one."""

import re

from pulsemap.review.rulings import Use
from pulsemap.review.scan import ScannedPassage


class Concordance:
    def __init__(self) -> None:
        self._passages: list[ScannedPassage] = []
        self._found: dict[str, tuple[int, list[Use]]] = {}  # with the number of passages searched

    def add(self, passage: ScannedPassage) -> None:
        self._passages.append(passage)

    def unplaced_uses(self, spelling: str) -> list[Use]:
        """These include the Virginia of "First Virginia Cavalry", but not the York of a placed "New York"."""
        searched, uses = self._found.get(spelling, (0, []))
        words = spelling.split()
        pattern = re.compile(r"(?<!\w){}(?!\w)".format(r"\s+".join(map(re.escape, words))), re.IGNORECASE)
        opening = words[0].lower()
        for passage in self._passages[searched:]:
            text = passage.item.pulse.text
            for match in pattern.finditer(text) if opening in text.lower() else ():
                start, end = match.span()
                is_placed = any(each.start < end and start < each.end for each in passage.mentions)
                if not is_placed and (spelling.islower() or not match[0].islower()):
                    uses.append(Use(passage, (start, end)))
        self._found[spelling] = len(self._passages), uses
        return uses
