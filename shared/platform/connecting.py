"""Opening the configured platform as one account."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from shared.config import Config
from shared.errors import SetupError
from shared.platform.interface import Platform
from shared.platform.local import LocalPlatform


@contextmanager
def connect(config: Config, account: str) -> Iterator[Platform]:
    platform: Platform
    if config.is_local:
        platform = LocalPlatform(config.local_platform, account)
    else:
        from shared.platform.mastodon import MastodonPlatform  # slow to import

        platform = MastodonPlatform(config.platform, account, read_token(account))
    with closing(platform):
        yield platform


def token_variable(account: str) -> str:
    return "PULSEMAP_TOKEN_" + re.sub(r"\W", "_", account.partition("@")[0]).upper()


def read_token(account: str) -> str:
    variable = token_variable(account)
    token = os.environ.get(variable, "").strip()
    # An HTTP library that rejects a header quotes it, which would put the token in the log.
    if not re.fullmatch(r"[!-~]+", token):
        fault = "holds spaces or other characters that no token has" if token else "is not set"
        raise SetupError(
            f"{variable} {fault}. Set it to the access token of @{account}, "
            "from Preferences, Development on the server."
        )
    return token
