"""The chain by class as a Graphviz picture: each class under its main cause."""

import json
from math import log

from app import outline
from kg.views.chain import Chain
from ontology.schema import Schema

_FILLS = {"hazard": "#fde7b0", "impact": "#f9cfca", "response": "#cde8d5"}
_STYLE = """rankdir=LR; nodesep=0.08; ranksep=0.55; bgcolor=transparent;
node [shape=box, style="rounded,filled", penwidth=0, fontname="sans-serif", fontsize=11];
node [height=0.28, margin="0.2,0.03"];
edge [color="#7b8794", arrowsize=0.5];"""


def class_picture(chain: Chain, schema: Schema) -> str:
    lines = [_STYLE]
    for name, events in outline.events_by_class(chain).items():
        kind = schema.classes[name]
        label = f"{kind.label_zh} {kind.label_en} · {sum(event.sources for event in events)}"
        lines.append(f'{_quoted(name)} [label={_quoted(label)}, fillcolor="{_FILLS[kind.element]}"];')
    sources = {(link.cause, link.effect): link.sources for link in chain.class_links}
    for cause, effect, stated in outline.class_causes(chain, schema).values():
        style = f"style={'solid' if stated else 'dashed'}, penwidth={1 + 0.7 * log(1 + sources[cause, effect]):.1f}"
        lines.append(f"{_quoted(cause)} -> {_quoted(effect)} [{style}];")
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
