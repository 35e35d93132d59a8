"""A module per format, each as `dispatch.Format` describes."""

# The first that recognises a source reads it.
FORMATS = (
    "warc",
    "pdf",
    "workbook",
    "ocr",
    "feed",
    "page",
    "json_lines",
    "json_values",
    "table",
    "unsupported",
    "plain_text",
)
