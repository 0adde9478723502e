"""The ledger of a workspace whose build did not keep one."""

import apsw

from kg.opinion.graphing import noted
from kg.opinion.ledger import Ledger
from kg.workspace.folder import Folder
from kg.workspace.record_file import RecordFile


def ledger_of(folder: Folder, records: RecordFile) -> Ledger:
    if records.db.table_exists("main", "cached_opinion_texts"):
        return Ledger(records.db)
    from kg.workspace.building import current_records

    current, knowledge = current_records(folder)
    noted(folder.store().read(), current, knowledge.opinion, db := apsw.Connection(":memory:"))
    return Ledger(db)
