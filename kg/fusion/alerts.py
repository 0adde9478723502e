"""Which warning or activation a mention is of. One place can have several at once, and lift them one by one."""

from collections.abc import Iterator
from datetime import datetime

from extraction.folding import fold
from kg.case import Case, Told
from kg.fusion.event import Alert, EventKey, event_key
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes
from kg.sources import Source
from ontology.schema import CYCLONE, Schema

_MOST_BACK = 50


class Notice(Ballot, frozen=True):
    time: datetime
    span: int
    level: str | None
    wording: str
    lifted: bool


class Alerts(Poll[Told, EventKey, Notice, Alert]):
    """A bare 橙色预警, or a 解除暴雨预警 with no colour, is of the last fitting one in its place."""

    def __init__(self, schema: Schema) -> None:
        kinds = schema.classes.values()
        self._hazards = {wording: kind.name for kind in kinds if kind.element == "hazard" for wording in kind.wordings}

    def ballots(self, case: Case) -> Iterator[tuple[Told, EventKey, Notice]]:
        for told in case.told:
            mention, lifted = told.mention, told.mention.status == "ended"
            if (mention.level or lifted) and told.happened and not mention.topic and mention.kind != CYCLONE:
                quote = fold(case.source.quote(mention.span))
                notice = Notice(told_of(told, case.source), mention.span, mention.level, quote, lifted)
                yield told, event_key(told.disaster, mention.kind, mention.place and mention.place.code), notice

    def decide(self, group: EventKey, votes: Votes[Notice]) -> dict[Notice, Alert]:
        if not any(notice.level for notice in votes):
            return {}
        hazards = {wording: self._hazard_in(wording) for wording in {notice.wording for notice in votes}}
        alerts, known = {}, list[Alert]()
        for notice in sorted(votes, key=lambda notice: notice.time):
            alert = Alert(notice.level, hazards[notice.wording])
            if not all(alert):
                alert = next((other for other in reversed(known[-_MOST_BACK:]) if _fits(alert, other)), alert)
            if alert.level:
                alerts[notice] = alert
                known += [] if notice.lifted else [alert]
        return alerts

    def inform(self, case: Case, answers: list[tuple[Told, Alert | None]]) -> None:
        for told, alert in answers:
            told.alert = alert or told.alert

    def _hazard_in(self, quote: str) -> str | None:
        return self._hazards.get(max((wording for wording in self._hazards if wording in quote), key=len, default=""))


def told_of(told: Told, source: Source) -> datetime:
    """The end of its stated time, or the time of posting if that is earlier."""
    return min(told.period.end if told.period else datetime.max, source.time or datetime.max)


def _fits(told: Alert, other: Alert) -> bool:
    return told.level in (None, other.level) and told.hazard in (None, other.hazard)
