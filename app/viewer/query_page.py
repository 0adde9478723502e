"""Read-only Cypher, with the answer as a table."""

import streamlit as st

from app.wording import cell, is_numeric
from kg.workspace.workspace import Workspace

_EXAMPLE = """MATCH (cause:Event)-[link:INDUCES {basis: 'stated'}]->(effect:Event)
RETURN cause.type AS cause, effect.type AS effect, sum(link.sources) AS sources
ORDER BY sources DESC, cause, effect"""


def query_page(workspace: Workspace) -> None:
    with st.form("query", border=False):
        cypher = st.text_area("Cypher", _EXAMPLE, height=160)
        st.form_submit_button("运行 Run")
    answer = workspace.rows(cypher)
    if not answer.rows:
        st.info("没有结果。 No rows.")
        return
    # A table's column has one type, so any but a column of numbers is shown as text.
    columns = {name: [row[name] for row in answer.rows] for name in answer.columns}
    st.dataframe({name: values if is_numeric(values) else list(map(cell, values)) for name, values in columns.items()})
