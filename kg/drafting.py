"""A graph being written: the documents, places and quotes that its other nodes all point to."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from extraction.grounding.places import gazetteer
from extraction.records import Place
from extraction.sentences import sentences
from kg.graph import Edge, Graph, Node, Value
from kg.nesting import lineage
from kg.sources import Source

# A post can run on for a thousand characters with no full stop.
_MOST_AROUND = 120


class Draft:
    """Of nodes or edges with one identity, the first stands. Users' text goes through `mask`."""

    def __init__(self, mask: Callable[[str], str]) -> None:
        self.mask = mask
        self._nodes: dict[str, Node] = {}
        self._edges: dict[tuple[str, str, str], Edge] = {}
        self._texts: dict[Source, tuple[str, list[int]]] = {}

    def graph(self) -> Graph:
        return Graph(list(self._nodes.values()), list(self._edges.values()))

    def node(self, key: str, labels: tuple[str, ...], /, **properties: Value | None) -> str:
        if key not in self._nodes:
            self._nodes[key] = Node(key, labels, _present(properties))
        return key

    def edge(self, source: str, kind: str, target: str, /, **properties: Value | None) -> None:
        if (identity := (source, kind, target)) not in self._edges:
            self._edges[identity] = Edge(source, kind, target, _present(properties) if properties else {})

    def source(self, source: Source) -> None:
        for record in (source.kept, *source.copies):
            document = record.document
            text, author = self.mask(document.text), document.author and self.mask(document.author)
            self.node(
                record.key,
                ("Document",),
                id=document.id,
                time=document.time,
                text=text,
                author=author,
                url=document.url,
                file=document.file,
                sheet=document.sheet,
                row=document.row,
                reposts=document.reposts,
                comments=document.comments,
                likes=document.likes,
                check_in=document.check_in and self.mask(document.check_in),
                ip_region=document.ip_region,
                truncated=document.truncated or None,
                quoted=document.quoted or None,
                emotion=None if document.quoted else record.tagging.emotion,
            )
            if record.parent:
                self.edge(record.key, "REPLIES_TO", record.parent)
            if record is source.kept:
                self._texts[source] = text, _breaks(text)
            else:
                self.edge(record.key, "COPY_OF", source.kept.key)
        for place in source.reading.places:
            self.edge(source.kept.key, "MENTIONS", self._place(place.code))

    def locate(self, key: str, place: Place | None) -> None:
        if place:
            self.edge(key, "LOCATED_IN", self._place(place.code))

    def cite(self, spans: Iterable[tuple[Source, int]], kind: str, key: str) -> None:
        """Join each source to a node, quoting the first of its sentences that speaks of it."""
        for source, span in spans:
            if (source.kept.key, kind, key) not in self._edges:
                marked = source.reading.spans[span]
                self.edge(
                    source.kept.key, kind, key, quote=self.quote(source, span, span), start=marked.start, end=marked.end
                )

    def quote(self, source: Source, first: int, last: int) -> str:
        """The sentences that hold a run of spans."""
        text, breaks = self._texts[source]
        start, end = source.reading.spans[first].start, source.reading.spans[last].end
        return quoted(text, start, end, breaks)

    def _place(self, code: str) -> str:
        key = f"place:{code}"
        if key not in self._nodes:
            place = gazetteer().place(code)
            facts = {"id": code, "name": place.name, "level": place.precision, "country": place.country}
            self.node(key, ("Place",), **facts, lon=place.lon, lat=place.lat)
            for around in lineage(code)[1:2]:
                self.edge(key, "WITHIN", self._place(around))
            for member in gazetteer().members(code):
                self.edge(key, "INCLUDES", self._place(member))
        return key


def quoted(text: str, start: int, end: int, breaks: list[int] | None = None) -> str:
    """The sentences that hold a stretch of text."""
    breaks = breaks or _breaks(text)
    opening, closing = breaks[bisect_right(breaks, start) - 1], breaks[bisect_left(breaks, end)]
    return text[max(opening, start - _MOST_AROUND) : min(closing, end + _MOST_AROUND)].strip()


def _breaks(text: str) -> list[int]:
    return [0, *(end for _, end in sentences(text))]


def _present(properties: dict[str, Value | None]) -> dict[str, Value]:
    return {name: value for name, value in properties.items() if value is not None}
