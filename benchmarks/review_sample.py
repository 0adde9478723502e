"""Print a seeded random sample of events and stated links, to be read against their sentences.

usage: python benchmarks/review_sample.py [--seed N] [--events N] [--links N] WORKSPACE...

An event is right when its texts give its class, place and day. A link is right when one of its sentences states it.
The words that an event was read from stand in ⟦ ⟧, after what leads up to them, which may hold the place or the day.
"""

import argparse
from collections import defaultdict
from random import Random

from stormchain import Workspace

LEAD, SEQUEL, MOST_TEXTS = 110, 30, 2
EVENTS = """
MATCH (d:Document)-[r:REPORTS]->(e:Event)
RETURN e.id, d.id, d.time, d.text, r.start, r.end
"""
LINKS = """
MATCH (d:Document)-[:STATES]->(s:Statement)-[c:CAUSE]->(a:Event), (s)-[e:EFFECT]->(b:Event)
RETURN a.id, b.id, d.id, d.time, d.text, c.start, c.end, e.start, e.end
"""
FACTS = "MATCH (e:Event)-[:PART_OF]->(d:Disaster) RETURN e.id, d.id, e.type, e.level, e.start_time, e.end_time"
PLACES = "MATCH (e:Event)-[:LOCATED_IN]->(p:Place) RETURN e.id, p.id"
AROUND = "MATCH (p:Place)-[:WITHIN]->(q:Place) RETURN p.id, q.id"
NAMES = "MATCH (p:Place) RETURN p.id, p.name"


def rows(workspace: Workspace, query: str) -> list[tuple]:
    return [tuple(row.values()) for row in workspace.rows(query).rows]


def headings(workspace: Workspace) -> dict[str, str]:
    """Each event's disaster, class, place and days, on one line."""
    places, around, names = (dict(rows(workspace, query)) for query in (PLACES, AROUND, NAMES))

    def address(code: str | None) -> str:
        return f"{address(around.get(code))}/{names[code]}".lstrip("/") if code else ""

    return {
        event: " ".join(filter(None, (disaster, kind, level, address(places.get(event)) or "no place", days(*times))))
        for event, disaster, kind, level, *times in rows(workspace, FACTS)
    }


def days(start: str | None, end: str | None) -> str:
    return " to ".join(dict.fromkeys(time[:10] for time in (start, end) if time)) or "no day"


def passage(document: str, posted: str | None, text: str, *offsets: int) -> str:
    edges = sorted(offsets)
    first, last = max(edges[0] - LEAD, 0), edges[-1] + SEQUEL
    pieces = [text[start:end] for start, end in zip([first, *edges], [*edges, last], strict=True)]
    marked = "".join(f"⟦{piece}⟧" if n % 2 else piece for n, piece in enumerate(pieces))
    return f"[{document}, {(posted or 'undated')[:16]}] {'…' * bool(first)}{' '.join(marked.split())}"


def show(title: str, population: dict[tuple[str, ...], list[str]], size: int, random: Random) -> None:
    print(f"# {min(size, len(population))} of {len(population)} {title}")
    for number, key in enumerate(random.sample(sorted(population), min(size, len(population))), 1):
        passages = sorted(population[key])
        print(f"{number}. {key[-1]}" + f" ({len(passages)} texts)" * (len(passages) > 1))
        for chosen in random.sample(passages, min(MOST_TEXTS, len(passages))):
            print(f"   {chosen}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspaces", nargs="+")
    for option, default in (("--seed", 0), ("--events", 100), ("--links", 100)):
        parser.add_argument(option, type=int, default=default)
    options = parser.parse_args()
    events, links = defaultdict(list), defaultdict(list)
    for workspace in map(Workspace, options.workspaces):
        heading = headings(workspace)
        for event, *report in rows(workspace, EVENTS):
            events[event, heading[event]].append(passage(*report))
        for cause, effect, *statement in rows(workspace, LINKS):
            links[cause, effect, f"{heading[cause]} → {heading[effect]}"].append(passage(*statement))
    show("events", events, options.events, Random(options.seed))
    show("stated links", links, options.links, Random(options.seed))


if __name__ == "__main__":
    main()
