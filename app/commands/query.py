"""`query`."""

import click

from app.commands import options
from app.printing.terminal import print_json, print_table
from kg.workspace.workspace import DEFAULT_TIMEOUT, Workspace


@click.command()
@click.argument("cypher")
@options.workspace
@click.option("--neo4j", metavar="URI", help="Run it in Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=DEFAULT_TIMEOUT, show_default=True, help="Seconds."
)
@options.as_json
def query(cypher: str, workspace: Workspace, neo4j: str | None, timeout: float, as_json: bool) -> None:
    """Run a read-only Cypher query."""
    answer = workspace.rows(cypher, neo4j=neo4j, timeout=timeout)
    if as_json:
        print_json(answer.rows)
    else:
        print_table(answer.columns, [list(row.values()) for row in answer.rows])
