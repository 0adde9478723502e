"""Widgets whose state is the page's address, so that a link reopens a view with its filters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

import streamlit as st

from app.language import language

FILTERS = ("place", "class", "days", "basis", "sources", "level", "pick")


def put(changes: Mapping[str, str | Sequence[str] | None]) -> None:
    """All at once, so that they make one step in the browser's history."""
    merged = st.session_state.get("unshown", _current()) | dict(changes)
    st.session_state["unshown"] = {n: [v] if isinstance(v, str) else list(v) for n, v in merged.items() if v}


@contextmanager
def showing() -> Iterator[None]:
    """Changes are kept until they have been drawn: a run that cuts in brings the browser's old address with it."""
    if st.session_state.get("unshown", _current()) != _current():
        st.query_params.from_dict(st.session_state["unshown"])
    yield
    st.session_state.pop("unshown", None)


def choose(
    label: str, name: str, options: Mapping[str, str], *, default: str | None = None, clears: Sequence[str] = ()
) -> str:
    """One of the options' keys, by default the first."""
    chosen = _chosen(name, options, default)
    st.selectbox(label, list(options), format_func=options.__getitem__, **_tied(name, chosen, clears=clears))
    return chosen


def tabs(
    options: Mapping[str, str], name: str = "tab", *, default: str | None = None, clears: Sequence[str] = ()
) -> str:
    """As `choose`, in a row of buttons. They read Markdown, so they are never given users' text."""
    chosen = _chosen(name, options, default)
    look: dict[str, Any] = _tied(name, chosen, clears=clears) | {"required": True, "label_visibility": "collapsed"}
    st.segmented_control(name, list(options), format_func=options.__getitem__, **look)
    return chosen


def choose_several(label: str, name: str, options: Mapping[str, str], **look: Any) -> list[str]:
    chosen = [value for value in st.query_params.get_all(name) if value in options]
    st.multiselect(label, list(options), format_func=options.__getitem__, **_tied(name, chosen), **look)
    return chosen


def switch(label: str, name: str) -> bool:
    return st.toggle(label, **_tied(name, name in st.query_params, lambda on: "1" if on else None))


def write_in(label: str, name: str, default: str = "", *, lines: bool = False, **look: Any) -> str:
    widget: Any = st.text_area if lines else st.text_input
    return str(widget(label, **_tied(name, st.query_params.get(name, default)), **look)).strip()


def choose_days(label: str, name: str, days: Sequence[date]) -> tuple[date, date] | None:
    """A run of the days, or None for all of them."""
    options = [day.isoformat() for day in days]
    first, _, last = st.query_params.get(name, "").partition("..")
    run = [day for day in options if first <= day <= last] or options
    cut = len("2018-") if days[0].year == days[-1].year else 0
    tied = _tied(name, (run[0], run[-1]), lambda ends: "..".join(ends))
    st.select_slider(label, options, (options[0], options[-1]), format_func=lambda day: day[cut:], **tied)
    return None if run == options else (date.fromisoformat(run[0]), date.fromisoformat(run[-1]))


def _current() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _chosen(name: str, options: Mapping[str, str], default: str | None) -> str:
    return next(key for key in (st.query_params.get(name), default, *options) if key is not None and key in options)


def _tied(
    name: str, value: object, written: Callable[[Any], Any] = lambda value: value, *, clears: Sequence[str] = ()
) -> dict[str, Any]:
    key = f"{name}-{language()}"
    st.session_state[key] = value

    def changed() -> None:
        put(dict.fromkeys(clears) | {name: written(st.session_state[key])})

    return {"key": key, "on_change": changed}
