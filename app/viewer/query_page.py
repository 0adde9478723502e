"""The cookbook as forms, and free read-only Cypher."""

from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import streamlit as st

from app import wording
from app.blocks.basics import quiet
from app.charts.network import answer_graph, network
from app.language import _, label, term, translated
from app.reader import Reader
from app.viewer import address
from app.viewer.filters import choose_disaster
from app.viewer.panel import download, show, tell
from app.viewer.session import remembered
from kg.cookbook.queries import Parameter, cookbook
from kg.exports.csv_file import write_csv
from kg.exports.tables import Table
from kg.stores.rows import Rows
from kg.views.places import DIVISIONS
from ontology.schema import EVENT

_MOST_ROWS = 2000
_EXAMPLE = """MATCH (cause:Event)-[link:INDUCES {basis: 'stated'}]->(effect:Event)
RETURN cause.type AS cause, effect.type AS effect, sum(link.sources) AS sources
ORDER BY sources DESC, cause, effect LIMIT 25"""


def query_page(reader: Reader) -> None:
    if address.tabs({"questions": _("Questions"), "cypher": "Cypher"}) == "questions":
        cypher, parameters = _form(reader)
    else:
        cypher, parameters = address.write_in(_("Read-only Cypher"), "cypher", _EXAMPLE, lines=True, height=140), {}
        st.button(_("Run"), type="primary")
    answer = remembered("answer", lambda: reader.workspace.rows(cypher, parameters), cypher, parameters)
    if not answer.rows:
        tell(_("No rows. Try wider parameters."))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        form = address.tabs({"table": _("Table"), "graph": _("Graph")}, "as")
        cut = _("the first {count} are shown", count=f"{_MOST_ROWS:,}") if len(answer.rows) > _MOST_ROWS else None
        st.text(wording.joined(wording.counted(len(answer.rows), "row"), cut), width="stretch")
        download("CSV", lambda: _csv(answer), "answer.csv")
        download("JSON", lambda: msgspec.json.encode(answer.rows), "answer.json")
    shown = Rows(answer.columns, answer.rows[:_MOST_ROWS])
    if form == "table":
        # A table's column has one type, so any but a column of numbers is shown as text, and so are times.
        columns = {name: [row[name] for row in shown.rows] for name in shown.columns}
        st.dataframe(
            {n: cells if wording.is_numeric(cells) else list(map(wording.cell, cells)) for n, cells in columns.items()},
            placeholder="",
        )
    elif graph := answer_graph(shown):
        show("graph", network(graph))
    else:
        tell(_("To draw a graph, return nodes, relationships or paths, or columns named cause and effect."))


def _form(reader: Reader) -> tuple[str, dict[str, str]]:
    questions = {name: translated("questions", name, query.question) for name, query in cookbook().items()}
    fields = {f"p.{parameter.name}" for query in cookbook().values() for parameter in query.parameters}
    query = cookbook()[address.choose(_("Question"), "question", questions, default="toll", clears=sorted(fields))]
    given = {}
    for column, parameter in zip(st.columns(max(len(query.parameters), 4)), query.parameters, strict=False):
        with column:
            given[parameter.name] = _field(reader, parameter)
    with st.expander(_("Notes and Cypher")):
        show("note", quiet(query.note))
        st.code(query.cypher, "cypher")
    return query.name, given


def _field(reader: Reader, parameter: Parameter) -> str:
    title, name, default = term(parameter.name).capitalize(), f"p.{parameter.name}", str(parameter.default or "")
    if parameter.kind == "disaster" and reader.disasters:
        return choose_disaster(reader)
    classes = sorted(reader.schema.classes.values(), key=lambda kind: (*reversed(kind.ancestors), kind.name))
    options = {
        "class": {kind.name: label(kind) for kind in classes},
        "property": {measured.name: label(measured) for kind in classes for measured in kind.properties},
        "level": {level: term(level) for level in DIVISIONS},
    }.get(parameter.kind)
    if options is None:
        return address.write_in(title, name, default)
    return address.choose(title, name, ({"": _("All")} if default in ("", EVENT) else {}) | options, default=default)


def _csv(answer: Rows) -> bytes:
    rows = [
        {name: value if wording.is_numeric([value]) else wording.cell(value) for name, value in row.items()}
        for row in answer.rows
    ]
    with TemporaryDirectory() as folder:
        write_csv(Table(answer.columns, [*rows]), path := Path(folder, "answer.csv"))
        return path.read_bytes()
