"""From GeoJSON files to a published folder."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from maps.folder import SiteFolder
from maps.options import SiteOptions
from maps.receipt import Problem, Receipt, fingerprint
from maps.sources import Source
from shared.errors import Failure, ReportFailure, SetupError


def build_site(sources: Sequence[Path], out: Path, options: SiteOptions, report: ReportFailure) -> int:
    """Bring the site in `out` up to date, and return the number of geopulses on it."""
    paths = list({path.resolve(): path for path in sources}.values())
    folder = SiteFolder(out)
    try:
        folder.claim()
        # Taken before reading, so that a source which changes meanwhile is read again next time.
        inputs = fingerprint(paths, options)
        receipt = Receipt.load(folder.receipt_path)
        if receipt is None or receipt.inputs != inputs or not folder.holds(receipt.page, receipt.files):
            with FileLock(folder.lock_path):
                receipt = _rebuild(paths, folder, options, inputs)
    except OSError as error:
        raise SetupError(f"cannot write the site to {out}: {error.strerror or error}") from error
    for problem in receipt.problems:
        report(Failure(f"{paths[problem.source]}{problem.position}", problem.reason))
    return receipt.geopulses


def _rebuild(paths: list[Path], folder: SiteFolder, options: SiteOptions, inputs: str) -> Receipt:
    # folium and numpy are slow to import, and most scheduled runs find nothing to do.
    from maps.catalog import write_catalog
    from maps.page import render_page

    sources = [Source(path) for path in paths]
    with folder.discarding_on_error():
        catalog, geopulses = write_catalog(sources, folder, options)
        page = folder.publish(render_page(options.title, catalog, folder))
    folder.remove_unused()
    problems = [
        Problem(number, position, reason)
        for number, source in enumerate(sources)
        for position, reason in source.problems
    ]
    receipt = Receipt(inputs, page, sorted(folder.in_use), geopulses, problems)
    receipt.save(folder.receipt_path)
    return receipt
