"""Public opinion on one disaster. Only the open tab is worked out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.blocks import opinion
from app.language import _
from app.markup import Content
from app.reader import Reader
from app.viewer import address
from app.viewer.drawer import open_drawer
from app.viewer.filters import choose_disaster
from app.viewer.panel import show, tell
from app.viewer.session import asked_for

_SAMPLE = 1500
_FROM_THE_TEXTS = ("place", "bursts", "polarity")


def opinion_page(reader: Reader) -> None:
    left, right = st.columns([1, 4], vertical_alignment="bottom")
    with left:
        disaster = choose_disaster(reader)
    schema = reader.schema
    tabs: dict[str, tuple[str, Callable[[], Content]]] = {
        "time": (_("Emotions and heat"), lambda: [opinion.over_time(tables), opinion.by_phase_and_voice(tables)]),
        "place": (_("By place and class"), lambda: opinion.by_place_and_class(tables, schema)),
        "themes": (_("Themes"), lambda: opinion.themes(tables)),
        "clouds": (_("Place clouds"), lambda: opinion.place_clouds(reader.chain(disaster), schema)),
        "bursts": (_("Bursts"), lambda: opinion.bursts(tables, schema)),
        "polarity": (_("Polarity"), lambda: opinion.polarity(tables)),
    }
    with right:
        tab = address.tabs({name: title for name, (title, _draw) in tabs.items()})
    if tab in ("time", "place") and (unfelt := reader.analysis(disaster, _SAMPLE).without_emotion()):
        tell(_("Texts with no emotion: {count}. The model that tagged them gives none.", count=f"{unfelt:,}"))
    tables = partial(reader.opinion, disaster, _sample(reader, disaster) if tab in _FROM_THE_TEXTS else _SAMPLE)
    with st.spinner(_("Working…")):
        show("opinion", tabs[tab][1]())
    open_drawer(reader, disaster=disaster)


def _sample(reader: Reader, disaster: str) -> int | None:
    texts = reader.analysis(disaster, _SAMPLE).size()
    instead = _(
        "These counts are from a random sample of {sample} of the {texts} texts, which can miss what is rare.",
        sample=f"{_SAMPLE:,}",
        texts=f"{texts:,}",
    )
    whole = texts > _SAMPLE and asked_for(_("Use all texts (takes a while)"), instead, "opinion", disaster)
    return None if whole else _SAMPLE
