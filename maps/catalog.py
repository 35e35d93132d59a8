"""The catalog is the one data file that the page loads at the start. It leads to all the others."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import chain, islice

import msgspec

from maps.folder import SiteFolder
from maps.options import SiteOptions
from maps.places import Places
from maps.rows import RowMaker
from maps.segments import CARDS_PER_FILE, ROWS_PER_SEGMENT, write_segment
from maps.sources import Source
from maps.vocabulary import Vocabulary


def write_catalog(sources: Sequence[Source], folder: SiteFolder, options: SiteOptions) -> tuple[str, int]:
    """Write every data file. Return the catalog's name and the number of geopulses."""
    places = Places()
    maker = RowMaker(places)
    rows = chain.from_iterable(maker.rows(source.features()) for source in sources)
    vocabulary = Vocabulary()
    segments = []
    while batch := list(islice(rows, ROWS_PER_SEGMENT)):
        segments.append(write_segment(batch, vocabulary, folder))
    outlines = files("maps").joinpath("basemap", "outlines.json").read_bytes()
    catalog = {
        "tiles": options.tiles and {"url": options.tiles, "attribution": options.tiles_attribution},
        "attributions": list(dict.fromkeys(source.attribution for source in sources if source.attribution)),
        "outlines": folder.add_data("outlines", msgspec.Raw(outlines)),
        "geopulses": maker.geopulses,
        "places": places.write(folder),
        "rowsPerSegment": ROWS_PER_SEGMENT,
        "cardsPerFile": CARDS_PER_FILE,
        "segments": segments,
    }
    return folder.add_data("catalog", catalog), maker.geopulses
