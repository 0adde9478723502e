"""When a word or a class of event took far more than its usual share of the texts, and which events were behind it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from itertools import groupby, pairwise
from math import log
from typing import Literal, NamedTuple

import numpy as np

from kg.graph import Node
from kg.opinion.kleinberg import Counts, cheapest_levels, state_costs
from kg.opinion.texts import Text, count
from ontology.schema import CYCLONE

Model = Literal["two-state", "infinite"]
Term = tuple[Literal["class", "word"], str]

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_MOST_HOURS, _MOST_WITHOUT_CLOCK = 1000, 0.1
_LONGEST_SILENCE = timedelta(days=3)
_LEAST_TEXTS = 4
_MOST_TERMS, _TERMS_AT_ONCE = 5000, 250
_EVENTS_KEPT = 3


class Burst(NamedTuple):
    """`weight` is the log-likelihood that the raised levels gain, and `level` is the highest of them."""

    term: Term
    start: datetime
    end: datetime
    weight: float
    level: int
    texts: list[Text]
    events: list[Node]


def find_bursts(words: Mapping[Text, Sequence[str]], model: Model) -> list[Burst]:
    """The heaviest first."""
    step, batches = _batches([(text.time, text) for text in words if text.time])
    starts = sorted(batches)
    users: dict[Term, list[tuple[int, Text]]] = defaultdict(list)
    for batch, start in enumerate(starts):
        for text in batches[start]:
            for term in _terms(text, words[text]):
                users[term].append((batch, text))
    frequent = (term for term in users if len(users[term]) >= _LEAST_TEXTS)
    terms = sorted(frequent, key=lambda term: (term[0], -len(users[term]), term))[:_MOST_TERMS]
    if len(starts) < 2 or not terms:
        return []
    totals = np.array([len(batches[start]) for start in starts])
    # Among so many terms and batches, chance alone would give lighter bursts than this.
    least_weight = log(len(terms) * len(starts))
    bursts = []
    for first in range(0, len(terms), _TERMS_AT_ONCE):
        some = terms[first : first + _TERMS_AT_ONCE]
        hits = np.array([np.bincount([n for n, _ in users[term]], minlength=len(starts)) for term in some]).T
        costs = state_costs(hits, totals, infinite=model == "infinite")
        levels = cheapest_levels(costs, step_cost=log(len(starts)))
        gains = costs[:, 0] - np.take_along_axis(costs, levels[:, None], axis=1)[:, 0]
        for column, term in enumerate(some):
            for run in _runs(levels[:, column], hits[:, column], starts):
                if (weight := float(gains[run, column].sum())) < least_weight:
                    continue
                inside = [text for batch, text in users[term] if run.start <= batch < run.stop]
                if len(inside) >= _LEAST_TEXTS:
                    end, level = starts[run.stop - 1] + step - timedelta(seconds=1), int(levels[run, column].max())
                    bursts.append(Burst(term, starts[run.start], end, weight, level, inside, _events(term, inside)))
    return sorted(bursts, key=lambda burst: (-round(burst.weight, 6), burst.start, burst.term))


def _batches(dated: list[tuple[datetime, Text]]) -> tuple[timedelta, dict[datetime, list[Text]]]:
    """By the hour, unless that makes too many batches, or the texts have only their day."""
    hours = {(when.date(), when.hour) for when, _ in dated}
    without_clock = sum(when.time() == time.min for when, _ in dated)
    hourly = len(hours) <= _MOST_HOURS and without_clock <= _MOST_WITHOUT_CLOCK * len(dated)
    batches = defaultdict(list)
    for when, text in dated:
        if not hourly:
            batches[datetime.combine(when, time.min)].append(text)
        elif when.time() != time.min:  # a text with only its day would fake a burst at midnight
            batches[datetime.combine(when, time(when.hour))].append(text)
    return _HOUR if hourly else _DAY, batches


def _terms(text: Text, words: Sequence[str]) -> set[Term]:
    terms: set[Term] = {("word", word) for word in words}
    return terms | {("class", str(event.properties["type"])) for event in text.events}


def _runs(levels: Counts, hits: Counts, starts: Sequence[datetime]) -> Iterator[slice]:
    """The stretches above level 0, each from its first use of the term to its last. A long silence ends one."""
    for _, stretch in groupby(enumerate(np.flatnonzero(levels).tolist()), key=lambda pair: pair[1] - pair[0]):
        if used := [batch for _, batch in stretch if hits[batch]]:
            cuts = [n for n, (a, b) in enumerate(pairwise(used), 1) if starts[b] - starts[a] > _LONGEST_SILENCE]
            yield from (slice(used[a], used[b - 1] + 1) for a, b in pairwise([0, *cuts, len(used)]))


def _events(term: Term, texts: Sequence[Text]) -> list[Node]:
    """The events that the burst's texts report most, and other texts least. Those that the term names come first."""
    kind, name = term
    events = {event.key: event for text in texts for event in text.events}
    reports = Counter(event.key for text in texts for event in text.events)

    def matches(event: Node) -> bool:
        if kind == "class":
            return event.properties["type"] == name
        return name in str(event.properties["name"]) or (reports[event.key] > 1 and CYCLONE not in event.labels)

    def rank(event: Node) -> tuple[bool, float, str]:
        own = reports[event.key] ** 2 / max(count(event, "sources"), reports[event.key])
        return name not in str(event.properties["name"]) and kind == "word", -own, event.key

    return sorted(filter(matches, events.values()), key=rank)[:_EVENTS_KEPT]
