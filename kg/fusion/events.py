"""Fuse the mentions of each event into its name, time, figures and participants."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from extraction.grounding.places import gazetteer
from extraction.records import Period
from kg.case import Case, Told
from kg.fusion.alerts import told_of
from kg.fusion.event import Event, EventKey
from kg.fusion.figures import Count, Figure, count_of, figure_history
from kg.fusion.naming import event_name, wording
from kg.fusion.story import Phase, Story
from kg.keys import content_id
from kg.nesting import is_wide
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes, distinct, tally, time_of
from kg.timing import covering
from ontology.schema import CYCLONE, Schema


class Report(Ballot, frozen=True):
    wording: str
    period: Period | None
    dated: bool
    ended: datetime | None  # when it was told that it is over
    corrected: bool
    organization: str | None
    spot: str | None
    firm: bool  # a cyclone may be only named, or expected
    count: Count | None


class Cited(Ballot, frozen=True):
    event: str
    figures: tuple[str, ...] = ()


class Fused(NamedTuple):
    event: Event
    name: str
    phase: Phase | None
    ended_by: datetime | None
    figures: dict[str, Figure]  # by key
    reports: Votes[Report]


class Amendments(NamedTuple):
    """What the user has said of fused events."""

    rejected: set[EventKey]
    figures: dict[EventKey, list[Callable[[list[Figure]], None]]]


class Fusion(Poll[Told, EventKey, Report, Cited]):
    """Each event, forecast or denial that has changed is `published`, as None if it is gone."""

    def __init__(
        self,
        stories: Mapping[str, Story],
        amendments: Amendments,
        schema: Schema,
        publish: Callable[[EventKey, Fused | None], None],
    ) -> None:
        self._stories, self._amendments, self._schema, self._publish = stories, amendments, schema, publish

    def ballots(self, case: Case) -> Iterator[tuple[Told, EventKey, Report]]:
        source = case.source
        for told in case.told:
            if key := told.event:
                m = told.mention
                count = count_of(m, source) if m.measures and told.happened and m.kind != CYCLONE else None
                ended = told_of(told, source) if m.status == "ended" else None
                words = "" if m.kind == CYCLONE else wording(source.quote(m.span))
                firm = told.happened and not m.topic
                facts = told.period, told.dated, ended, bool(m.corrected), m.organization, m.spot, firm
                yield told, key, Report(words, *facts, count)

    def decide(self, group: EventKey, votes: Votes[Report]) -> dict[Report, Cited]:
        story = self._stories.get(group.disaster)
        if group.kind == CYCLONE:
            # The root of its chain. It moves, so its places and readings belong to its states.
            stands = story and story.disaster.kind == "typhoon" and group not in self._amendments.rejected
            votes = ({report: v for report, v in votes.items() if report.firm} or votes) if stands else {}
        self._publish(group, fused := self._fused(group, votes, story) if votes and story else None)
        if not fused:
            return {}
        figures: dict[Count | None, list[str]] = defaultdict(list)
        for key, figure in fused.figures.items():
            for count in figure.counts:
                figures[count].append(key)
        plain = Cited(fused.event.id)
        return {r: Cited(plain.event, tuple(sorted(figures[r.count]))) if r.count else plain for r in votes}

    def inform(self, case: Case, answers: list[tuple[Told, Cited | None]]) -> None:
        for told, cited in answers:
            if cited:
                told.reports, told.figures = cited.event, cited.figures

    def _fused(self, key: EventKey, votes: Votes[Report], story: Story) -> Fused:
        kind, id_ = self._schema.classes[key.kind], key.id
        if key.kind == CYCLONE:
            name, period = story.disaster.name, story.stated
        else:
            name = event_name(tally(votes, lambda report: [report.wording]), kind)
            period = covering([r.period for r in votes if r.period and (r.dated or key.status != "occurred")])
        wide = bool(key.place and is_wide(gazetteer().place(key.place)))
        first = time_of(min([voters[0] for voters in votes.values()]))
        event = Event(id_, key.disaster, key.kind, key.place, wide, period, distinct(votes.values()), first)
        counts: Votes[Count] = {}
        for report, voters in votes.items():
            if report.count:
                counts[report.count] = sorted(counts.get(report.count, []) + voters)
        history = figure_history(counts, kind) if counts else []
        for amend in self._amendments.figures.get(key, ()):
            amend(history)
        figures = {content_id(id_, figure.measure, figure.as_of): figure for figure in history}
        return Fused(event, name, story.phase(period), _ended_by(votes), figures, votes)


def _ended_by(reports: Votes[Report]) -> datetime | None:
    """When something was lifted or over, at the latest. A later stated time at which it still held cancels that."""
    if not (ends := [(report.ended, report.period) for report in reports if report.ended]):
        return None
    going = max((report.period.start for report in reports if report.period and not report.ended), default=datetime.min)
    times = [time for time, period in ends if period] or [time for time, _ in ends]
    return min((time for time in times if going <= time < datetime.max), default=None)
