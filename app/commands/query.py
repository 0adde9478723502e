"""`query`."""

from typing import Any

import click
import msgspec

from app.commands import options
from app.printing.terminal import print_json, print_table, say
from kg.cookbook.queries import cookbook, is_name
from kg.workspace.workspace import DEFAULT_TIMEOUT, Workspace
from ontology.errors import StormChainError


@click.command()
@click.argument("cypher", metavar="CYPHER_OR_NAME", required=False)
@options.workspace
@click.option("--param", "-p", "pairs", metavar="KEY=VALUE", multiple=True, help="A parameter. Repeat it for more.")
@click.option("--list", "listing", is_flag=True, help="List the named queries, with their parameters.")
@click.option("--sparql", is_flag=True, help="The query is SPARQL, over the graph as `export` writes it in OWL.")
@click.option("--disaster", metavar="NAME", help="With --sparql, only this disaster's chain.")
@click.option("--neo4j", metavar="URI", help="Run it in Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=DEFAULT_TIMEOUT, show_default=True, help="Seconds."
)
@options.as_json
def query(
    cypher: str | None,
    workspace: Workspace,
    pairs: tuple[str, ...],
    listing: bool,
    sparql: bool,
    disaster: str | None,
    neo4j: str | None,
    timeout: float,
    as_json: bool,
) -> None:
    """Run a named query, or read-only Cypher or SPARQL.

    \b
      stormchain query --list
      stormchain query effects --param disaster=山竹 --param place=台山
      stormchain query 'MATCH (e:Impact) RETURN e.name LIMIT $n' --param n=5
      stormchain query --sparql 'SELECT ?n WHERE { ?e a :Casualty ; :fatalities ?n }'

    For Cypher, a value that is JSON is read as JSON, and any other as text.
    """
    if listing:
        _list(as_json)
        return
    if cypher is None:
        raise click.UsageError("Give Cypher or a query's name. --list shows the names.")
    if sparql and (pairs or neo4j):
        raise click.UsageError("--sparql takes neither --param nor --neo4j.")
    if sparql:
        answer = workspace.sparql(cypher, disaster=disaster, timeout=timeout)
    elif disaster is not None:
        raise click.UsageError("--disaster goes with --sparql. A named query takes --param disaster=NAME.")
    else:
        parameters = {key: text if is_name(cypher) else _value(text) for key, text in map(_split, pairs)}
        answer = workspace.rows(cypher, parameters, neo4j=neo4j, timeout=timeout)
    if as_json:
        print_json(answer.rows)
    else:
        print_table(answer.columns, [list(row.values()) for row in answer.rows])


def _list(as_json: bool) -> None:
    if as_json:
        print_json(list(cookbook().values()))
        return
    for named in cookbook().values():
        say(f"{named.name:24}{named.question}")
        say(f"{'':24}{' '.join(map(str, named.parameters))}", style="dim")


def _split(pair: str) -> tuple[str, str]:
    key, equals, text = pair.partition("=")
    if not (key and equals):
        raise StormChainError(f"Write --param as KEY=VALUE, such as place=台山, and not as {pair}.")
    return key.strip(), text


def _value(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return text
