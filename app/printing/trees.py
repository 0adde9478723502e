"""Draw a chain as a tree, each effect once, under its main cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Branch(NamedTuple):
    cause: str
    effect: str
    stated: bool


def main_causes(branches: Iterable[Branch]) -> dict[str, Branch]:
    """Each effect's first branch that closes no loop. Classes can induce each other, though events cannot."""
    chosen: dict[str, Branch] = {}
    for branch in branches:
        if branch.effect not in chosen and branch.effect not in path_to_root(branch.cause, chosen):
            chosen[branch.effect] = branch
    return chosen


def path_to_root(node: str, causes: dict[str, Branch]) -> list[str]:
    path = [node]
    while path[-1] in causes:
        path.append(causes[path[-1]].cause)
    return path


def drawn(nodes: list[str], causes: dict[str, Branch]) -> Iterator[tuple[str, str]]:
    """Each node with the lines that lead to it: solid for a stated link, dashed for an inferred one."""
    shown, below = set(nodes), defaultdict(list)
    for node in nodes:
        below[causes[node].cause if node in causes and causes[node].cause in shown else None].append(node)

    def under(cause: str, indent: str) -> Iterator[tuple[str, str]]:
        for node in below[cause]:
            last = node == below[cause][-1]
            yield f"{indent}{'└' if last else '├'}{'──' if causes[node].stated else '╌╌'} ", node
            yield from under(node, indent + ("    " if last else "│   "))

    for root in below[None]:
        yield "", root
        yield from under(root, "")
