"""Forms that correct an event, a link or a disaster, and the list of corrections made."""

from collections.abc import Callable
from datetime import datetime, time
from functools import partial
from typing import Any, get_args

import streamlit as st

from app import wording
from app.blocks.basics import quiet, row, table
from app.language import _, label, term
from app.reader import Reader
from app.viewer import address
from app.viewer.panel import plain_errors, show
from app.viewer.session import carry_out, may_change
from extraction.records import Status
from kg.views.chain import Chain, ChainEvent, ChainLink
from kg.views.evidence import Sentence

_EXCERPT = 40


def correct_link(reader: Reader, link: ChainLink) -> None:
    with st.expander(_("Correct this")):
        if _may_correct(reader) and st.button(_("Reject this link")):
            _apply(partial(reader.workspace.corrections.reject_link, link.cause, link.effect))


def correct_event(reader: Reader, event: ChainEvent, sentences: list[Sentence]) -> None:
    with st.expander(_("Correct this")):
        if not _may_correct(reader):
            return
        with st.form(f"correct-{event.id}", border=False):
            texts = {s.post.key: f"{n}. {s.post.text[s.start : s.end][:_EXCERPT]}" for n, s in enumerate(sentences, 1)}
            scopes = {"": _("The whole event")} | texts
            document = st.selectbox(_("Applies to"), list(scopes), format_func=scopes.__getitem__) or None
            changes, corrections = _changes(reader, event), reader.workspace.corrections
            with st.container(horizontal=True):
                saved, rejected = st.form_submit_button(_("Save"), type="primary"), st.form_submit_button(_("Reject"))
        if rejected:
            _apply(partial(corrections.reject, event.id, document))
        elif saved:
            _apply(partial(corrections.change, event.id, document, **changes))


def corrections_made(reader: Reader, chain: Chain) -> None:
    corrections, id_ = reader.workspace.corrections, chain.disaster.id
    made = corrections.list()
    with st.expander(_("Corrections ({count}), and renaming, merging or splitting this disaster", count=len(made))):
        rows = (
            row(c.number, f"{c.made:%Y-%m-%d %H:%M}", term(c.action), c.subject, c.change, quiet(c.reason))
            for c in made
        )
        show("corrections", table([], rows))
        if not _may_correct(reader):
            return
        with _line("undo"):
            number = st.selectbox(_("Correction"), [correction.number for correction in reversed(made)])
            if st.form_submit_button(_("Undo"), disabled=not made) and number:
                _apply(partial(corrections.undo, number))
        with _line("rename"):
            name = st.text_input(_("New name"))
            if st.form_submit_button(_("Rename")):
                _apply(partial(corrections.rename, id_, name))
        with _line("merge"):
            into = st.selectbox(_("Merge into"), [d.id for d in reader.disasters if d.id != id_], None, placeholder="")
            if st.form_submit_button(_("Merge")) and into:
                _apply(partial(corrections.merge, id_, into))
        with _line("split"):
            name, since, place = (
                st.text_input(_("New name")),
                st.text_input(_("From the day")),
                st.text_input(_("In the place")),
            )
            if st.form_submit_button(_("Split off")):
                _apply(partial(corrections.split, id_, name, since=since or None, place=place or None))


def _may_correct(reader: Reader) -> bool:
    if (allowed := may_change()) and reader.is_large:
        st.caption(_("This workspace is large, so each correction takes a while."))
    return allowed


def _line(name: str) -> Any:
    return st.form(name, border=False).container(horizontal=True, vertical_alignment="bottom", width=720)


def _changes(reader: Reader, event: ChainEvent) -> dict[str, Any]:
    """The event's fields as widgets, and those of them that the user has changed."""
    schema, kind = reader.schema, reader.schema.classes[event.type]
    classes = {name: label(schema.classes[name]) for name in (event.type, *schema.tagger_classes)}
    before = {"kind": event.type, "status": "occurred", "place": event.place or "", "time": _written(event)}
    left, right = st.columns(2)
    after = {
        "kind": left.selectbox(_("Class"), list(classes), format_func=classes.__getitem__),
        "status": right.selectbox(
            _("Status"), get_args(Status), format_func={s: term(s) for s in get_args(Status)}.__getitem__
        ),
        "place": left.text_input(_("Place"), before["place"]).strip(),
        "time": right.text_input(_("Time"), before["time"], placeholder="2018-09-16 17:00").strip(),
    }
    figures: dict[str, float] = {}
    for n, figure in enumerate(event.figures):
        title = f"{wording.property_label(figure.property, kind)} ({figure.unit})"
        field = (left, right)[n % 2].number_input(
            title, 0.0, value=None, placeholder=wording.amount(figure), format="%g"
        )
        figures |= {} if field is None else {figure.property: field}
    return {name: value for name, value in after.items() if value != before[name]} | {"figures": figures}


def _written(event: ChainEvent) -> str:
    def moment(when: datetime) -> str:
        return when.strftime("%Y-%m-%d" if when.time() in (time.min, time(23, 59, 59)) else "%Y-%m-%d %H:%M")

    return "..".join(dict.fromkeys(moment(when) for when in (event.start_time, event.end_time) if when))


def _apply(correction: Callable[[], object]) -> None:
    """A correction may change the ids of what it touches, so the drawer closes."""
    with plain_errors():
        carry_out(lambda _progress: correction())
        address.put({"pick": None})
        st.toast(_("Saved. The graph has been derived again."))
        st.rerun()
