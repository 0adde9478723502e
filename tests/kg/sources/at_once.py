from datetime import datetime

import apsw

from kg.sources import Sources
from tests.memory_shelf import MemoryShelf


def independent_sources(records, grounder):
    """The sources of some records, in order of first appearance."""
    sources = Sources(apsw.Connection(":memory:"), MemoryShelf(records), grounder)
    found = sources.load(sources.update().changed)
    return sorted(found, key=lambda s: (s.time or datetime.max, s.kept.document.time or datetime.max))
