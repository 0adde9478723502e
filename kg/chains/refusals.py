"""Gather the stated links that the gate turned away, by reason and pair of classes."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from kg.assembly.drafting import quoted
from kg.case import Case
from kg.ontology.rejects import Reject
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes, distinct
from ontology.schema import Schema

_MOST_SENTENCES = 3


class Refusal(Ballot, frozen=True):
    grounds: tuple[str, str, str]
    events: tuple[str, str]
    sentence: str


class Refusals(Poll[None, None, Refusal, None]):
    def __init__(self, schema: Schema, mask: Callable[[str], str]) -> None:
        self._schema, self._mask = schema, mask
        self.rejects: list[Reject] = []  # the best attested first

    def ballots(self, case: Case) -> Iterator[tuple[None, None, Refusal]]:
        for said in case.statements:
            if said.refusal:
                text, spans = self._mask(case.source.kept.document.text), case.source.reading.spans
                sentence = quoted(text, spans[min(said.spans)].start, spans[max(said.spans)].end)
                yield None, None, Refusal(said.refusal, (said.cause, said.effect), sentence)

    def decide(self, group: None, votes: Votes[Refusal]) -> dict[Refusal, None]:
        alike: dict[tuple[str, str, str], list[Refusal]] = defaultdict(list)
        for refusal in votes:
            alike[refusal.grounds].append(refusal)
        for (reason, cause, effect), refusals in alike.items():
            labels = self._schema.classes[cause].label_zh, self._schema.classes[effect].label_zh
            count, sources = len({each.events for each in refusals}), distinct(votes[each] for each in refusals)
            shortest = sorted({each.sentence for each in refusals}, key=lambda s: (len(s), s))[:_MOST_SENTENCES]
            self.rejects.append(Reject(reason, cause, labels[0], effect, labels[1], count, sources, shortest))
        self.rejects.sort(key=lambda reject: (-reject.sources, reject.reason, reject.cause, reject.effect))
        return {}
