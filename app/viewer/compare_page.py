"""Two disasters side by side."""

import streamlit as st

from app.blocks import facts
from app.blocks.basics import notice, quiet, section, side_by_side
from app.blocks.comparison import compared_links
from app.language import _
from app.markup import tag
from app.reader import Reader
from app.viewer.drawer import open_drawer
from app.viewer.filters import choose_disaster
from app.viewer.panel import show, tell


def compare_page(reader: Reader) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        first = reader.chain(choose_disaster(reader))
    others = [d.id for d in reader.disasters if first.disaster.id not in (d.id, d.brought_by)]
    with right:
        second = reader.chain(choose_disaster(reader, "other", default=next(iter(others), None), clears=()))
    if first is second:
        tell(_("Choose two different disasters. If there is only one, add texts about another."))
        return
    losses = (
        facts.losses(chain, reader.schema, facts.by_name(reader), places=2, figures=4)
        or quiet(_("No figure of losses is reported."))
        for chain in (first, second)
    )
    links = compared_links(first, second, reader.schema) or notice(_("Neither has a link."))
    note = _("Each disaster's bars have their own scale. A lag runs between stated starts, or from a landfall.")
    show(
        "comparison",
        side_by_side(*(tag("p", quiet(facts.summary(chain))) for chain in (first, second))),
        section(_("Latest losses"), side_by_side(*losses), note=_("Never add these up.")),
        section(_("Links"), links, note=note),
    )
    open_drawer(reader)
