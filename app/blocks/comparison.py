"""Two disasters' links, side by side."""

from markupsafe import Markup

from app import wording
from app.blocks.basics import bar, chip, quiet, row, table
from app.charts.canvas import OTHER, SERIES
from app.language import _
from app.markup import Content, on_click, tag
from kg.views.chain import Chain, ClassLink
from kg.views.lags import Lag, class_lags
from kg.views.selection import Pick
from ontology.schema import Schema

_FIRST_ROWS = 12

Pair = tuple[str, str]


def compared_links(first: Chain, second: Chain, schema: Schema) -> Content:
    """Those that both had, then each one's own. Bars are scaled within a disaster, whose texts may be far fewer."""
    chains = (first, second)
    links = [{(link.cause, link.effect): link for link in chain.class_links} for chain in chains]
    lags = [class_lags(chain) for chain in chains]
    longest = [max((link.stated + link.inferred for link in each.values()), default=1) for each in links]

    def line(pair: Pair) -> Markup:
        cells = (cell for n in (0, 1) for cell in _cells(chains[n], links[n].get(pair), lags[n].get(pair), longest[n]))
        return row([chip(pair[0], schema), "→ ", chip(pair[1], schema)], *cells)

    def listed(pairs: list[Pair]) -> Markup:
        headings = [_("Link"), first.disaster.id, _("Median lag"), second.disaster.id, _("Median lag")]
        return tag("div", table(headings, map(line, pairs)), class_="even")

    shared = sorted(links[0].keys() & links[1].keys(), key=lambda p: (-min(each[p].sources for each in links), p))
    groups = [(_("In both"), shared)]
    groups += [
        (_("Only in {name}", name=chains[n].disaster.id), [p for p in links[n] if p not in shared]) for n in (0, 1)
    ]
    return [
        (
            tag("h3", heading, " ", quiet(wording.counted(len(pairs), "link"))),
            listed(pairs[:_FIRST_ROWS]),
            tag("details", tag("summary", _("{count} more", count=len(rest))), listed(rest))
            if (rest := pairs[_FIRST_ROWS:])
            else None,
        )
        for heading, pairs in groups
        if pairs
    ]


def _cells(chain: Chain, link: ClassLink | None, lag: Lag | None, longest: int) -> list[Content]:
    if not link:
        return [quiet("—"), None]
    shares = bar({"stated": link.stated, "inferred": link.inferred}, {"stated": SERIES[0], "inferred": OTHER}, longest)
    pick = Pick(disaster=chain.disaster.id, kind=link.effect, cause=link.cause)
    counts = _("{stated} stated, {inferred} inferred", stated=link.stated, inferred=link.inferred)
    return [
        tag("div", shares, quiet(counts), class_="measured", **on_click(pick)),
        [_("{hours} h", hours=round(lag.hours)), quiet(f" n={lag.links}")] if lag else quiet(_("no stated times")),
    ]
