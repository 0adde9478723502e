"""The stored votes of one poll: a row for each group, with its distinct ballots, their voters and their answers."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, get_args

import apsw
import msgspec

from kg.case import Case
from kg.keys import content_id
from kg.polls.poll import Poll
from kg.polls.votes import Voter, Votes
from ontology.errors import StormChainError

_encode = msgspec.msgpack.Encoder().encode
_voters = msgspec.msgpack.Decoder(list[list[Voter]]).decode


@dataclass(eq=False, slots=True)
class _Box:
    """The votes that are cast now for one ballot."""

    voters: list[Voter]
    answer: Any = None


class Boxes:
    def __init__(self, db: apsw.Connection, table: str, poll: Poll[Any, Any, Any, Any]) -> None:
        self.name = type(poll).__name__
        self._db, self._table, self._poll = db, table, poll
        _, group, ballot, answer = get_args(vars(type(poll))["__orig_bases__"][0])
        content: Any = tuple[list[ballot], list[answer | None], msgspec.Raw]  # type: ignore[valid-type]
        self._group, self._content = msgspec.msgpack.Decoder(group).decode, msgspec.msgpack.Decoder(content).decode
        self._recalled: dict[object, tuple[str, dict[Any, Any]]] = {}

    def groups(self) -> list[Any]:
        query = f"SELECT subject FROM {self._table} WHERE name BETWEEN ?1 || '/' AND ?1 || '0'"
        return [self._group(group) for (group,) in self._db.execute(query, (self.name,))]

    def count(self, cases: Collection[Case], leaving: set[Voter], left: set[str], again: Iterable[Any]) -> set[Voter]:
        """Take the cases' votes in, and those `leaving` out of the groups that they `left`, and answer the cases.

        Returns the voters whose answers have changed.
        """
        groups: dict[Any, tuple[str, dict[Any, _Box]]] = {group: (self._name(group), {}) for group in again}
        forced = set(groups)
        subjects, cast, counts = self._collect(cases, groups)
        for name in left.difference(name for name, _ in groups.values()):
            query = f"SELECT subject FROM {self._table} WHERE name = ?"
            groups[self._group(self._db.execute(query, (name,)).get)] = name, {}
        woken: set[Voter] = set()
        for group, (name, boxes) in sorted(groups.items(), key=lambda item: item[1][0]):
            answers, packed = self._stored(name)
            before = dict(zip(answers, _voters(packed), strict=True)) if packed else {}
            votes = _merged(before, leaving if name in left else set(), boxes)
            if (recast := votes != before) or group in forced:
                former, answers = answers, dict(self._poll.decide(group, votes))
                changed = [ballot for ballot, was in former.items() if answers.get(ballot) != was and ballot in votes]
                woken.update(*map(votes.__getitem__, changed))
                if recast or changed:
                    self._store(name, group, votes, answers)
            for ballot, box in boxes.items():
                box.answer = answers.get(ballot)
        answered = zip(subjects, [box.answer for box in cast], strict=True)
        for case, count in zip(cases, counts, strict=True):
            self._poll.inform(case, list(islice(answered, count)))
        return woken

    def recall(self, case: Case) -> None:
        """Give a case the answers to the votes that it cast before."""
        answers = []
        for subject, group, ballot in self._poll.ballots(case):
            if group not in self._recalled:
                self._recalled[group] = (name := self._name(group)), self._stored(name)[0]
            name, known = self._recalled[group]
            if ballot not in known:  # an upgraded library may read a text differently
                raise StormChainError("The caches are out of date. Delete the workspace's graph.sqlite, and build.")
            case.groups.append(name)
            answers.append((subject, known[ballot]))
        self._poll.inform(case, answers)

    def _collect(
        self, cases: Iterable[Case], groups: dict[Any, tuple[str, dict[Any, _Box]]]
    ) -> tuple[list[Any], list[_Box], list[int]]:
        """Fill the groups' boxes. Returns each vote's subject and box, and how many votes each case has."""
        subjects, cast, counts = list[Any](), list[_Box](), []
        for case in cases:
            earlier, last = len(cast), None
            for subject, group, ballot in self._poll.ballots(case):
                name, boxes = groups.get(group) or groups.setdefault(group, (self._name(group), {}))
                box = boxes.get(ballot) or boxes.setdefault(ballot, _Box([]))
                box.voters.append(case.voter)
                subjects.append(subject)
                cast.append(box)
                if name is not last:
                    case.groups.append(last := name)
            counts.append(len(cast) - earlier)
        return subjects, cast, counts

    def _name(self, group: object) -> str:
        return f"{self.name}/{content_id(group)}"

    def _stored(self, name: str) -> tuple[dict[Any, Any], msgspec.Raw | None]:
        """The answer to each ballot, and their voters still packed."""
        if not (content := self._db.execute(f"SELECT content FROM {self._table} WHERE name = ?", (name,)).get):
            return {}, None
        ballots, answers, voters = self._content(content)
        return dict(zip(ballots, answers, strict=True)), voters

    def _store(self, name: str, group: object, votes: Votes[Any], answers: dict[Any, Any]) -> None:
        if votes:
            content = _encode((list(votes), list(map(answers.get, votes)), list(votes.values())))
            query = f"INSERT INTO {self._table} VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET content = excluded.content"
            self._db.execute(query, (name, _encode(group), content))
        else:
            self._db.execute(f"DELETE FROM {self._table} WHERE name = ?", (name,))


def _merged(before: Votes[Any], leaving: set[Voter], boxes: dict[Any, _Box]) -> Votes[Any]:
    """In an order that depends on the votes alone, and not on when they came."""
    votes = before.copy()
    for ballot, voters in before.items() if leaving else ():
        if not leaving.isdisjoint(voters):
            votes[ballot] = [voter for voter in voters if voter not in leaving]
    for ballot, box in boxes.items():
        box.voters += votes.get(ballot, ())
        box.voters.sort()
        votes[ballot] = box.voters
    rows = [row for row in votes.items() if row[1]]
    return dict(sorted(rows, key=lambda row: (row[1][0], _encode(row[0]))) if len(rows) > 1 else rows)
