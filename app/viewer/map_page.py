"""A disaster's events and track on the map."""

import streamlit as st

from app.blocks.basics import quiet
from app.charts.event_map import event_map, fitting_level, framing
from app.language import _, term
from app.reader import Reader
from app.viewer import address
from app.viewer.drawer import open_drawer
from app.viewer.filters import filter_bar
from app.viewer.panel import show, tell
from app.viewer.settings import settings
from kg.views.selection import Filters, narrow
from kg.views.sites import LEVELS


def map_page(reader: Reader) -> None:
    whole, filters = filter_bar(reader, links=False)
    chain = narrow(whole, filters)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        levels = st.container(width="content")
        everything = address.switch(_("Whole track and all places"), "all")
        tiles = settings().tiles if settings().tiles and address.switch(_("Online base map"), "tiles") else None
    # Only the place moves the frame, so that it holds still under the time slider.
    around = framing(narrow(whole, Filters(filters.place)), filters.place, everything=everything)
    with levels:
        names = {name: term(name).capitalize() for name in LEVELS}
        level = address.tabs(names, "level", default=fitting_level(around))
    if not any(event.place for event in chain.events):
        tell(_("No event with a place fits. Widen a filter, or choose another disaster."))
    picture = event_map(
        chain, reader.schema, level=level, around=around, chosen=filters.place, days=filters.days, tiles=tiles
    )
    show("map", picture, quiet(_("Click a place to read its sentences, or to zoom in on it.")))
    open_drawer(reader, chain)
