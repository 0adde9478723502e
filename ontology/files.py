"""An ontology file with its imports, which are looked for on the disk as Protégé does, and never fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

from pyoxigraph import NamedNode, Triple

from ontology.errors import StormChainError
from ontology.small_files import read_small
from ontology.syntaxes import parse
from ontology.vocabulary import OWL, TDCOM_IRI, TYPE, local_name

SHIPPED = Path(__file__).with_name("tdcom.owl")

_IMPORTS, _ONTOLOGY = OWL("imports"), OWL("Ontology")
_CATALOG = "catalog-v001.xml"
_SUFFIXES = (".owl", ".rdf", ".ttl", ".owx", ".xml")
_HEADER_BYTES = 20_000


def read_triples(source: Path | bytes) -> list[Triple]:
    """Only the imports that were not found are left as imports. Bare bytes can import only the shipped ontology."""
    triples = _read(source)
    seen = {source.resolve()} if isinstance(source, Path) else set()
    merged = {*_headers(triples)}
    waiting = [(iri, source) for iri in _imports(triples)]
    while waiting:
        iri, importer = waiting.pop()
        if iri in merged or not (path := _locate(iri, importer, seen)):
            continue
        merged.add(iri)
        if path.resolve() not in seen:
            seen.add(path.resolve())
            try:
                more = _read(path)
            except StormChainError as error:
                raise StormChainError(f"its import {path}: {error}") from error
            waiting += [(other, path) for other in _imports(more)]
            headers = _headers(more)
            triples += [t for t in more if t.subject not in headers or t.predicate == _IMPORTS]
    return [t for t in triples if not (t.predicate == _IMPORTS and t.object in merged)]


def _read(source: Path | bytes) -> list[Triple]:
    return parse(read_small(source, "ontology", if_large="Leave its instances out."))


def _headers(triples: list[Triple]) -> set[object]:
    return {t.subject for t in triples if t.predicate == TYPE and t.object == _ONTOLOGY}


def _imports(triples: list[Triple]) -> list[NamedNode]:
    return sorted((t.object for t in triples if t.predicate == _IMPORTS and isinstance(t.object, NamedNode)), key=str)


def _locate(iri: NamedNode, importer: Path | bytes, seen: set[Path]) -> Path | None:
    """A file that the import names is returned even if it has gone, so that losing its classes is an error."""
    ours = SHIPPED if iri.value.rstrip("#") == TDCOM_IRI else None
    if isinstance(importer, bytes):
        return ours
    folder = importer.parent
    named = [path for link in (*_catalogued(iri, folder), iri.value) if (path := _on_disk(link, folder))]
    if found := next(filter(Path.is_file, [*named, folder / Path(local_name(iri)).name]), None):
        return found
    declaring = [path for path in sorted(folder.iterdir()) if path.resolve() not in seen and _declares(path, iri)]
    if len(declaring) > 1:
        raise StormChainError(f"{declaring[0]} and {declaring[1]} are both its import {iri}. Move one away.")
    return next(filter(None, [*declaring, ours, *named]), None)


def _catalogued(iri: NamedNode, folder: Path) -> Iterator[str]:
    if (folder / _CATALOG).is_file():
        try:
            entries = ElementTree.parse(folder / _CATALOG).iterfind(".//{*}uri")
        except ElementTree.ParseError as error:
            raise StormChainError(f"its {_CATALOG} is not XML ({error}). Delete it: Protégé writes it again.") from None
        yield from (entry.get("uri", "") for entry in entries if entry.get("name") == iri.value)


def _on_disk(link: str, folder: Path) -> Path | None:
    parts = urlsplit(link)
    if parts.scheme not in ("", "file") or parts.netloc not in ("", "localhost") or parts.path.startswith("//"):
        return None
    from urllib.request import url2pathname

    return folder / url2pathname(parts.path)


def _declares(path: Path, iri: NamedNode) -> bool:
    if path.suffix.lower() not in _SUFFIXES or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            # The IRI must end there: as a namespace, it heads every export of the graph, and those are large.
            named = re.search(re.escape(iri.value.encode()) + b"[\"'>]", file.read(_HEADER_BYTES))
        return bool(named) and iri in _headers(_read(path))
    except (OSError, StormChainError):
        return False  # a neighbour that cannot be read is not the import
