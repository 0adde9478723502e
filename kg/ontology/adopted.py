"""The ontology that a workspace has adopted, or else the shipped one."""

from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING

import apsw
from pyoxigraph import RdfFormat, parse, serialize

from kg.workspace.folder import Folder
from kg.workspace.format import stored_format
from ontology.owl import Ontology, shipped

if TYPE_CHECKING:
    from kg.workspace.record_file import RecordFile

_KIND, _KEY = "ontology", "adopted"


def adopted(records: "RecordFile") -> Ontology:
    return _read(records.attached(_KIND).get(_KEY))


def ontology_of(folder: Folder) -> Ontology:
    """As `adopted`, without importing the pipeline. A workspace not yet made has the shipped one."""
    if not stored_format(folder.records_file):
        return shipped()
    with closing(apsw.Connection(str(folder.records_file))) as db:
        db.set_busy_timeout(30_000)
        return _read(db.execute("SELECT content FROM attachments WHERE kind = ? AND key = ?", (_KIND, _KEY)).get)


def remember(records: "RecordFile", ontology: Ontology) -> None:
    """The shipped ontology is not stored, so a workspace that returns to it follows it through upgrades."""
    if ontology.statements == shipped().statements:
        records.detach(_KIND, [_KEY])
    else:
        records.attach(_KIND, {_KEY: serialize(ontology.triples, format=RdfFormat.N_TRIPLES) or b""})


@lru_cache(maxsize=4)
def _read(stored: bytes | None) -> Ontology:
    return Ontology(quad.triple for quad in parse(stored, RdfFormat.N_TRIPLES)) if stored else shipped()
