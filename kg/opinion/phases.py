"""The days of each disaster's `during`: its chain's, or those that the user kept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime

from kg.fusion.story import Story
from kg.graph import Graph
from kg.opinion.choices import KeptPhases
from kg.timing import Days


def chain_days(stories: Iterable[Story]) -> dict[str, Days]:
    """When a disaster's hazards struck, or else its height. A cyclone's days cover those of the rain it brought."""
    days: dict[str, list[datetime]] = {}
    for story in stories:
        for disaster in filter(None, (story.disaster, story.disaster.brought_by)):
            if period := story.strike or story.period:
                days.setdefault(disaster.id, []).extend((period.start, period.end))
    return {disaster: Days(min(times).date(), max(times).date()) for disaster, times in days.items()}


def kept_days(kept: Mapping[str, KeptPhases], graph: Graph) -> dict[str, Days]:
    """Where disasters were merged, the days of the one that kept its id stand, or else of the larger."""
    heirs = heirs_of(kept, graph)
    weakest_first = sorted(heirs, key=lambda former: (heirs[former] == former, len(kept[former].documents), former))
    return {heirs[former]: kept[former].during for former in weakest_first}


def heirs_of(kept: Mapping[str, KeptPhases], graph: Graph) -> dict[str, str]:
    """What each disaster is now, since corrections and new texts change ids: the one with most of its texts."""
    about = documents_about(graph) if kept else {}
    heirs = {}
    for former, phases in kept.items():
        shared = [(len(documents & phases.documents), -len(documents), now) for now, documents in about.items()]
        most, _, heir = max(shared, default=(0, 0, former))
        if former in about or most:
            heirs[former] = former if former in about else heir
    return heirs


def documents_about(graph: Graph) -> dict[str, set[str]]:
    """The keys of each disaster's texts."""
    documents = {node.key for node in graph.nodes if node.labels[0] == "Document"}
    about = defaultdict(set)
    for edge in graph.edges:
        if edge.type == "ABOUT" and edge.source in documents:
            about[edge.target].add(edge.source)
    return about
