"""A shelf of records that needs no workspace."""


class MemoryShelf:
    def __init__(self, records):
        self._records = {record.key: record for record in records}

    def keys(self):
        return self._records.keys()

    def take_changes(self):
        return ()

    def records(self, keys):
        return (self._records[key] for key in keys if key in self._records)

    def document(self, key):
        return self._records[key].document
