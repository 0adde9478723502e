"""The graph as flat tables, in which a row can be read without looking anything up."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from kg.exports.addresses import standardised
from kg.exports.index import Index
from kg.graph import Graph, Node, Value
from ontology.schema import Schema

Row = Mapping[str, Value | None]

_PLACE = "place place_level place_code country province city county lon lat precision"
_COLUMNS = {
    "events": "id disaster element type type_zh name level start_time end_time time_basis first_reported phase "
    f"{_PLACE} sources organizations assets",
    "links": "disaster cause cause_type cause_type_zh cause_place relation effect effect_type effect_type_zh "
    "effect_place basis confidence sources cause_start_time effect_start_time cause_id effect_id",
    "figures": "disaster type type_zh name place place_level province city county property property_zh low value unit "
    "bound as_of latest partial sources event_id id",
    "evidence": "disaster supports claim type place quote document_id time author url file row copies "
    "event_id cause_id figure_id",
    "track": f"disaster time end_time action grade wind_force wind_speed pressure agency {_PLACE} sources",
    "addresses": "event_id disaster type type_zh name day time_basis province city county township specific_place "
    "address status status_code lon lat precision sources",
}
NAMES = tuple(_COLUMNS)
_BOUNDS = {"about": "≈", "over": ">", "under": "<"}


class Table(NamedTuple):
    """A row may lack some of the columns, and hold others that are not exported."""

    columns: list[str]
    rows: list[Row]


def tabulate(graph: Graph, schema: Schema) -> dict[str, Table]:
    index = Index(graph)
    disasters = sorted(index.labelled("Disaster"), key=lambda disaster: disaster.properties["documents"], reverse=True)
    in_order = [event for disaster in disasters for event in sorted(_events(index, disaster, schema), key=_by_time)]
    events = {str(event["event_id"]): event for event in in_order}
    figures = list(_figures(index, events, schema))
    rows = {
        "events": in_order,
        "addresses": list(map(standardised, in_order)),
        "links": list(_links(index, events)),
        "figures": figures,
        "evidence": list(_evidence(index, events, figures)),
        "track": [state for disaster in disasters for state in sorted(_track(index, disaster), key=_by_time)],
    }
    measured = sorted({str(figure["property"]) for figure in figures if figure["latest"]})
    return {name: Table(_COLUMNS[name].split() + (measured if name == "events" else []), rows[name]) for name in NAMES}


def _by_time(row: Row) -> Value:
    return next(filter(None, map(row.get, ("time", "start_time", "first_reported"))), datetime.max)


def _events(index: Index, disaster: Node, schema: Schema) -> Iterator[Row]:
    for event in index.sources(disaster, "PART_OF"):
        kind = schema.classes.get(str(event.properties["type"]))
        yield {
            **event.properties,
            **_where(index, event),
            "event_id": event.key,
            "disaster": disaster.key,
            "element": event.labels[1].lower(),
            "type_zh": kind.label_zh if kind else None,
            "organizations": _names(index.targets(event, "CARRIED_OUT_BY")),
            "assets": _names(index.targets(event, "AFFECTS")),
        }


def _names(nodes: Iterable[Node]) -> str | None:
    return "; ".join(sorted(str(node.properties["name"]) for node in nodes)) or None


def _where(index: Index, node: Node) -> Row:
    """A place with no point of its own takes that of the nearest one around it, and `precision` says so."""
    places = [place.properties for place in index.places(node)]
    if not places:
        return {}
    names = {str(place["level"]): place["name"] for place in places}
    if str(names.get("province")).endswith("市"):  # a municipality is both
        names["city"] = names["province"]
    point = next((place for place in places if "lon" in place), {})
    return {
        **{level: names.get(level) for level in ("province", "city", "county", "township")},
        "specific_place": names.get("spot") or names.get("line"),
        "country": names.get("country", "中国" if "province" in names else None),
        "place": places[0]["name"],
        "place_level": places[0]["level"],
        "place_code": places[0]["id"],
        "lon": point.get("lon"),
        "lat": point.get("lat"),
        "precision": point.get("level"),
    }


def _links(index: Index, events: Mapping[str, Row]) -> Iterator[Row]:
    for key, effect in events.items():
        for link in index.edges_to(index.nodes[key], "INDUCES", "PROMPTS"):
            ends = {**_end("cause", events[link.source]), **_end("effect", effect)}
            yield {**link.properties, **ends, "disaster": effect["disaster"], "relation": link.type}


def _end(role: str, event: Row) -> Row:
    columns = ("id", "type", "type_zh", "place", "start_time")
    return {role: event["name"]} | {f"{role}_{column}": event.get(column) for column in columns}


def _figures(index: Index, events: Mapping[str, Row], schema: Schema) -> Iterator[Row]:
    labels = {measured.name: measured.label_zh for kind in schema.classes.values() for measured in kind.properties}
    for key, event in events.items():
        history = index.targets(index.nodes[key], "HAS_FIGURE")
        history.sort(key=lambda f: (f.properties["property"], f.properties.get("as_of", datetime.min)))
        for figure in history:
            label = labels.get(str(figure.properties["property"]))
            yield {**event, **figure.properties, "id": figure.key, "property_zh": label}


def _evidence(index: Index, events: Mapping[str, Row], figures: Iterable[Row]) -> Iterator[Row]:
    def quotes(node: Node, subject: Row, **claim: Value | None) -> list[Row]:
        about = {column: subject.get(column) for column in ("disaster", "type", "place", "event_id")} | claim
        found: list[Row] = []
        for edge in index.edges_to(node, "REPORTS", "STATES"):
            document = index.nodes[edge.source]
            source = {"document_id": document.properties.get("id"), "copies": len(index.edges_to(document, "COPY_OF"))}
            quote = edge.properties.get("quote") or node.properties.get("quote")
            found.append({**document.properties, **source, **about, "quote": quote})
        return sorted(found, key=_by_time)

    for key, event in events.items():
        yield from quotes(index.nodes[key], event, supports="event", claim=event["name"])
        for statement in index.sources(index.nodes[key], "EFFECT"):
            (cause,) = index.targets(statement, "CAUSE")
            link = f"{cause.properties['name']} → {event['name']}"
            yield from quotes(statement, event, supports="link", claim=link, cause_id=cause.key)
    for figure in figures:
        key = str(figure["id"])
        yield from quotes(index.nodes[key], figure, supports="figure", claim=_amount(figure), figure_id=key)


def _amount(figure: Row) -> str:
    amount = "–".join(f"{figure[end]:.15g}" for end in ("low", "value") if end in figure)
    return f"{figure['property']} {_BOUNDS.get(str(figure['bound']), '')}{amount}{figure['unit']}"


def _track(index: Index, disaster: Node) -> Iterator[Row]:
    for state in index.targets(disaster, "HAS_STATE"):
        where, own = _where(index, state), state.properties
        # A state whose texts give no coordinates carries its place's point.
        is_stated = "lon" in own and (own["lon"], own["lat"]) != (where.get("lon"), where.get("lat"))
        yield {**where, **own, "disaster": disaster.key} | ({"precision": "coordinates"} if is_stated else {})
