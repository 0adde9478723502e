"""The disasters with their latest losses, and a search."""

from markupsafe import Markup

from app import outline, wording
from app.blocks import facts
from app.blocks.basics import chip, notice, quiet, row, section, table
from app.blocks.sentences import card
from app.language import _, term
from app.markup import Content, on_click, tag
from app.reader import Reader
from app.viewer import address
from app.viewer.drawer import open_drawer
from app.viewer.panel import show
from kg.views.chain import Chain
from kg.views.disasters import DisasterRow
from kg.views.search import find_events, find_posts
from kg.views.selection import Pick

_MOST_CLASSES, _MOST_FOUND = 5, 15


def overview_page(reader: Reader) -> None:
    hint = _("Search events and posts by word, place, asset or organisation")
    words = address.write_in(hint, "q", placeholder=hint, label_visibility="collapsed", icon=":material/search:")
    show("overview", _found(reader, words) if words else _disasters(reader))
    open_drawer(reader)


def _disasters(reader: Reader) -> Content:
    first = reader.leading()
    rest = reader.disasters[len(first) :]
    headings = [_("Disaster"), _("Kind"), _("Dates"), _("Region"), "#" + _("Texts"), "#" + _("Events")]
    return [
        (_card(reader, chain) for chain in first),
        section(_("Other disasters"), table(headings, map(_row, rest))) if rest else None,
    ]


def _card(reader: Reader, chain: Chain) -> Markup:
    schema, id_, classes = reader.schema, chain.disaster.id, outline.events_by_class(chain)
    impacts = [name for name in outline.in_lanes(classes, schema) if outline.lane(name, schema) == "impact"]
    losses = facts.losses(chain, schema, facts.by_name(reader), places=2, figures=6)
    return tag(
        "div",
        tag(
            "div",
            tag("h2", id_, " ›", **on_click(Pick(disaster=id_))),
            tag("p", quiet(facts.summary(chain))),
            (chip(name, schema, click=Pick(disaster=id_, kind=name)) for name in impacts[:_MOST_CLASSES]),
        ),
        tag("div", losses or quiet(_("No figure of losses is reported."))),
        class_="card",
    )


def _row(d: DisasterRow) -> Markup:
    dates = wording.dates(d.start_time, d.end_time)
    return row(tag("a", d.id), term(d.kind), dates, d.region, d.documents, d.events, click=Pick(disaster=d.id))


def _found(reader: Reader, words: str) -> Content:
    rows = [
        facts.event_row(
            event, reader.schema, hit.through, hit.disaster, click=Pick(disaster=hit.disaster, event=event.id)
        )
        for hit in find_events(reader.store, reader.schema, words, _MOST_FOUND)
        for event in reader.without_links(hit.disaster).events
        if event.id == hit.event
    ]
    posts = [card(sentence, {}) for sentence in find_posts(reader.store, words, _MOST_FOUND)]
    note = _("At most {count} are shown. Add a word to narrow them.", count=_MOST_FOUND)
    return [
        section(_("Events"), facts.event_table(rows, _("Asset or organisation"), _("Disaster")), note=note)
        if rows
        else None,
        section(_("Posts"), posts, note=note) if posts else None,
        None if rows or posts else notice(_("Nothing holds those words. Try fewer or shorter ones.")),
    ]
