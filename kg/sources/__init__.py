"""Independent sources: each relevant text, with its copies, counted once and dated by its first appearance."""

from kg.sources.shelf import MemoryShelf, Record, Shelf
from kg.sources.source import Evidence, Source
from kg.sources.updating import Changes, Sources, independent_sources

__all__ = ["Changes", "Evidence", "MemoryShelf", "Record", "Shelf", "Source", "Sources", "independent_sources"]
