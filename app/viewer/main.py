"""The script that Streamlit runs at every click."""

from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.language import LANGUAGES, _, preferred, speaking
from app.viewer import address, session
from app.viewer.panel import plain_errors, tell
from app.viewer.refreshing import refreshing, watch_for_builds

_WITHOUT_A_DISASTER = ("query", "ontology", "add")


def top_bar(language: str) -> tuple[str, DeltaGenerator]:
    """The page is a parameter and not a path: at any path but the root, Streamlit's start-up requests fail first."""
    pages = {
        "overview": _("Overview"),
        "chain": _("Chain"),
        "map": _("Map"),
        "opinion": _("Opinion"),
        "compare": _("Compare"),
        "query": _("Query"),
        "ontology": _("Ontology"),
        "add": _("Add data"),
    }
    with st.container(key="top-bar", horizontal=True, vertical_alignment="center"):
        st.html('<b class="brand">StormChain</b>', width="content")
        page = address.tabs(pages, "page", clears=("tab", "pick"))
        st.space("stretch")
        corner = st.container(width="content")
        if session.is_example():
            st.badge(_("Written examples, not real posts"), color="orange")
        address.tabs(LANGUAGES, "lang", default=language)
    return page, corner


def draw(language: str) -> None:
    (page, corner), reader = top_bar(language), session.current_reader()
    with corner:
        watch_for_builds()
    with refreshing(), st.container(key=f"content-{page}"):
        if reader.disasters or page in _WITHOUT_A_DISASTER:
            # Each page is imported when it is first opened.
            getattr(import_module(f"app.viewer.{page}_page"), f"{page}_page")(reader)
        else:
            tell(_("No disaster yet. Add posts or news about a typhoon or a flood, on the page Add data."))


st.set_page_config("StormChain", layout="wide")
st.html(Path(__file__).with_name("frame.css"))
with address.showing():
    asked = st.query_params.get("lang", "")
    language = st.session_state["language"] = asked if asked in LANGUAGES else preferred(st.context.locale)
    with speaking(language), plain_errors():
        draw(language)
