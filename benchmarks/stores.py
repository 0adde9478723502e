"""Compare the two stores on a workspace: the cookbook's rows and times, and our load against one MERGE a row.

    NEO4J_PASSWORD=... python benchmarks/stores.py WORKSPACE --neo4j bolt://localhost:7687

The database must be empty, and is left holding the workspace's graph unless --clear is given.
"""

import os
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TypeVar

import click
from msgspec.structs import asdict
from neo4j import GraphDatabase, Session

from kg.cookbook.queries import cookbook
from kg.graph import Graph
from kg.stores.cypher.tokens import quote_name
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j import Neo4jStore
from kg.workspace.folder import Folder
from stormchain import StormChainError, Workspace

T = TypeVar("T")

# On the baseline's nodes, so that they alone are deleted afterwards.
SCRATCH = "StormChainBenchmark"
ADDED = 100
WARM_UP = 0.1  # the share of the baseline's statements that goes untimed


@click.command(help=__doc__)
@click.argument("path", metavar="WORKSPACE", type=click.Path(exists=True, file_okay=False))
@click.option("--neo4j", "uri", metavar="URI", required=True)
@click.option("--sample", type=click.IntRange(20), default=1000, show_default=True, help="Relationships to MERGE.")
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True, help="Timed runs of each query.")
@click.option("--disasters", type=click.IntRange(1), default=5, show_default=True, help="How many to ask about.")
@click.option("--clear", is_flag=True, help="Remove the workspace's graph from Neo4j afterwards.")
def main(path: str, uri: str, sample: int, repeats: int, disasters: int, clear: bool) -> None:
    workspace = Workspace(path)
    try:
        chosen = [disaster.id for disaster in workspace.disasters()[:disasters]]
        if workspace.rows("MATCH (n) RETURN 1 LIMIT 1", neo4j=uri).rows:
            raise StormChainError("That database is not empty, and nothing was changed. Give an empty one.")
        graph = EmbeddedStore(workspace.path / "graph.sqlite").read()
        print(f"{len(graph.nodes):,} nodes and {len(graph.edges):,} relationships; wall-clock seconds\n")
        auth = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_PASSWORD", "")
        with GraphDatabase.driver(uri, auth=auth, telemetry_disabled=True) as driver, driver.session() as session:
            merging = one_merge_a_row(session, graph, sample)
            loading, _ = timed(partial(workspace.load_neo4j, uri))
            print(f"Our load: {loading:.1f} s, {merging / loading:.1f} times as fast")
            later_loads(workspace, graph, uri)
            session.run("CALL db.awaitIndexes()").consume()
            equal = compare_queries(workspace, uri, chosen, repeats)
            if clear:
                delete(session, "MATCH (n) WHERE n._stormchain IS NOT NULL")
    except StormChainError as error:
        raise click.ClickException(str(error)) from error
    sys.exit(not equal)


def one_merge_a_row(session: Session, graph: Graph, sample: int) -> float:
    """The seconds for the whole graph, scaled up from random relationships and their ends.

    Each row is a transaction of its own, and finds its nodes by an index.
    """
    edges = random.Random(0).sample(graph.edges, min(sample, len(graph.edges)))
    keys = {key for edge in edges for key in (edge.source, edge.target)}
    nodes = [node for node in graph.nodes if node.key in keys]
    node_rows = [
        (f"MERGE (n:{SCRATCH} {{key: $key}}) SET n:{':'.join(map(quote_name, node.labels))}, n += $properties", node)
        for node in nodes
    ]
    ends = f"MATCH (a:{SCRATCH} {{key: $source}}) MATCH (b:{SCRATCH} {{key: $target}})"
    edge_rows = [(f"{ends} MERGE (a)-[r:{quote_name(edge.type)}]->(b) SET r += $properties", edge) for edge in edges]
    try:
        session.run(f"CREATE CONSTRAINT {SCRATCH} IF NOT EXISTS FOR (n:{SCRATCH}) REQUIRE n.key IS UNIQUE").consume()
        per_node, per_edge = (
            mean_seconds(session, [(cypher, asdict(row)) for cypher, row in rows]) for rows in (node_rows, edge_rows)
        )
    finally:
        delete(session, f"MATCH (n:{SCRATCH})")
        session.run(f"DROP CONSTRAINT {SCRATCH} IF EXISTS").consume()
    whole = per_node * len(graph.nodes) + per_edge * len(graph.edges)
    print(f"One MERGE a row: {whole:.1f} s, estimated from {len(nodes):,} nodes and {len(edges):,} relationships")
    return whole


def later_loads(workspace: Workspace, graph: Graph, uri: str) -> None:
    """Takes some texts out of a copy of the graph, and puts them back."""
    texts = [node.key for node in graph.nodes if node.labels[0] == "Document"]
    late = set(random.Random(0).sample(texts, min(ADDED, len(texts))))
    nodes = [node for node in graph.nodes if node.key not in late]
    without = Graph(nodes, [edge for edge in graph.edges if late.isdisjoint((edge.source, edge.target))])
    with Folder(workspace.path).reading() as records:
        id_ = str(records.setting("id"))
    with TemporaryDirectory() as folder, Neo4jStore(uri) as server:
        copy = EmbeddedStore(Path(folder, "graph.sqlite"))
        steps = {"Comparing everything": without, f"After adding {len(late)} texts": graph, "With no change": graph}
        for title, step in steps.items():
            copy.write(step)
            print(f"{title}: {timed(partial(server.follow, copy, workspace_id=id_))[0]:.2f} s", flush=True)
    print()


def mean_seconds(session: Session, statements: list[tuple[str, dict[str, object]]]) -> float:
    """The first use of a statement compiles it, which a whole load would pay for only once, so it is not counted."""
    compiled, times = set(), []
    for cypher, parameters in statements:
        start = perf_counter()
        session.run(cypher, parameters).consume()
        times += [perf_counter() - start] if cypher in compiled else []
        compiled.add(cypher)
    return fmean(times[int(WARM_UP * len(times)) :])


def compare_queries(workspace: Workspace, uri: str, disasters: list[str], repeats: int) -> bool:
    print(f"Each time is the slowest disaster's median of {repeats}, after a first run: {', '.join(disasters)}\n")
    print("| Query | Rows | Equal | Embedded | Neo4j | Neo4j, first run |\n|---|--:|---|--:|--:|--:|")
    differing = []
    for name, query in cookbook().items():
        takes_disaster = any(parameter.kind == "disaster" for parameter in query.parameters)
        rows, embedded, server, cold = 0, 0.0, 0.0, 0.0
        for given in [{"disaster": disaster} for disaster in disasters] if takes_disaster else [{}]:
            here, there = partial(workspace.rows, name, given), partial(workspace.rows, name, given, neo4j=uri)
            expected, (first, found) = here(), timed(there)
            differing += [name] if found != expected else []
            rows, cold = rows + len(expected.rows), max(cold, first)
            embedded = max(embedded, median(timed(here)[0] for _ in range(repeats)))
            server = max(server, median(timed(there)[0] for _ in range(repeats)))
        equal = "NO" if name in differing else "yes"
        print(f"| `{name}` | {rows:,} | {equal} | {embedded:.2f} | {server:.2f} | {cold:.2f} |", flush=True)
    return not differing


def delete(session: Session, match: str) -> None:
    session.run(f"{match} CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS").consume()


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = perf_counter()
    result = call()
    return perf_counter() - start, result


if __name__ == "__main__":
    main()
