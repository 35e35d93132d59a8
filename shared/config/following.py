"""The keys of an account that GeoParsingBot follows."""

from shared.config.sections import Section
from shared.config.values import Account, Date, Focus, Folder, Language
from shared.config.within import Within


class Followed(Section):
    account: Account
    lang: Language | None = None
    focus: Focus | None = None
    within: Within | None = None
    corrections: Folder | None = None  # a file, found as a folder is: from the config's own place
    since: Date | None = None
    unlisted: bool = False
