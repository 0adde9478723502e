"""Keeps an open page current while builds change the graph."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from app.language import _, speaking
from app.viewer import session

_WATCH_SECONDS = 1
_BUTTON = """button { background: #eef3fb; border: 0; border-radius: 6px; color: #2f4b9e; cursor: pointer;
font: inherit; padding: 4px 10px; white-space: nowrap; }"""


@contextmanager
def refreshing() -> Iterator[None]:
    """Around the drawing of a page. It then rests as long as that took, to leave time for the build and for clicks."""
    start = time.monotonic()
    try:
        yield
    finally:
        st.session_state["rested"] = time.monotonic() + (time.monotonic() - start)


@st.fragment(run_every=_WATCH_SECONDS)
def watch_for_builds() -> None:
    """Only the browser knows whether the visitor is busy, so it has the last word."""
    now = time.monotonic()
    state = {
        "stale": (stale := session.is_stale()),
        "held": session.is_held(),
        "rested": now >= st.session_state.get("rested", 0),
        "at": stale and now,  # the script runs only when its data differs
    }
    with speaking(st.session_state["language"]):
        given = state | {"title": _("Show new data")}
    if _component()(data=given, key="refresher", width="content", on_refresh_change=lambda: None).refresh and stale:
        st.rerun()


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    script = Path(__file__).with_name("refreshing.js").read_text(encoding="utf-8")
    return st.components.v2.component("refresher", html="<button hidden></button>", css=_BUTTON, js=script)
