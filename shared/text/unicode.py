"""Text that can be written as UTF-8."""


def valid_unicode(text: str) -> str:
    """A file's name or a JSON string may hold half of a surrogate pair. It becomes "?"."""
    return text.encode(errors="replace").decode()
