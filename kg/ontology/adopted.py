"""The ontology that a workspace has adopted, or else the shipped one."""

from functools import lru_cache

from pyoxigraph import RdfFormat, parse, serialize

from kg.workspace.folder import Folder
from kg.workspace.record_file import RecordFile
from ontology.owl import Ontology, shipped

_KIND, _KEY = "ontology", "adopted"


def adopted(records: RecordFile) -> Ontology:
    return _read(records.attached(_KIND).get(_KEY))


def ontology_of(folder: Folder) -> Ontology:
    """A workspace not yet made has the shipped one."""
    if not folder.has_records():
        return shipped()
    with folder.reading() as records:
        return adopted(records)


def remember(records: RecordFile, ontology: Ontology) -> None:
    """The shipped ontology is not stored, so a workspace that returns to it follows it through upgrades."""
    if ontology.statements == shipped().statements:
        records.detach(_KIND, [_KEY])
    else:
        records.attach(_KIND, {_KEY: serialize(ontology.triples, format=RdfFormat.N_TRIPLES) or b""})


@lru_cache(maxsize=4)
def _read(stored: bytes | None) -> Ontology:
    return Ontology(quad.triple for quad in parse(stored, RdfFormat.N_TRIPLES)) if stored else shipped()
