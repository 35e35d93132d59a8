"""Web addresses inside running text."""

import re

# Closing punctuation belongs to the sentence, not to the address.
LINK = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?'’”»)\]…]", re.IGNORECASE)
