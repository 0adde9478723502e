"""Read what a workspace knows beside its texts."""

from kg.corrections.keeping import stored_corrections
from kg.derivation import Knowledge
from kg.workspace.record_file import RecordFile
from ontology.owl import load_schema


def stored_knowledge(records: RecordFile) -> Knowledge:
    return Knowledge(load_schema(), masked=records.setting("masked") != 0, corrections=stored_corrections(records))
