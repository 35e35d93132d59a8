"""The places that share a name, and which of them a text most likely means."""

from collections.abc import Collection, Sequence

from shared.events.model import Place
from shared.geo import Point
from shared.geoparser import Geoparser
from shared.geoparser.areas import kilometres
from shared.geoparser.explanation import Rival
from shared.geoparser.keys import key_of

_NEIGHBOUR_KM = 150
_WELL_KNOWN = 100_000  # inhabitants. A local paper's town is often the namesake of a smaller one
_DOMINANT = 2  # times as likely as any other


def places_called(geoparser: Geoparser, name: str) -> Sequence[Rival]:
    """The likeliest few. Slow, so worth remembering."""
    explanations = geoparser.explain(f"in {name}", lang="en")
    found = next((each.candidates for each in explanations if each.text == name), ())
    # The geoparser also offers the names that this one may be a misprint of.
    return [each for each in found if key_of(each.name.removeprefix("The ")) == key_of(name)]


def likeliest_namesake(
    namesakes: Sequence[Rival], known: Sequence[Place], countries: Collection[str]
) -> Rival | None:
    """One that dwarfs the rest: of those near the text's towns, or else of those in its countries, if it has any."""
    towns = [Point(p.lon, p.lat) for p in known if p.scale == "point" and p.lon and p.lat]
    near = [each for each in namesakes if any(kilometres(each, town) < _NEIGHBOUR_KM for town in towns)]
    rivals = near or [each for each in namesakes if not countries or each.area[:2] in countries]
    if not rivals:
        return None
    best, *others = sorted(rivals, key=lambda each: -each.chance)
    is_dominant = all(best.chance >= _DOMINANT * other.chance for other in others)
    return best if is_dominant and (near or best.population > _WELL_KNOWN) else None
