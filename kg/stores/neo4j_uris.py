"""Checks a Neo4j URI without the driver, which is slow to import."""

import re

from ontology.errors import StormChainError

_URI = re.compile(
    r"(bolt|neo4j)(\+s|\+ssc)?://([\w-]{1,63}(\.[\w-]{1,63})*|\[[0-9a-fA-F:]+\])(:(?P<port>[0-9]{1,5}))?/?"
)


class UnreachableError(StormChainError):
    """No server answered, so a later try may succeed."""


def check_uri(uri: str) -> None:
    """The message does not repeat it, since it may hold a password."""
    found = _URI.fullmatch(uri)
    if not found or not 0 < int(found["port"] or 1) < 2**16:
        raise StormChainError(
            "Give a Neo4j URI with only a host and a Bolt port, such as bolt://localhost:7687, "
            "and put the credentials in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
