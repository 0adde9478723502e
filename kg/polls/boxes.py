"""The stored votes of one poll: a row for each group, with its distinct ballots, their voters and their answers."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, get_args

import apsw
import msgspec

from kg.case import Case
from kg.keys import content_id
from kg.polls.poll import Poll
from kg.polls.votes import Voter, Votes

_encode = msgspec.msgpack.Encoder().encode
_voters = msgspec.msgpack.Decoder(list[list[Voter]]).decode


@dataclass(eq=False, slots=True)
class _Box:
    """The votes cast now for one ballot."""

    group: str
    voters: list[Voter]
    answer: Any = None


class Boxes:
    def __init__(self, db: apsw.Connection, table: str, poll: Poll[Any, Any, Any, Any]) -> None:
        self.name = type(poll).__name__
        self._db, self._table, self._poll = db, table, poll
        _, group, ballot, answer = get_args(vars(type(poll))["__orig_bases__"][0])
        self._group = msgspec.msgpack.Decoder(group).decode
        content: Any = tuple[list[ballot], list[answer | None], msgspec.Raw]  # type: ignore[valid-type]
        self._content = msgspec.msgpack.Decoder(content).decode
        self._recalled: dict[object, tuple[str, dict[Any, Any]]] = {}

    def groups(self) -> Iterator[Any]:
        query = f"SELECT subject FROM {self._table} WHERE name BETWEEN ?1 || '/' AND ?1 || '0'"
        return (self._group(group) for (group,) in self._db.execute(query, (self.name,)).fetchall())

    def count(
        self, cases: Collection[Case], leaving: set[Voter], left: Iterable[str], again: Iterable[Any]
    ) -> set[Voter]:
        """Take the cases' votes in and the `leaving` out, and answer the cases. Returns those whose answers changed."""
        groups, cast = self._collect(cases)
        forced, emptied = {self._name(group): group for group in again}, set(left)
        opened = {name: (group, {}) for name, group in forced.items()} | groups
        woken: set[Voter] = set()
        for name in sorted(opened.keys() | emptied):
            row = self._db.execute(f"SELECT subject, content FROM {self._table} WHERE name = ?", (name,)).get
            group, boxes = opened.pop(name, None) or (self._group(row[0]), {})
            ballots, given, packed = self._content(row[1]) if row else ([], [], None)
            before, answers = (
                dict(zip(ballots, _voters(packed), strict=True)) if packed else {},
                dict(zip(ballots, given, strict=True)),
            )
            votes = _merged(before, leaving if name in emptied else set(), boxes)
            if name in forced or votes != before:
                former, answers = answers, self._poll.decide(group, votes)
                changed = [ballot for ballot, was in former.items() if answers.get(ballot) != was and ballot in votes]
                woken.update(*(votes[ballot] for ballot in changed))
                if changed or votes != before:
                    self._store(name, group, votes, list(map(answers.get, votes)))
            for ballot, box in boxes.items():
                box.answer = answers.get(ballot)
        for case, own in zip(cases, cast, strict=True):
            case.groups += {box.group for _, box in own}
            self._poll.inform(case, [(subject, box.answer) for subject, box in own])
        return woken

    def recall(self, case: Case) -> None:
        """Give a case the answers to the votes that it cast before."""
        names, answers = set(), []
        for subject, group, ballot in self._poll.ballots(case):
            if group not in self._recalled:
                query, name = f"SELECT content FROM {self._table} WHERE name = ?", self._name(group)
                ballots, given, _ = self._content(self._db.execute(query, (name,)).get)
                self._recalled[group] = name, dict(zip(ballots, given, strict=True))
            name, known = self._recalled[group]
            names.add(name)
            answers.append((subject, known[ballot]))
        case.groups += names
        self._poll.inform(case, answers)

    def _collect(
        self, cases: Iterable[Case]
    ) -> tuple[dict[str, tuple[Any, dict[Any, _Box]]], list[list[tuple[Any, _Box]]]]:
        """The boxes of each group by its name, and those of each case."""
        groups: dict[Any, tuple[str, dict[Any, _Box]]] = {}
        cast = []
        for case in cases:
            cast.append(own := list[tuple[Any, _Box]]())
            for subject, group, ballot in self._poll.ballots(case):
                name, boxes = groups.get(group) or groups.setdefault(group, (self._name(group), {}))
                box = boxes.get(ballot) or boxes.setdefault(ballot, _Box(name, []))
                box.voters.append(case.voter)
                own.append((subject, box))
        return {name: (group, boxes) for group, (name, boxes) in groups.items()}, cast

    def _name(self, group: object) -> str:
        return f"{self.name}/{content_id(group)}"

    def _store(self, name: str, group: object, votes: Votes[Any], answers: list[Any]) -> None:
        if votes:
            content = _encode((list(votes), answers, list(votes.values())))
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
        votes[ballot] = sorted(votes.get(ballot, []) + box.voters)
    rows = [row for row in votes.items() if row[1]]
    return dict(sorted(rows, key=lambda row: (row[1][0], _encode(row[0]))) if len(rows) > 1 else rows)
