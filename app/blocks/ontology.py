"""The ontology's classes and links, what it turned away, and what an edit would change."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from app import wording
from app.blocks.basics import chip, notice, quiet, row, section, side_by_side, table, unbroken
from app.language import _, label, term
from app.markup import Content, tag
from kg.ontology.governing import Difference
from kg.ontology.overview import ClassRow, LinkRow
from kg.ontology.rejects import Reject
from kg.ontology.suggestions import Suggestion
from ontology.schema import EVENT_ROOTS, Schema

_MOST_ROWS, _MOST_WORDINGS = 50, 4


def class_tree(classes: Sequence[ClassRow]) -> Content:
    def line(kind: ClassRow) -> Content:
        name = tag("span" if kind.wordings else "b", label(kind), "\u2003", title=kind.name)
        examples = tag(
            "span", "、".join(kind.wordings[:_MOST_WORDINGS]), class_="quiet", title="、".join(kind.wordings)
        )
        return row(
            tag("div", name, examples, class_="clipped", style=f"padding-left:{kind.depth * 14}px"), kind.events_under
        )

    return side_by_side(
        *(
            tag(
                "div",
                table([_("Class"), "#" + _("Events")], (line(c) for c in classes if c.element == element)),
                class_="tree",
            )
            for element in EVENT_ROOTS.values()
        )
    )


def allowed_links(links: Sequence[LinkRow], schema: Schema) -> Content:
    """Each cause with its typical effects and those that the graph has, and then the rest that are allowed."""
    effects = defaultdict(list)
    for link in sorted(links, key=lambda link: -link.stated - link.inferred):
        effects[link.cause].append(link)
    rows = []
    for cause, own in effects.items():
        seen = [link for link in own if link.typical or link.stated or link.inferred]
        chips = [chip(k.effect, schema, " ★" * k.typical, quiet(f" {k.stated} + {k.inferred}")) for k in seen]
        rest = "、".join(label(schema.classes[link.effect]) for link in own if link not in seen)
        more = tag("details", tag("summary", _("{count} more", count=len(own) - len(seen))), quiet(rest))
        rows.append(row(chip(cause, schema), [chips, more if rest else None]))
    note = _("★ marks a typical step, which may be inferred. Numbers count the graph's stated + inferred links.")
    return [tag("p", quiet(note)), table([_("Cause"), _("May lead to")], rows)]


def rejections(rejects: Sequence[Reject], schema: Schema) -> Content:
    rows = [
        row(unbroken(wording.link_title(r.cause, r.effect, schema)), term(r.reason), r.sources, r.sentences[:1])
        for r in rejects[:_MOST_ROWS]
    ]
    headings = [_("Link"), _("Reason"), "#" + _("Sources"), _("Sentence")]
    return table(headings, rows) if rows else notice(_("No stated link was turned away."))


def suggestions(suggested: Sequence[Suggestion], schema: Schema) -> Content:
    rows = [
        row(
            chip(s.subject, schema),
            unbroken(term(s.predicate)),
            chip(s.value, schema) if s.value in schema.classes else unbroken(s.value),
            s.sources,
            s.sentence,
        )
        for s in suggested[:_MOST_ROWS]
    ]
    headings = [_("Class"), _("Change"), "", "#" + _("Sources"), _("Sentence")]
    return table(headings, rows) if rows else notice(_("The texts suggest nothing that the ontology lacks."))


def difference(found: Difference) -> Content:
    def tally(changes: Sequence[str]) -> str:
        return wording.joined(*(f"{term(change)} {count:,}" for change, count in Counter(changes).items()))

    parts: list[tuple[str, list[tuple[str, str, str]]]] = [
        (_("Ontology"), [(c.change, c.subject, c.detail) for c in found.changes]),
        (_("Events"), [(e.change, wording.joined(e.type, e.place, e.name), e.detail or e.quote) for e in found.events]),
        (_("Links"), [(k.change, f"{k.cause} → {k.effect}", term(k.basis)) for k in found.links]),
    ]
    return [
        map(notice, found.warnings),
        (
            section(
                heading,
                table([], (row(unbroken(term(change)), what, how) for change, what, how in rows[:_MOST_ROWS])),
                note=tally([change for change, _what, _how in rows]) or _("No change"),
            )
            for heading, rows in parts
        ),
    ]
