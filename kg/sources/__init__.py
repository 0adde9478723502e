"""Independent sources: each relevant text, with its copies, counted once and dated by its first appearance."""

from kg.sources.shelf import Record, Shelf
from kg.sources.source import Source
from kg.sources.updating import Changes, Sources

__all__ = ["Changes", "Record", "Shelf", "Source", "Sources"]
