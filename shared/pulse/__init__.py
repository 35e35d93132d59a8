"""The pulse grammar: the only code that knows how pulses and geopulses are spelled."""

from shared.pulse.keys import new_key, part_key
from shared.pulse.model import Event, Geopulse, Given, Place, Pulse
from shared.pulse.reading import is_geopulse, read_geopulse, read_pulse
from shared.pulse.tags import GEOCODING, hashtags, name_tag
from shared.pulse.writing import room_for_text, share_out, write_geopulse, write_pulse

__all__ = [
    "GEOCODING",
    "Event",
    "Geopulse",
    "Given",
    "Place",
    "Pulse",
    "hashtags",
    "is_geopulse",
    "name_tag",
    "new_key",
    "part_key",
    "read_geopulse",
    "read_pulse",
    "room_for_text",
    "share_out",
    "write_geopulse",
    "write_pulse",
]
