"""How many cores to work on."""

import os

from ontology.errors import StormChainError

_MOST = 8  # each worker holds its own model and gazetteer


def cores() -> int:
    if given := os.environ.get("STORMCHAIN_CORES"):
        if not (given.isdecimal() and int(given)):
            raise StormChainError(f"STORMCHAIN_CORES is {given!r}. Set it to a number of cores, such as 4.")
        return int(given)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _MOST)
