"""Users' files and rows, read as documents."""

from extraction.reading.documents import documents_from_rows
from extraction.reading.files import read_documents

__all__ = ["documents_from_rows", "read_documents"]
