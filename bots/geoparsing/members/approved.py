"""Applying the approved corrections to the places that were found in a pulse."""

from collections import defaultdict

from msgspec.structs import replace

from pulsemap.bots.geoparsing.members.places import MemberPlaceReader, is_same_spot, one_per_spot
from pulsemap.bots.geoparsing.members.records import APPROVED, Correction, Records
from pulsemap.shared.messaging.platform import Post
from pulsemap.shared.messaging.pulse import PulsePlace, new_key
from pulsemap.shared.text.fold import fold


def lasting_key(post: Post, key: str | None) -> str | None:
    """Identify a pulse across its versions, such as the updates of an event."""
    return key and new_key(f"{post.author} {key}")


class ApprovedCorrections:
    def __init__(self, records: Records, places: MemberPlaceReader) -> None:
        self._places = places
        self._by_pulse: dict[str, list[Correction]] = defaultdict(list)
        for correction in records.corrections(APPROVED):
            self._by_pulse[correction.key or correction.pulse].append(correction)

    def of(self, post: Post, key: str | None = None) -> list[Correction]:
        return self._by_pulse.get(lasting_key(post, key) or post.id, []) if self._by_pulse else []

    def apply(self, places: list[PulsePlace], post: Post, key: str | None = None) -> list[PulsePlace]:
        for correction in self.of(post, key):
            right = correction.right and self._places.identified(correction.right, post.lang)
            places = _corrected(places, correction._replace(right=right), post)
        return places


def _corrected(places: list[PulsePlace], correction: Correction, post: Post) -> list[PulsePlace]:
    """Put the right place at the words of the wrong one. It counts as checked, since a moderator approved it."""
    wrong, right = correction.wrong, correction.right and replace(correction.right, is_checked=True)
    # A later gazetteer may move the wrong place, or choose another wrong namesake.
    matches = [each for each in places if is_same_spot(each, wrong)]
    matches = matches or [each for each in places if fold(each.name) == fold(wrong.name)]
    corrected = [
        right and replace(right, mentions=each.mentions) if each in matches else each for each in places
    ]
    is_same_text = post.id == correction.pulse and not post.edited
    if not matches and (is_same_text or fold(wrong.name) in fold(post.text)):
        corrected.append(right)
    return one_per_spot(filter(None, corrected))
