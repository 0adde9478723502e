"""Which files an export writes, from its path and format."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from kg.exports.csv_file import write_csv
from kg.exports.geojson import write_geojson
from kg.exports.graphml import write_graphml
from kg.exports.saving import Writer
from kg.exports.tables import NAMES, tabulate
from kg.graph import Graph
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from ontology.owl import Ontology

Format = Literal["csv", "xlsx", "geojson", "graphml", "owl", "ttl", "shacl"]

DEFAULT_NAME = "stormchain-export"
_BY_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".geojson": "geojson",
    ".json": "geojson",
    ".graphml": "graphml",
    ".owl": "owl",
    ".rdf": "owl",
    ".ttl": "ttl",
    ".shacl": "shacl",
}


def destination(given: str, wanted: Format | None) -> tuple[Format, list[Path]]:
    """Every file gets its format's suffix, so none can be one of the workspace's own, even with `force`."""
    if wanted and wanted not in _BY_SUFFIX.values():
        raise StormChainError(f"There is no format {wanted}. Give one of {', '.join(get_args(Format))}.")
    path = Path(given).expanduser()
    is_folder = path.is_dir() or given.endswith(("/", "\\"))
    suffix = "" if is_folder else path.suffix.lower()
    if named := _BY_SUFFIX.get(suffix):
        if wanted not in (None, named):
            raise StormChainError(f"{path} is not a name for {wanted}. Change its suffix, or leave --format out.")
        return named, [path]
    if suffix and not wanted:
        raise StormChainError(f"No format ends in {suffix}. Give a folder, or one of {', '.join(_BY_SUFFIX)}.")
    if wanted is None or wanted == "csv":
        return "csv", [path / f"{name}.csv" for name in NAMES]
    return wanted, [Path(f"{path / DEFAULT_NAME if is_folder else path}.{wanted}")]


def writers(graph: Graph, format: Format, paths: list[Path], ontology: "Ontology") -> dict[Path, Writer]:
    if format in ("owl", "ttl", "shacl"):
        from kg.semantic.files import write_individuals, write_shapes

        write = partial(write_individuals, graph, turtle=format == "ttl") if format != "shacl" else write_shapes
        return dict.fromkeys(paths, partial(write, ontology))
    if format == "graphml":
        return dict.fromkeys(paths, partial(write_graphml, graph))
    from kg.exports.workbook import write_workbook

    tables = tabulate(graph, ontology.schema)
    if format == "csv":
        return {path: partial(write_csv, tables.get(path.stem.lower(), tables["events"])) for path in paths}
    return dict.fromkeys(paths, partial(write_workbook if format == "xlsx" else write_geojson, tables))
