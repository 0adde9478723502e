"""Tie each event of a document to where it happened."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from extraction.grounding.places.ambiguity import settle
from extraction.grounding.places.coordinates import points
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import find_namings
from extraction.grounding.places.settings import find_home, gather
from extraction.grounding.places.ties import Ties
from extraction.grounding.places.totals import Totals
from extraction.records import Place, Span


class Scene(Struct, frozen=True):
    """Where an event happened: each place of a list, or none if unknown.

    `spot` is a road, bridge or the like in the event's own clause, and `point` a (lon, lat) in its sentence.
    `stated` is False when the places were only carried over from elsewhere in the document.
    """

    places: tuple[Place, ...] = ()
    spot: str | None = None
    point: tuple[float, float] | None = None
    stated: bool = False


class Located(Struct, frozen=True):
    """`places` and `scenes` go by span index. `home` is the narrowest place that the whole document is about."""

    places: dict[int, Place]
    scenes: dict[int, Scene]
    home: Place | None


def locate(text: str, spans: Sequence[Span]) -> Located:
    """Ground a folded text's place spans, and find the scene of every event and action span."""
    layout = Layout(text)
    namings = find_namings(layout, spans)
    codes = settle(layout, namings)
    home = find_home(namings, codes)
    ties = Ties(layout, gather(layout, namings, codes, home), home)
    totals = Totals(layout, ties, home)
    positions = list(points(text).items())
    place = gazetteer().place
    scenes = {}
    for index, span in enumerate(spans):
        if span.element in ("hazard", "impact", "response", "action"):
            tie = totals.widen(span, ties.tie(span))
            point = _point(layout, span, positions)
            scenes[index] = Scene(tuple(map(place, tie.codes)), ties.spot(span), point, tie.stated and bool(tie.codes))
    places = {
        naming.span: place(whole)
        for naming, code in zip(namings, codes, strict=True)
        if naming.span is not None
        and (whole := code or gazetteer().combine(naming.address.members) or gazetteer().common(naming.address.region))
    }
    return Located(places, scenes, place(home) if home else None)


def _point(layout: Layout, span: Span, positions: list[tuple[int, tuple[float, float]]]) -> tuple[float, float] | None:
    """The sentence's last position up to the end of the event's clause, else its next one."""
    if not positions:
        return None
    index = bisect_right(positions, layout.clause(span.start).stop - 1, key=lambda position: position[0])
    near = positions[max(index - 1, 0) : index + 1]
    return next((point for start, point in near if start in layout.sentence(span.start)), None)
