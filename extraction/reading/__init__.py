"""Users' files and tables, read as documents."""

from extraction.reading.intake import Input, read

__all__ = ["Input", "read"]
