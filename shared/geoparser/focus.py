"""From a focus as the operator gives it to a point."""

from shared.errors import SetupError
from shared.geo import Point
from shared.geoparser.protocol import Geoparser


def resolve_focus(geoparser: Geoparser, focus: Point | str | None) -> Point | None:
    if not isinstance(focus, str):
        return focus
    point = geoparser.locate(focus)
    if point is None:
        raise SetupError(
            f"the focus {focus!r} is not in the gazetteer. Name a larger place nearby, or give longitude, latitude."
        )
    return point
