"""Users' files and tables, read as documents."""

from extraction.reading.intake import Input, read, read_rows

__all__ = ["Input", "read", "read_rows"]
