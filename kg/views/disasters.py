"""The disasters of a graph, and which one a user means."""

from datetime import datetime

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from ontology.errors import StormChainError


class DisasterRow(Struct, frozen=True):
    id: str
    name: str
    kind: str
    year: int | None
    region: str | None
    start_time: datetime | None
    end_time: datetime | None
    time_basis: str | None
    documents: int
    events: int
    brought_by: str | None = None
    during_start: datetime | None = None
    during_end: datetime | None = None


def list_disasters(store: EmbeddedStore) -> list[DisasterRow]:
    columns = ", ".join(f"d.{name} AS {name}" for name in DisasterRow.__struct_fields__ if name != "brought_by")
    rows = store.query(f"MATCH (d:Disaster) RETURN {columns}").rows
    brought = store.query("MATCH (c:Disaster)-[:BRINGS]->(d:Disaster) RETURN d.id AS episode, c.id AS cyclone").rows
    bringers = {row["episode"]: row["cyclone"] for row in brought}
    disasters = msgspec.convert([row | {"brought_by": bringers.get(row["id"])} for row in rows], list[DisasterRow])
    return sorted(disasters, key=lambda disaster: (-disaster.documents, disaster.id))


def find_disaster(disasters: list[DisasterRow], name: str | None) -> DisasterRow:
    """An id wins over a name, and a name over a part of one. Among equals, the most reported."""
    if not disasters:
        raise StormChainError("The workspace has no disaster yet. Build it from texts about a typhoon or a flood.")
    wanted = (name or "").strip(' "“”')
    matches = [
        *(disaster for disaster in disasters if wanted == disaster.id),
        *(disaster for disaster in disasters if wanted == disaster.name),
        *(disaster for disaster in disasters if wanted in disaster.id or wanted == f"台风{disaster.name}"),
    ]
    if not matches:
        some = ", ".join(disaster.id for disaster in disasters[:3])
        raise StormChainError(
            f"No disaster is called {wanted}. There are {some}: `stormchain disasters` lists them all."
        )
    return matches[0]
