"""A disaster's heading, losses, course and events."""

from collections.abc import Callable, Iterable

from markupsafe import Markup

from app import outline, wording
from app.blocks.basics import chip, quiet, row, table, tile, tiles, unbroken
from app.blocks.sentences import source_name
from app.language import _, label
from app.markup import Content, fragment, tag
from app.reader import Reader
from kg.views.chain import Chain, ChainEvent, Figure
from kg.views.selection import Pick
from ontology.schema import Schema

_MOST_REGIONS = 4

Cite = Callable[[Figure], Content]


def summary(chain: Chain) -> str:
    regions = outline.regions(chain)
    more = f" +{len(regions) - _MOST_REGIONS}" if len(regions) > _MOST_REGIONS else ""
    return wording.joined(wording.overview(chain.disaster), "、".join(regions[:_MOST_REGIONS]) + more)


def by_name(reader: Reader) -> Cite:
    return lambda figure: source_name(reader.source(figure.key))


def losses(chain: Chain, schema: Schema, cite: Cite, *, places: int = 6, figures: int = 12) -> Markup:
    """Each figure with its own as-of time and source."""
    return fragment(
        (
            tag("h4", wording.where(local[0].event)),
            tiles(
                tile(
                    wording.amount(loss.figure),
                    wording.loss_label(loss, schema),
                    quiet(wording.as_of(loss.figure, chain.disaster.year) or _("with no date")),
                    quiet(cite(loss.figure)),
                    click=Pick(disaster=chain.disaster.id, event=loss.event.id, figure=loss.figure.key),
                )
                for loss in local[:figures]
            ),
        )
        for local in outline.main_losses(chain, schema, places).values()
    )


def course(chain: Chain) -> Markup | None:
    steps = outline.milestones(chain)
    return table([], (row(*wording.course_step(step)) for step in steps)) if steps else None


def figures(event: ChainEvent, schema: Schema, most: int = 3) -> str:
    kind = schema.classes[event.type]
    return wording.joined(
        *(f"{wording.property_label(f.property, kind)} {wording.amount(f)}" for f in event.figures[:most])
    )


def event_row(event: ChainEvent, schema: Schema, *more: Content, click: Pick | None = None) -> Markup:
    title = wording.event_title(event)
    named = title not in (label(schema.classes[event.type]), schema.classes[event.type].label_zh)
    return row(
        [chip(event.type, schema), title if named else None],
        wording.where(event),
        unbroken(wording.when(event)),
        figures(event, schema),
        event.sources,
        *more,
        click=click or Pick(event=event.id),
    )


def event_table(rows: Iterable[Markup], *more: str) -> Markup:
    return table([_("Event"), _("Place"), _("Time"), _("Latest figures"), "#" + _("Sources"), *more], rows)
