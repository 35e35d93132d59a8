"""Reading users' inputs into Documents. Parsers are imported only when their format turns up."""

from shared.documents.inputs import Input, find_inputs, read_documents
from shared.documents.model import Document

__all__ = ["Document", "Input", "find_inputs", "read_documents"]
