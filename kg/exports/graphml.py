"""Every node and relationship as GraphML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from html import escape
from pathlib import Path

from kg.graph import Graph, Node, Value

Attributes = Mapping[str, Value]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES: dict[str, set[type]] = {"boolean": {bool}, "long": {int}, "double": {int, float}}
_CAPTIONS, _LONGEST_CAPTION = ("name", "property", "action", "quote", "text"), 30


def legal_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def write_graphml(graph: Graph, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in _lines(graph))


def _lines(graph: Graph) -> Iterator[str]:
    nodes = [_attributes(node) for node in graph.nodes]
    edges = [{"label": edge.type, **edge.properties} for edge in graph.edges]
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield from _keys("node", nodes)
    yield from _keys("edge", edges)
    yield '<graph edgedefault="directed">'
    for node, attributes in zip(graph.nodes, nodes, strict=True):
        yield f'<node id="{_text(node.key)}">{_data("node", attributes)}</node>'
    for edge, attributes in zip(graph.edges, edges, strict=True):
        yield f'<edge source="{_text(edge.source)}" target="{_text(edge.target)}">{_data("edge", attributes)}</edge>'
    yield "</graph></graphml>"


def _attributes(node: Node) -> Attributes:
    """Graph tools draw `label`, and keep `id` for the node's own."""
    caption = next(filter(None, map(node.properties.get, _CAPTIONS)), node.labels[0])
    properties = {"identifier" if name == "id" else name: value for name, value in node.properties.items()}
    labels = {"group": node.labels[0], "labels": ":".join(node.labels)}
    return {"label": str(caption)[:_LONGEST_CAPTION], **labels, **properties}


def _keys(domain: str, elements: Iterable[Attributes]) -> Iterator[str]:
    types: dict[str, set[type]] = defaultdict(set)
    for attributes in elements:
        for name, value in attributes.items():
            types[name].add(type(value))
    for name, found in sorted(types.items()):
        kind = next((kind for kind, held in _TYPES.items() if found <= held), "string")
        yield f'<key id="{domain}_{_text(name)}" for="{domain}" attr.name="{_text(name)}" attr.type="{kind}"/>'


def _data(domain: str, attributes: Attributes) -> str:
    return "".join(f'<data key="{domain}_{_text(name)}">{_text(value)}</data>' for name, value in attributes.items())


def _text(value: Value) -> str:
    match value:
        case str():  # one character for one, so that offsets into a text still hold
            return escape(legal_in_xml(value)).replace("\r", "&#13;")
        case datetime():
            return value.isoformat()
    return str(value).lower()
