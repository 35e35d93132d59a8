"""Messages for the operator, on standard error."""

import logging

from shared.web.urls import hide_secrets

_OWN_PACKAGES = ("bots", "db", "maps", "shared")


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return hide_secrets(super().format(record))


def set_up_logging(*, with_times: bool = False) -> None:
    handler = logging.StreamHandler()
    # The libraries' own messages say again, less clearly, what the bots report.
    handler.addFilter(lambda record: record.name.partition(".")[0] in _OWN_PACKAGES)
    handler.setFormatter(
        _Discreet("%(asctime)s %(message)s" if with_times else "%(message)s", "%Y-%m-%d %H:%M:%S")
    )
    logging.basicConfig(handlers=[handler], force=True)
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
