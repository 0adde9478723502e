"""The script that Streamlit runs at every click."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import streamlit as st

from app.language import LANGUAGES, _, preferred, speaking
from app.reader import Reader
from app.viewer import address, session
from app.viewer.panel import plain_errors, tell

_NEED_A_DISASTER = ("overview", "chain", "map", "opinion", "compare")


def page(name: str) -> Callable[[], None]:
    """Each page is imported when it is first opened."""

    def run() -> None:
        reader = session.current_reader()
        if name in _NEED_A_DISASTER and not reader.disasters:
            tell(_("No disaster yet. Add posts or news about a typhoon or a flood, on the page Add data."))
            return
        draw: Callable[[Reader], None] = getattr(import_module(f"app.viewer.{name}_page"), f"{name}_page")
        draw(reader)

    return run


def titles() -> dict[str, str]:
    return {
        "overview": _("Overview"),
        "chain": _("Chain"),
        "map": _("Map"),
        "opinion": _("Opinion"),
        "compare": _("Compare"),
        "query": _("Query"),
        "ontology": _("Ontology"),
        "add": _("Add data"),
    }


st.set_page_config("StormChain", layout="wide")
st.html(Path(__file__).with_name("frame.css"))
language = st.query_params.get("lang", st.session_state.get("language"))
language = st.session_state["language"] = language if language in LANGUAGES else preferred(st.context.locale)
with speaking(language), plain_errors():
    pages = {name: st.Page(page(name), title=title, url_path=name) for name, title in titles().items()}
    st.session_state["pages"] = pages
    opened = st.navigation(list(pages.values()), position="top")
    address.arrive(opened.url_path)
    with st.container(key="top-bar", horizontal=True, vertical_alignment="center", width="content"):
        if session.is_example():
            st.badge(_("Written examples, not real posts"), color="orange")
        address.tabs(LANGUAGES, "lang", default=language)
        session.current_reader()
        session.watch_for_builds()
    opened.run()
