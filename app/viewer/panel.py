"""Put charts and blocks on a page. Users' text goes through here, and never through a widget that reads Markdown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import streamlit as st
from msgspec.structs import replace
from streamlit.components.v2.types import ComponentRenderer

from app.blocks.basics import notice, style
from app.language import language, speaking
from app.markup import Content, fragment
from app.viewer import address
from kg.views.selection import Pick
from ontology.errors import StormChainError


def show(name: str, *content: Content) -> None:
    """`name` is unique on the page. A click puts its pick into the address, or opens a picked disaster's chain."""
    key = f"panel-{name}"

    def clicked() -> None:
        pick, before = _decoded(st.session_state[key].get("pick")), current_pick()
        if pick and pick == Pick(disaster=pick.disaster):
            address.put(dict.fromkeys(address.FILTERS) | {"page": "chain", "disaster": pick.disaster})
        elif pick:
            within = replace(pick, disaster=pick.disaster or (before and before.disaster))
            address.put({"pick": msgspec.json.encode(within).decode()})

    _component()(data={"html": str(fragment(*content))}, key=key, on_pick_change=clicked)


def tell(words: str) -> None:
    st.html(f'<div class="told">{notice(words)}</div>')


def download(title: str, make: Callable[[], str | bytes], name: str) -> None:
    """The file is made at the click, in another thread."""
    spoken = language()

    def made() -> str | bytes:
        with speaking(spoken):
            return make()

    st.download_button(title, made, name, icon=":material/download:", on_click="ignore", type="tertiary")


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except StormChainError as error:
        st.html(f'<div class="told wrong">{notice(str(error))}</div>')


def current_pick() -> Pick | None:
    return _decoded(st.query_params.get("pick"))


def _decoded(written: str | None) -> Pick | None:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(written or "", type=Pick)
    return None


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    script = Path(__file__).with_name("panel.js").read_text(encoding="utf-8")
    return st.components.v2.component("panel", html='<div class="blocks live"></div>', css=style(), js=script)
