"""One disaster: its course, losses and chain, and the sentences behind any event."""

import streamlit as st

from app import outline, wording
from app.viewer.picture import class_picture
from kg.views.chain import Chain
from kg.workspace.workspace import Workspace
from ontology.owl import load_schema

_FEW_LINKS = 15
_SENTENCES = """MATCH (d:Document)-[r:REPORTS]->(:Event {id: $id})
RETURN r.quote AS sentence, d.time AS posted, d.author AS author, d.url AS url, d.file AS file, d.row AS row
ORDER BY posted, sentence"""


def chain_page(workspace: Workspace) -> None:
    disasters = [disaster.id for disaster in workspace.disasters()]
    if not disasters:
        st.info("还没有灾害。 No disaster yet: add texts with `stormchain build`.")
        return
    chain, schema = workspace.chain(st.selectbox("灾害 Disaster", disasters, width=360)), load_schema()
    st.text(wording.overview(chain.disaster))
    st.graphviz_chart(
        class_picture(chain, schema), width="stretch" if len(chain.class_links) > _FEW_LINKS else "content"
    )
    st.caption("Each class follows its main cause, with its count of reports. Solid: stated. Dashed: only inferred.")
    left, right = st.columns([2, 1], gap="large")
    with left:
        losses = outline.main_losses(chain, schema).values()
        _facts("最新损失 Latest losses", [wording.losses(local, schema) for local in losses])
    with right:
        _facts("路径 Course", [wording.course_step(step) for step in outline.milestones(chain)])
    _events(workspace, chain)


def _facts(heading: str, lines: list[tuple[str, str]]) -> None:
    if lines:
        st.subheader(heading)
    for title, details in lines:
        st.text(f"{title}\n{details}")


def _events(workspace: Workspace, chain: Chain) -> None:
    st.subheader("事件 Events")
    st.caption("Tick a row to read its sentences.")
    rows = [
        {
            "class": wording.class_title(load_schema().classes[event.type]),
            "event": wording.event_title(event),
            "place": event.place or "",
            "time": wording.when(event),
            "sources": event.sources,
            "latest figures": wording.joined(*map(wording.figure, event.figures)),
        }
        for event in chain.events
    ]
    # The key changes with the events, so that a tick never passes to another event after a build.
    key = str(hash(tuple(event.id for event in chain.events)))
    table = st.dataframe(rows, key=key, on_select="rerun", selection_mode="single-row", hide_index=True)
    for row in table["selection"]["rows"]:
        sentences = workspace.query(_SENTENCES, {"id": chain.events[row].id})
        st.dataframe(sentences.dropna(axis="columns", how="all"), hide_index=True, row_height=70)
