"""Reading users' inputs into Documents. Parsers are imported only when their format turns up."""

from shared.documents.inputs import Input, find_inputs
from shared.documents.model import Document
from shared.documents.options import Options
from shared.documents.reading import Outcome, documents_among, read_documents, read_inputs

__all__ = [
    "Document",
    "Input",
    "Options",
    "Outcome",
    "documents_among",
    "find_inputs",
    "read_documents",
    "read_inputs",
]
