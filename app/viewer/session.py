"""The workspace on show. What is read of it is shared by all visitors, until a build changes it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar, cast

import streamlit as st

from app.language import _, term
from app.reader import Reader, shared_reader, state_of
from app.viewer.panel import tell
from app.viewer.settings import settings
from kg.workspace.summary import Progress
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

T = TypeVar("T")


def is_example() -> bool:
    return not Workspace(settings().workspace).has_graph()


def current_reader() -> Reader:
    st.session_state.update(shown=_state(), held=False)
    return shared_reader(st.session_state["shown"])


def is_stale() -> bool:
    """A graph that cannot be read just now is no reason to take the page away."""
    with suppress(StormChainError):
        return bool(st.session_state["shown"] != _state())
    return False


def is_held() -> bool:
    """Whether the page shows slow work that the visitor asked for, which a refresh would throw away."""
    return bool(st.session_state["held"])


def may_change(*, adding: bool = False) -> bool:
    """If not, it says why."""
    if not settings().allow_changes:
        tell(_("This viewer is read-only. Start it with --allow-changes to make changes."))
    elif is_example() and not adding:
        tell(_("The example cannot be changed. Add your own data first."))
    return settings().allow_changes and (adding or not is_example())


def remembered(name: str, work: Callable[[], T], *inputs: object) -> T:
    """Slow work's last result, until its inputs or the workspace change."""
    key, results = (st.session_state["shown"], inputs), st.session_state.setdefault("remembered", {})
    if name not in results or results[name][0] != key:
        with st.spinner(_("Working…")):
            results[name] = key, work()
    return cast(T, results[name][1])


def asked_for(title: str, instead: str, *inputs: object) -> bool:
    """Whether this visitor has pressed the button for slow work. Until then, it says what is shown `instead`."""
    key, asked = (st.session_state["shown"], inputs), st.session_state.setdefault("asked", set())
    st.session_state["held"] |= key in asked
    if key not in asked:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                tell(instead)
            st.button(title, on_click=asked.add, args=(key,))
    return key in asked


def carry_out(work: Callable[[Progress], T]) -> T:
    """Under a progress bar, and in a thread of its own, since any click stops the page's thread where it stands."""
    bar, stages = st.progress(0.0, _("Working…")), [("", 0, 1)]
    pool = ThreadPoolExecutor(1)
    job = pool.submit(work, lambda stage, done, total: stages.append((stage, done, total)))
    pool.shutdown(wait=False)
    while wait([job], timeout=0.2).not_done:
        stage, done, total = stages[-1]
        bar.progress(done / max(total, 1), f"{term(stage)} {done:,} / {total:,}" if stage else _("Working…"))
    bar.empty()
    return job.result()


def _state() -> tuple[str, object]:
    return state_of(settings().example if is_example() else settings().workspace)
