"""Tie each event of a document to where it happened."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.places.addresses import parse
from extraction.grounding.places.ambiguity import Doubts, settle
from extraction.grounding.places.coordinates import points
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import Role, checked_in, find_namings
from extraction.grounding.places.own import OwnPlaces
from extraction.grounding.places.senders import without_senders
from extraction.grounding.places.settings import find_home, gather
from extraction.grounding.places.sites import Sites, train_of
from extraction.grounding.places.strays import without_strays
from extraction.grounding.places.surroundings import Spot, Surroundings
from extraction.grounding.places.ties import Tie, Ties
from extraction.grounding.places.totals import Totals
from extraction.records import Place, Span

NO_OWN_PLACES = OwnPlaces()
_ONE_SCENE = 140  # characters: a longer post is a story, which may roam from where its writer checks in


class Site(Struct, frozen=True):
    """One place of an event. `spot` is a specific place's name, and `candidates` what an unsettled name may mean."""

    place: Place | None = None
    spot: str | None = None
    candidates: tuple[str, ...] = ()


class Scene(Struct, frozen=True):
    """Where an event happened: each division of a list, or none if unknown. `sites` go down to specific places.

    `point` is a (lon, lat) in its sentence.
    `stated` is False when the places were only carried over from elsewhere in the document.
    """

    places: tuple[Place, ...] = ()
    sites: tuple[Site, ...] = (Site(),)
    point: tuple[float, float] | None = None
    stated: bool = False


class Located(Struct, frozen=True):
    """`places` and `scenes` go by span index. `home` is the narrowest division that the whole document is about."""

    places: dict[int, Place]
    scenes: dict[int, Scene]
    home: Place | None


def locate(
    text: str,
    spans: Sequence[Span],
    *,
    check_in: str | None = None,
    ip_region: str | None = None,
    own: OwnPlaces = NO_OWN_PLACES,
) -> Located:
    """Ground a folded text's place spans, and find the scene of every event and action span."""
    layout = Layout(text)
    namings = find_namings(layout, spans, own) + ([checked_in(layout, fold(check_in))] if check_in else [])
    namings = without_strays(namings)
    codes = settle(layout, namings, parse(fold(ip_region)).outermost if ip_region else None)
    namings = without_senders(layout, namings, codes)
    home = find_home(namings, codes)
    ties = Ties(layout, gather(layout, namings, codes, home), home)
    events = {n: span for n, span in enumerate(spans) if span.element in ("hazard", "impact", "response", "action")}
    tied = [(span, ties.tie(span)) for span in events.values()]
    totals, doubts = Totals(layout, ties, home, tied), Doubts(layout, namings, codes)
    named = list(Surroundings(layout, ties, home, own).spots(namings, codes))
    sites = Sites(layout, namings, named, events.values())
    checked = [spot for spot in named if spot.naming.role is Role.CHECK_IN and spot.start <= _ONE_SCENE][-1:]
    plain = {code for naming, code in zip(namings, codes, strict=True) if code and not naming.address.spot}
    positions = list(points(text).items())
    place = gazetteer().place
    scenes = {}
    for index, (span, nearest) in zip(events, tied, strict=True):
        counted = totals.is_counted(span)
        tie = totals.widen(span, nearest, counted=counted)
        spots = sites.of(span) if span.element != "action" else []
        if counted and (len(spots) > 1 or tie.codes != nearest.codes):
            spots = []  # one count for them all, or for more, is their division's
        is_pinned = bool(spots) and any(spot.place for spot in spots)
        stated = is_pinned or (tie.stated and bool(tie.codes))
        if checked and not (spots or tie.stated or counted or span.element == "action"):
            spots = [spot for spot in checked if _agrees(spot, tie)]
        open_ = doubts.around(spots[0].start, tie.codes) if spots else doubts.of(span, tie.codes)
        divisions, found = _divisions(tie.codes, open_)
        if spots:
            found = _sites(spots, tie, plain, open_)
        if span.element == "impact" and not is_pinned and (train := train_of(layout, span)):
            found = tuple(replace(site, spot=train) for site in found)
        scenes[index] = Scene(divisions, found, _point(layout, span, positions) if positions else None, stated)
    places = {
        naming.span: place(whole)
        for naming, code in zip(namings, codes, strict=True)
        if naming.span is not None
        and (whole := code or gazetteer().combine(naming.address.members) or gazetteer().common(naming.address.region))
    }
    places |= {spot.naming.span: spot.place for spot in named if spot.place and spot.naming.span is not None}
    return Located(places, scenes, place(home) if home else None)


def _agrees(check_in: Spot, tie: Tie) -> bool:
    """A check-in is where the poster stood, so it counts only in the city that the post is about."""
    if not (check_in.place and len(tie.codes) == 1):
        return False
    return gazetteer().is_local(tie.codes[0]) and gazetteer().within(check_in.place.code, tie.codes[0])


@lru_cache(maxsize=8192)
def _divisions(codes: tuple[str, ...], candidates: tuple[str, ...]) -> tuple[tuple[Place, ...], tuple[Site, ...]]:
    places = tuple(map(gazetteer().place, codes))
    return places, tuple(Site(place, None, candidates) for place in places or (None,))


def _sites(spots: Sequence[Spot], tie: Tie, plain: set[str], candidates: tuple[str, ...]) -> tuple[Site, ...]:
    """`plain` has the divisions that are named for themselves, which a list may mix with its spots: 海宴镇、南丰村."""
    divisions = tuple(map(gazetteer().place, tie.codes)) or (None,)
    sites = (
        Site(place, spot.name, candidates) for spot in spots for place in ([spot.place] if spot.place else divisions)
    )
    is_mixed = tie.setting and tie.setting.start <= spots[0].start < tie.setting.end
    covered = {code for spot in spots if spot.place for code in gazetteer().lineage(spot.place.code)}
    others = [Site(gazetteer().place(code)) for code in tie.codes if is_mixed and code in plain and code not in covered]
    return tuple(dict.fromkeys([*sites, *(others if covered else ())]))


def _point(layout: Layout, span: Span, positions: list[tuple[int, tuple[float, float]]]) -> tuple[float, float] | None:
    """The sentence's last position up to the end of the event's clause, else its next one."""
    index = bisect_right(positions, layout.clause(span.start).stop - 1, key=lambda position: position[0])
    near = positions[max(index - 1, 0) : index + 1]
    return next((point for start, point in near if start in layout.sentence(span.start)), None)
