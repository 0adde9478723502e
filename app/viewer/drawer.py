"""The drawer that a click opens: the sentences behind events or links, their figures and their emotions."""

import streamlit as st

from app.blocks.evidence import cards, details, heading
from app.language import _, speaking
from app.reader import Reader
from app.viewer import address
from app.viewer.correcting import correct_event, correct_link
from app.viewer.panel import current_pick, plain_errors, show, tell
from kg.views import evidence
from kg.views.chain import Chain
from kg.views.places import DIVISIONS
from kg.views.selection import Pick, picked

_FIRST_SENTENCES, _MOST_SENTENCES = 6, 60


def open_drawer(reader: Reader, chain: Chain | None = None, *, disaster: str | None = None) -> None:
    """Within a filtered chain, or else the disaster that the pick or the page names."""
    if current_pick():
        dialog = st.dialog(
            _("Evidence"), width="medium", position="right", on_dismiss=lambda: address.put({"pick": None})
        )
        dialog(_drawer)(reader, chain, disaster)


def _drawer(reader: Reader, chain: Chain | None, disaster: str | None) -> None:
    """A click in the drawer runs this alone, and not the page."""
    with address.showing(), speaking(st.session_state["language"]), plain_errors():
        pick = current_pick() or Pick()
        chain = chain or reader.chain(pick.disaster or disaster)
        events, links = picked(chain, pick)
        if not events:
            tell(_("This is no longer in the chain, or a filter hides it."))
            return
        most = _MOST_SENTENCES if st.session_state.get("more") == pick else _FIRST_SENTENCES
        if links:
            sentences = evidence.stating(reader.store, links, most)
        else:
            sentences = evidence.citing(reader.store, [pick.figure] if pick.figure else [e.id for e in events], most)
        show("evidence", heading(reader, chain, pick, events, links), cards(reader, chain, sentences, events, links))
        with st.container(horizontal=True):
            if len(sentences) == _FIRST_SENTENCES == most:
                st.button(_("More sentences"), on_click=lambda: st.session_state.update(more=pick))
            if pick.site and chain.places[pick.site].level in DIVISIONS and st.button(_("Zoom in here")):
                address.put({"place": pick.site, "level": None, "all": None, "pick": None})
                st.rerun()
        if len(links) == 1:
            correct_link(reader, links[0])
        elif len(events) == 1 and not links:
            correct_event(reader, events[0], sentences)
        show("details", details(reader, chain, events, links))
