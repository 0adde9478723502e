"""Hold polls one after another, among only those sources that are new, changed, or given a new answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import apsw
import msgspec

from kg.case import Case
from kg.polls.boxes import Boxes
from kg.polls.poll import Group, Poll
from kg.polls.votes import Voter, key_of, voter_of
from kg.sources import Source

_encode = msgspec.msgpack.encode
_names = msgspec.msgpack.Decoder(list[str]).decode


class Election:
    """From empty tables, with every source called, it is a whole derivation. `name` keeps its tables apart."""

    def __init__(self, db: apsw.Connection, name: str, load: Callable[[Iterable[str]], Iterable[Source]]) -> None:
        self.cases: dict[str, Case] = {}  # of those called, by key
        self._db, self._load = db, load
        self._voters_table, self._groups_table = f"cached_{name}_voters", f"cached_{name}_groups"
        db.execute(f"""
            CREATE TABLE IF NOT EXISTS {self._voters_table} (key TEXT UNIQUE, voter BLOB, groups BLOB);
            CREATE TABLE IF NOT EXISTS {self._groups_table} (name TEXT UNIQUE, subject BLOB, content BLOB)""")
        self._held: list[Boxes] = []
        self._leaving: set[Voter] = set()
        self._left: dict[str, set[str]] = defaultdict(set)  # by poll, the groups that hold their former votes

    def is_empty(self) -> bool:
        return not self._db.execute(f"SELECT 1 FROM {self._voters_table} LIMIT 1").get

    def withdraw(self, keys: Iterable[str]) -> None:
        """Take these sources' votes out of the polls still to come."""
        query = f"DELETE FROM {self._voters_table} WHERE key = ? RETURNING voter, groups"
        for voter, groups in self._db.executemany(query, zip(keys)):
            self._leaving.add(voter)
            for name in _names(groups):
                self._left[name.partition("/")[0]].add(name)

    def call(self, keys: Iterable[str]) -> None:
        """These sources vote anew in the polls still to come. In those already held, their votes stand."""
        self.withdraw(wanted := [key for key in dict.fromkeys(keys) if key not in self.cases])
        for source in self._load(wanted):
            case = self.cases[source.kept.key] = Case(source, voter_of(source))
            for boxes in self._held:
                boxes.recall(case)

    def hold(self, poll: Poll[Any, Group, Any, Any], again: Iterable[Group] = ()) -> None:
        """The groups named `again` are decided whether or not their votes have changed."""
        boxes = Boxes(self._db, self._groups_table, poll)
        woken = boxes.count(self.cases.values(), self._leaving, self._left.pop(boxes.name, set()), again)
        self._held.append(boxes)
        self.call(map(key_of, sorted(woken)))

    def groups(self, poll: Poll[Any, Group, Any, Any]) -> list[Group]:
        """Those of a poll that had votes last time."""
        return Boxes(self._db, self._groups_table, poll).groups()

    def close(self) -> None:
        rows = ((key, case.voter, _encode(case.groups)) for key, case in sorted(self.cases.items()))
        self._db.executemany(f"INSERT INTO {self._voters_table} VALUES (?, ?, ?)", rows)

    def forget(self) -> None:
        self._db.execute(f"DELETE FROM {self._voters_table}; DELETE FROM {self._groups_table}")
