"""Which warning or activation a mention is of. One place can have several at once, and lift them one by one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from extraction.folding import fold
from extraction.records import Place
from kg.sources import Evidence
from kg.timing import stated_period
from ontology.schema import Schema

_MOST_BACK = 50


class Alert(NamedTuple):
    level: str | None = None
    hazard: str | None = None  # the class that it warns of


def with_alerts(evidence: Sequence[Evidence], schema: Schema) -> Iterator[tuple[Evidence, Alert]]:
    """A bare 橙色预警, or a 解除暴雨预警 with no colour, is of the last fitting one in its place."""
    hazards = {w: kind.name for kind in schema.classes.values() if kind.element == "hazard" for w in kind.wordings}
    graded = {item.mention.kind for item in evidence if item.mention.level}
    earlier: dict[tuple[str, Place | None], list[Alert]] = defaultdict(list)
    yield from ((item, Alert()) for item in evidence if item.mention.kind not in graded)
    for item in sorted((item for item in evidence if item.mention.kind in graded), key=_told_of):
        source, mention = item
        lifted, quote = mention.status == "ended", fold(source.quote(mention.span))
        wording = max((wording for wording in hazards if wording in quote), key=len, default="")
        alert, known = Alert(mention.level, hazards.get(wording)), earlier[mention.kind, mention.place]
        if not all(alert) and (alert.level or lifted):
            alert = next((other for other in reversed(known[-_MOST_BACK:]) if _fits(alert, other)), alert)
        if not lifted and alert.level:
            known.append(alert)
        yield item, alert if alert.level else Alert()


def ended_by(evidence: Sequence[Evidence]) -> datetime | None:
    """When something was lifted or over, at the latest. A later stated time at which it still held cancels that."""
    if not (ends := [item for item in evidence if item.mention.status == "ended"]):
        return None
    going = [p.start for _, mention in evidence if mention.status != "ended" and (p := stated_period(mention))]
    stated = [item for item in ends if stated_period(item.mention)]
    times = [time for item in stated or ends if (time := _told_of(item)) != datetime.max]
    return min((time for time in times if time >= max(going, default=datetime.min)), default=None)


def _told_of(item: Evidence) -> datetime:
    """The end of its stated time, or the time of posting if that is earlier."""
    period = stated_period(item.mention)
    return min(period.end if period else datetime.max, item.source.time or datetime.max)


def _fits(told: Alert, other: Alert) -> bool:
    return told.level in (None, other.level) and told.hazard in (None, other.hazard)
