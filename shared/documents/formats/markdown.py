"""Markdown, known by its name or its front matter."""

import re
from collections.abc import Iterator

from shared.documents.source import Source
from shared.documents.tasks import Task

FRONT_MATTER = re.compile(
    r"(?P<fence>---|\+\+\+) *\n(?P<fields>(?:#.*\n|\n)*+[\w\"-]+(?: \w+){0,2} ?[:=](?s:.*?))^(?:(?P=fence)|\.\.\.) *$",
    re.MULTILINE,
)
_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
_MARKUP = re.compile(r"^#{1,6} \S.*\n\n|\]\([^()\s./#]*+[./#][^()\s]*+\)|<!--", re.MULTILINE)


def recognises(source: Source) -> bool:
    is_labelled = source.suffix in _SUFFIXES or source.content_type.startswith("text/markdown")
    return bool(source.opening) and (is_labelled or FRONT_MATTER.match(source.opening) is not None)


def is_unnamed_markdown(source: Source) -> bool:
    """For text in no other format that has no name to go by, as in a pipe."""
    return not source.suffix and _MARKUP.search(source.opening) is not None


def read(source: Source) -> Iterator[Task]:
    from shared.documents.books.manuscripts import manuscript_task
    from shared.documents.books.markdown import read_markdown

    yield manuscript_task(source, read_markdown, source.read_text())
