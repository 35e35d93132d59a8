"""A module per format, each as `dispatch.Format` describes."""

# The first that recognises a source reads it.
FORMATS = (
    "warc",
    "cdx",
    "pdf",
    "zipped_text",
    "rtf",
    "workbook",
    "markdown",
    "ocr",
    "feed",
    "json_feed",
    "timemap",
    "archive_it",
    "addresses",
    "page",
    "json_lines",
    "json_values",
    "table",
    "unsupported",
    "plain_text",
)
