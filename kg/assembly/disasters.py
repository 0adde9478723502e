"""The piece that holds every disaster, and each cyclone's piece of states."""

from collections import Counter
from collections.abc import Iterable, Mapping

from extraction.grounding.places import gazetteer
from kg.assembly.drafting import Draft
from kg.assembly.events import times
from kg.assembly.pieces import Pieces
from kg.fusion.event import Event
from kg.fusion.states import State
from kg.fusion.story import Story
from kg.graph import Graph, Value
from kg.polls.votes import distinct


def disasters_piece(stories: Mapping[str, Story], events: Iterable[Event]) -> Graph:
    draft, counts = Draft(), Counter([event.disaster for event in events])
    for id_, story in sorted(stories.items()):
        disaster = story.disaster
        draft.node(
            id_,
            ("Disaster",),
            id=id_,
            name=disaster.name,
            kind=disaster.kind,
            year=disaster.year,
            region=gazetteer().place(disaster.region).name if disaster.region else None,
            **times(story.period),
            documents=story.documents,
            sources=story.sources,
            events=counts[id_],
        )
        if disaster.brought_by:
            draft.edge(disaster.brought_by.id, "BRINGS", id_)
    return draft.graph()


def course_piece(disaster: str, states: Iterable[State], pieces: Pieces) -> Graph:
    """A forecast has its own label and edge, so that no query for the course can take one by mistake."""
    draft = Draft()
    for state in states:
        forecast = state.basis == "forecast"
        key = draft.node(
            state.key(disaster),
            ("TyphoonForecast" if forecast else "TyphoonState",),
            **state.readings,
            **_position(state, pieces),
            basis=state.basis,
            time=state.period.start,
            end_time=state.period.end,
            issued=state.issued,
            action=state.action,
            grade=state.grade,
            agency=state.agency and pieces.mask(state.agency),
            sources=distinct(report.voters for report in state.reports),
        )
        draft.edge(disaster, "HAS_FORECAST" if forecast else "HAS_STATE", key)
        if state.place:
            draft.edge(key, "LOCATED_IN", pieces.place(state.place.code))
    return draft.graph()


def _position(state: State, pieces: Pieces) -> dict[str, Value | None]:
    """Its coordinates, or else the centre of its place, and which of them that is."""
    if state.point:
        return {"lon": state.point[0], "lat": state.point[1], "precision": "coordinates"}
    place = state.place and pieces.atlas.place(state.place.code)
    return {"lon": place.lon, "lat": place.lat, "precision": place.precision} if place else {}
