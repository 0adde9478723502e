"""Turn what a user asks for, in terms of the present graph, into a correction and the words that list it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import UNSET

from kg.corrections import values
from kg.corrections.pointing import Pointed, is_linked, point_at_disaster, point_at_event
from kg.corrections.records import Action, Change, Merge, Reject, RejectLink, Rename, Split
from kg.stores.embedded import EmbeddedStore
from ontology.errors import StormChainError
from ontology.schema import CYCLONE, Schema


class Request(NamedTuple):
    action: Action
    subject: str
    change: str = ""


class Requests:
    def __init__(self, store: EmbeddedStore, schema: Schema) -> None:
        self._store, self._schema = store, schema

    def reject(self, event: str, document: str | None) -> Request:
        pointed = point_at_event(self._store, event, document)
        return Request(Reject(pointed.target), self._subject(pointed))

    def reject_link(self, cause: str, effect: str) -> Request:
        ends = point_at_event(self._store, cause), point_at_event(self._store, effect)
        if not is_linked(self._store, cause, effect):
            raise StormChainError(f"No link leads from {cause} to {effect}. Give the cause first, then its effect.")
        return Request(RejectLink(ends[0].target, ends[1].target), " → ".join(map(self._subject, ends)))

    def change(
        self,
        event: str,
        document: str | None,
        *,
        kind: str | None,
        place: str | None,
        time: str | None,
        status: str | None,
        figures: Mapping[str, float | None],
    ) -> Request:
        pointed = point_at_event(self._store, event, document)
        if pointed.target.kind == CYCLONE and pointed.target.whole:
            raise StormChainError("A cyclone's event takes its name and time from its disaster. Correct that instead.")
        if figures and not (status in ("occurred", "ended") if status else pointed.occurred):
            raise StormChainError("Only what occurred has figures. Leave them out, or set the status to occurred.")
        new_class = None if kind is None else values.read_class(kind, self._schema)
        new_place = None if place is None else values.read_place(place, self._store)
        measured = new_class or self._schema.classes[pointed.target.kind]
        change = Change(
            pointed.target,
            values.class_lineage(new_class, self._schema) if new_class else (),
            UNSET if place is None else new_place.code if new_place else None,
            UNSET if time is None else values.read_period(time),
            None if status is None else values.read_status(status),
            tuple(values.read_figure(name, value, measured, pointed.figures) for name, value in figures.items()),
        )
        if change == Change(pointed.target):
            raise StormChainError("Give what is to change: a class, a place, a time, a status or a figure.")
        given = {
            "class": new_class.label_zh if new_class else None,
            "place": new_place.name if new_place else place,
            "time": time,
            "status": status,
        }
        words = [f"{name} {value.strip() or 'none'}" for name, value in given.items() if value is not None]
        words += [f"{f.property} {_amount(f.old)} → {_amount(f.new)}" for f in change.figures]
        return Request(change, self._subject(pointed), ", ".join(words))

    def rename(self, disaster: str, name: str) -> Request:
        rename = Rename(point_at_disaster(self._store, disaster), values.read_name(name))
        return Request(rename, rename.disaster.id, f"to {rename.name}")

    def merge(self, disaster: str, into: str) -> Request:
        merge = Merge(point_at_disaster(self._store, disaster), point_at_disaster(self._store, into))
        return Request(merge, merge.disaster.id, f"into {merge.into.id}")

    def split(self, disaster: str, name: str, since: str | None, place: str | None) -> Request:
        day = values.read_moment(since).date() if since else None
        where = values.read_place(place or "", self._store)
        if not (day or where):
            raise StormChainError("Give the day from which, or the place in which, it is another disaster.")
        target, name = point_at_disaster(self._store, disaster), values.read_name(name)
        words = name + (f" from {day}" if day else "") + (f" in {where.name}" if where else "")
        return Request(Split(target, name, day, where.code if where else None), target.id, words)

    def _subject(self, pointed: Pointed) -> str:
        kind = self._schema.classes.get(pointed.target.kind)
        text = pointed.text_id and f"in text {pointed.text_id}"
        return " ".join(filter(None, [pointed.place, kind.label_zh if kind else pointed.target.kind, text]))


def _amount(value: float | None) -> str:
    return "none" if value is None else f"{value:.15g}"
