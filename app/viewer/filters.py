"""The choice of a disaster, and the filters that the chain and the map share."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from app import outline
from app.language import _, label, term
from app.reader import Reader
from app.viewer import address
from kg.views.chain import Chain
from kg.views.places import DIVISIONS, outwards
from kg.views.selection import Filters
from ontology.schema import EVENT_ROOTS, Schema

_LEAST_SOURCES = (1, 2, 3, 5, 10, 20)


def choose_disaster(
    reader: Reader, name: str = "disaster", *, default: str | None = None, clears: Sequence[str] = address.FILTERS
) -> str:
    """The default stays for the visit, or a page would change its subject when another disaster overtakes it."""
    ids = {disaster.id: disaster.id for disaster in reader.disasters}
    kept = st.session_state.setdefault("defaults", {})
    if kept.get(key := (name, st.query_params.get("disaster"))) not in ids:
        kept[key] = default or next(iter(ids))
    return address.choose(_("Disaster"), name, ids, default=kept[key], clears=clears)


def filter_bar(reader: Reader, *, links: bool) -> tuple[Chain, Filters]:
    columns = st.columns([3, 3, 3.4, 4.4, 2.2, 2.2], gap="small")
    with columns[0]:
        chain = reader.chain(choose_disaster(reader))
    with columns[1]:
        place = address.choose(_("Place"), "place", {"": _("Everywhere")} | _places(chain), clears=["level"])
    with columns[2]:
        chosen = address.choose_several(_("Class"), "class", _classes(chain, reader.schema), placeholder=_("All"))
    with columns[3], st.container(key="days"):
        days = sorted({when.date() for event in chain.events if (when := event.start_time or event.first_reported)})
        run = address.choose_days(_("Days"), "days", days) if len(days) > 1 else None
    with columns[4]:
        least = address.choose(_("Sources of an event"), "sources", {str(n): f"≥ {n}" for n in _LEAST_SOURCES})
    with columns[5]:
        bases = {"": _("All"), "stated": term("stated"), "inferred": term("inferred")}
        basis = address.choose(_("Links"), "basis", bases) if links else None
    classes = {name for name in reader.schema.classes if any(reader.schema.is_a(name, kind) for kind in chosen)}
    return chain, Filters(place or None, classes, run, basis or None, int(least))


def _places(chain: Chain) -> dict[str, str]:
    """The most reported first, each with the place around it, which tells namesakes apart."""
    reports: Counter[str] = Counter()
    for event in chain.events:
        for place in outwards(chain.places, event.place_id):
            reports[place.id] += event.sources
    areas = (chain.places[id_] for id_, _n in reports.most_common())
    return {
        place.id: f"{place.name} · {chain.places[place.within].name}" if place.within else place.name
        for place in areas
        if place.level in (*DIVISIONS, "country")
    }


def _classes(chain: Chain, schema: Schema) -> dict[str, str]:
    names = [*EVENT_ROOTS, *outline.in_lanes(outline.events_by_class(chain), schema)]
    return {name: label(schema.classes[name]) for name in names}
