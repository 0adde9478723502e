"""Reject and change mentions, one correction after another, before they are filed and fused."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.records import Measure, Mention, Period
from kg.case import Told
from kg.corrections.anchoring import Spans, Spot, at_place, place_mark
from kg.corrections.records import Change, EventTarget, Lapsed, NewFigure
from kg.fusion.event import EventKey
from kg.sources import Source
from ontology.errors import StormChainError
from ontology.schema import CYCLONE, EventClass, Schema

GONE = "no text that it points to reports the event any more"


@dataclasses.dataclass(eq=False, slots=True)
class _Slot:
    """A mention as it stands. Those of one event share their `fellows`."""

    source: Source
    mention: Mention
    rejected: bool = False
    fellows: "list[_Slot]" = dataclasses.field(default_factory=list)


class Mentions:
    """`evidence` has the event of each uncorrected mention."""

    def __init__(
        self, sources: Sequence[Source], spans: Spans, evidence: Iterable[tuple[EventKey, Source, Told]], schema: Schema
    ) -> None:
        self._spans, self._schema = spans, schema
        self._slots = {source: [_Slot(source, mention) for mention in source.reading.mentions] for source in sources}
        self._by_spot: dict[Spot, list[_Slot]] = defaultdict(list)
        self._touched: set[Source] = set()
        for source, slots in self._slots.items():
            for slot in slots:
                self._by_spot[source.kept.key, slot.mention.span].append(slot)
        events: dict[EventKey, list[_Slot]] = defaultdict(list)
        for event, source, told in evidence:
            if event.kind != CYCLONE or (told.happened and not told.mention.topic):
                events[event] += self._at((source.kept.key, told.mention.span), place_mark(event.place))
        for slots in events.values():
            _join(slots)

    def changed(self) -> Iterator[tuple[Source, Source]]:
        """Each source that a correction has touched, before and after."""
        for source in filter(self._touched.__contains__, self._slots):
            mentions = tuple(slot.mention for slot in self._slots[source] if not slot.rejected)
            yield source, dataclasses.replace(source, reading=replace(source.reading, mentions=mentions))

    def reject(self, target: EventTarget) -> None:
        for slot in self._meant(target):
            slot.rejected = True
            self._touched.add(slot.source)

    def change(self, change: Change) -> None:
        slots, kind = self._meant(change.event), _surviving(change.kinds, self._schema)
        mentions = [_changed(slot.mention, change, kind, slot.source) for slot in slots]
        for figure in change.figures:
            mentions = _with_figure(mentions, figure, self._schema)
        for slot, mention in zip(slots, mentions, strict=True):
            slot.mention = mention
            self._touched.add(slot.source)
        if change != Change(change.event, figures=change.figures):
            _join(slots)  # they have left their event together

    def _at(self, spot: Spot | None, mark: str | None) -> list[_Slot]:
        slots = self._by_spot.get(spot, []) if spot else []
        return at_place([(slot, slot.mention) for slot in slots], mark)

    def _meant(self, target: EventTarget) -> list[_Slot]:
        """The anchored mentions and their fellows. An event that an ontology's edit has merged takes none along."""
        anchored = [slot for anchor in target.anchors for slot in self._at(self._spans.find(anchor), anchor.place)]
        sources = {slot.source for slot in anchored}
        fellows = [
            fellow
            for group in {id(slot.fellows): slot.fellows for slot in anchored}.values()
            for fellow in group
            if fellow.fellows is group
            and (fellow.source in sources or (target.whole and fellow.mention.kind == target.kind))
        ]
        if slots := [slot for slot in dict.fromkeys([*anchored, *fellows]) if not slot.rejected]:
            return slots
        raise Lapsed("an earlier correction rejects it" if anchored else GONE)


def _join(slots: list[_Slot]) -> None:
    for slot in slots:
        slot.fellows = slots


def _surviving(kinds: Sequence[str], schema: Schema) -> EventClass | None:
    known = {kind.label_zh: kind for kind in schema.classes.values()} | schema.classes
    if kinds and not any(name in known for name in kinds):
        raise Lapsed(f"the ontology has no class {kinds[0]}")
    return next((known[name] for name in kinds if name in known), None)


def _changed(mention: Mention, change: Change, kind: EventClass | None, source: Source) -> Mention:
    if kind:
        own = {(measured.name, measured.unit) for measured in kind.properties}
        measures = tuple(measure for measure in mention.measures if (measure.property, measure.unit) in own)
        if kind.element != "response":
            mention = replace(mention, level=None, organization=None)
        mention = _set(mention, "class", kind=kind.name, measures=measures)
    if change.place is not UNSET:
        try:
            place = gazetteer().place(change.place) if change.place else None
        except StormChainError:
            raise Lapsed("its place is no longer among the workspace's places") from None
        mention = _set(mention, "place", place=place, place_stated=True, place_candidates=(), spot=None)
    if change.time is not UNSET:
        time = change.time or (Period(source.time, source.time, "posted") if source.time else None)
        # A time on the day of a count would be taken for the count's, and date nothing.
        counted = change.time and mention.as_of and mention.as_of.date() == change.time.start.date()
        mention = _set(mention, "time", time=time, relative_time=False, as_of=None if counted else mention.as_of)
    return _set(mention, "status", status=change.status, topic=False) if change.status else mention


def _with_figure(mentions: list[Mention], figure: NewFigure, schema: Schema) -> list[Mention]:
    """Every mention that gave the old figure gives the new one. If none did, the first gains it."""
    units = {measured.name: measured.unit for measured in schema.classes[mentions[0].kind].properties}
    if figure.property not in units:
        raise Lapsed(f"{mentions[0].kind} has no property {figure.property}")

    def is_old(measure: Measure) -> bool:
        return (measure.property, measure.value) == (figure.property, figure.old)

    wrong = {n for n, mention in enumerate(mentions) if any(map(is_old, mention.measures))}
    if not wrong and figure.new is None:
        raise Lapsed(f"no text gives that figure for {figure.property}")
    new = [] if figure.new is None else [Measure(figure.property, figure.new, units[figure.property], "exact")]
    return [
        _set(mention, "figure", measures=(*new, *(measure for measure in mention.measures if not is_old(measure))))
        if n in (wrong or {0})
        else mention
        for n, mention in enumerate(mentions)
    ]


def _set(mention: Mention, aspect: str, **fields: object) -> Mention:
    return replace(mention, corrected=(*mention.corrected, aspect), **fields)
