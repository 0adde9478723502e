"""What is read from a file's columns, and from one text."""

from collections.abc import Sequence

from app import wording
from app.blocks.basics import chip, notice, quiet, row, section, table, tile, tiles, unbroken
from app.blocks.sentences import highlighted
from app.language import _, term
from app.markup import Content, tag
from extraction.records import Intake, Mention, Reading, Unreadable
from kg.masking import mask
from kg.workspace.summary import Summary
from ontology.schema import Schema

_FIRST_ROWS, _LONGEST_CELL = 5, 120


def preview(columns: dict[str, dict[str, str | None]], intake: Intake) -> Content:
    """`columns` gives each file's columns, with the field that each is read as."""
    listed = (
        tag(
            "p",
            tag("b", file, " "),
            (
                tag("span", name, field and f" → {term(field)}", class_="chip used" if field else "chip")
                for name, field in own.items()
            ),
        )
        for file, own in columns.items()
    )
    rows = (
        row(
            unbroken(f"{d.time:%Y-%m-%d %H:%M}" if d.time else term("undated")),
            unbroken(mask(d.author or "")),
            mask(d.text)[:_LONGEST_CELL],
        )
        for d in intake.documents[:_FIRST_ROWS]
    )
    note = wording.counted(len(intake.documents), "text")
    headings = [term(field).capitalize() for field in ("time", "author", "text")]
    return section(_("Preview"), listed, table(headings, rows), _set_aside(intake.unreadable), note=note)


def built(s: Summary) -> Content:
    added = {_("rows read"): s.read, _("new"): s.new, _("read before"): s.repeated, _("unreadable"): s.unreadable}
    whole = {_("texts kept"): s.kept, _("copies"): s.copies, _("irrelevant"): s.irrelevant}
    whole |= {_("disasters"): s.disasters, _("events"): s.events, _("stated links"): s.stated_links}
    first, second = (tiles(tile(f"{count:,}", name) for name, count in counts.items()) for counts in (added, whole))
    return [section(_("Added"), first) if s.read else None, section(_("The workspace now"), second)]


def extracted(text: str, reading: Reading, schema: Schema) -> Content:
    text = mask(text)
    words = [text[span.start : span.end] for span in reading.spans]
    marked = highlighted(text, ((span.start, span.end, span.element) for span in reading.spans))
    elements = dict.fromkeys(span.element for span in reading.spans)
    headings = [_("Words"), _("Class"), _("Status"), _("Place"), _("Time"), _("Figures")]
    return [
        None if reading.relevant else notice(_("This does not read as a text about a typhoon or a flood.")),
        tag("blockquote", tag("p", marked), quiet([(tag("mark", term(name), class_=name), " ") for name in elements])),
        tag("p", _("Emotion: {emotion}", emotion=term(reading.emotion))) if reading.emotion else None,
        table(headings, (_mention(m, words[m.span], schema) for m in reading.mentions)) if reading.mentions else None,
        tag("h3", _("Links")) if reading.causes else None,
        (tag("p", words[cause], " → ", words[effect]) for cause, effect in reading.causes),
    ]


def _mention(mention: Mention, words: str, schema: Schema) -> Content:
    kind, time = schema.classes[mention.kind], mention.time
    return row(
        words,
        chip(mention.kind, schema),
        term(mention.status),
        mask(mention.place.name) if mention.place else None,
        wording.period(time.start, time.end) if time and time.basis == "stated" else term("undated"),
        wording.joined(*(f"{wording.property_label(m.property, kind)} {wording.amount(m)}" for m in mention.measures)),
    )


def _set_aside(rows: Sequence[Unreadable]) -> Content:
    heading = _("{count} rows cannot be read, and will be set aside:", count=len(rows))
    return notice("\n".join([heading, *(mask(str(row)) for row in rows[:_FIRST_ROWS])])) if rows else None
