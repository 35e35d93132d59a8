"""Messages for the operator, on standard error."""

import logging

_OWN_PACKAGES = ("bots", "db", "maps", "shared")


def set_up_logging(*, with_times: bool = False) -> None:
    handler = logging.StreamHandler()
    # The libraries' own messages say again, less clearly, what the bots report.
    handler.addFilter(lambda record: record.name.partition(".")[0] in _OWN_PACKAGES)
    layout = "%(asctime)s %(message)s" if with_times else "%(message)s"
    logging.basicConfig(handlers=[handler], format=layout, datefmt="%Y-%m-%d %H:%M:%S", force=True)
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
