"""One disaster as a single HTML file, which runs no script and loads nothing."""

from functools import partial

from markupsafe import Markup

from app import outline, wording
from app.blocks import facts, opinion
from app.blocks.basics import chip, notice, quiet, row, section, style, table, unbroken
from app.blocks.sentences import quoted
from app.charts.class_chain import class_chain
from app.charts.event_map import event_map, fitting_level, framing
from app.charts.timeline import timeline
from app.language import _, language, term
from app.markup import Content, fragment, tag
from app.reader import Reader
from app.report.sources import Sources
from kg.views.chain import Chain
from kg.views.evidence import citing, stating
from kg.views.selection import Pick, picked

_MOST_LINKS, _MOST_PLACES = 10, 3


def briefing(reader: Reader, chain: Chain) -> str:
    schema, sources, around = reader.schema, Sources(), framing(chain)
    title = _("{name}: disaster chain briefing", name=chain.disaster.id)
    losses = facts.losses(chain, schema, lambda figure: sources.cite(citing(reader.store, [figure.key], 2)))
    caveat = _("Read from news and posts by a program. A figure can be wrong or misread: check its source first.")
    tables = partial(reader.opinion, chain.disaster.id, None)
    body = fragment(
        tag("h1", title),
        tag("p", facts.summary(chain)),
        tag("p", quiet(caveat)),
        section(_("Chain by class"), class_chain(chain, schema), facts.course(chain)),
        section(
            _("Latest losses"), losses or notice(_("No figure of losses is reported.")), note=_("Never add these up.")
        ),
        section(_("Timeline"), timeline(chain, schema)),
        section(_("Map"), event_map(chain, schema, level=fitting_level(around), around=around)),
        _links(reader, chain, sources),
        _responses(reader, chain, sources),
        opinion.over_time(tables),
        opinion.by_phase_and_voice(tables),
        opinion.themes(tables),
        section(_("Sources"), sources.listed(outline.lanes(chain, schema))),
    )
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    )
    page = [tag("head", head, tag("title", title), tag("style", Markup(style()))), tag("body", body, class_="blocks")]
    return f"<!doctype html>\n{tag('html', page, lang=language())}\n"


def _links(reader: Reader, chain: Chain, sources: Sources) -> Content:
    rows, lanes = [], outline.lanes(chain, reader.schema)
    for link in [link for link in chain.class_links if link.stated][:_MOST_LINKS]:
        sentences = stating(reader.store, picked(chain, Pick(kind=link.effect, cause=link.cause))[1], 3)
        shortest = min(sentences, key=lambda sentence: sentence.end - sentence.start, default=None)
        ends = unbroken(chip(link.cause, reader.schema), "→ ", chip(link.effect, reader.schema))
        rows.append(
            row(ends, link.sources, [quoted(shortest, lanes), " ", sources.cite([shortest])] if shortest else None)
        )
    return (
        section(_("Best attested links"), table([_("Link"), "#" + _("Sources"), _("Sentence")], rows)) if rows else None
    )


def _responses(reader: Reader, chain: Chain, sources: Sources) -> Content:
    schema, classes, rows = reader.schema, outline.events_by_class(chain), []
    for name in (name for name in outline.in_lanes(classes, schema) if outline.lane(name, schema) == "response"):
        events = sorted(classes[name], key=lambda event: not event.place)
        lines = [
            tag(
                "div",
                wording.joined(e.place, wording.event_title(e), wording.when(e), facts.figures(e, schema)),
                " ",
                sources.cite(
                    citing(reader.store, [figure.key for figure in e.figures[:3]] or [e.id], len(e.figures[:3]) or 1)
                ),
            )
            for e in events[:_MOST_PLACES]
        ]
        rows.append(
            row(term(schema.classes[name].phase or ""), chip(name, schema), sum(e.sources for e in events), lines)
        )
    headings = [_("Phase"), _("Class"), "#" + _("Reports"), _("Best attested events")]
    return section(_("Responses"), table(headings, rows)) if rows else None
