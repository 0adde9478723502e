"""One disaster's chain by class and in time, with its losses."""

import streamlit as st

from app.blocks import facts
from app.blocks.basics import quiet, section
from app.charts.class_chain import class_chain
from app.charts.timeline import timeline
from app.language import _
from app.markup import tag
from app.reader import Reader
from app.report.briefing import briefing
from app.viewer import address
from app.viewer.correcting import corrections_made
from app.viewer.drawer import open_drawer
from app.viewer.filters import filter_bar
from app.viewer.panel import download, show, tell
from kg.views.selection import narrow

_MOST_EVENTS = 15


def chain_page(reader: Reader) -> None:
    whole, filters = filter_bar(reader, links=True)
    chain, schema = narrow(whole, filters), reader.schema
    if not chain.events:
        tell(_("No event fits. Widen a filter, or choose another disaster."))
        corrections_made(reader, whole)
        return
    heading, tools = st.columns([5, 2], vertical_alignment="center")
    with heading:
        show("heading", tag("h2", _("Chain by class"), tag("small", facts.summary(whole)), class_="clipped"))
    with tools, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        picture = class_chain(chain, schema, every_link=address.switch(_("Every link"), "every"))
        download(_("Picture"), lambda: picture, f"{chain.disaster.id}.svg")
        download(_("Report"), lambda: briefing(reader, whole), f"{chain.disaster.id}.html")
    show(
        "chain",
        picture,
        quiet(_("Point at a class to see all its links. Click a class or a link to read its sentences.")),
    )
    show("timeline", section(_("Timeline"), timeline(chain, schema, filters.days), facts.course(whole)))
    losses = facts.losses(chain, schema, facts.by_name(reader))
    events = facts.event_table(facts.event_row(event, schema) for event in chain.events[:_MOST_EVENTS])
    show(
        "facts",
        section(_("Latest losses"), losses, note=_("Never add these up.")) if losses else None,
        section(_("Best attested events"), events),
    )
    corrections_made(reader, whole)
    open_drawer(reader, chain)
