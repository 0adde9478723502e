"""A workspace's ontology, as `Workspace.ontology` gives it. The pipeline is imported on use."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from warnings import warn

from msgspec import Struct

from kg.exports.saving import save
from kg.ontology.adopted import ontology_of, remember
from kg.ontology.changes import Change, changes
from kg.ontology.effects import EventChange, LinkChange, effects
from kg.ontology.overview import ClassRow, LinkRow, allowed_links, class_tree
from kg.stores.embedded import EmbeddedStore
from kg.workspace.folder import Folder
from ontology.errors import StormChainError
from ontology.files import SHIPPED
from ontology.owl import Ontology, shipped
from ontology.schema import Schema

if TYPE_CHECKING:
    from kg.ontology.rejects import Reject
    from kg.ontology.review import Accepted, Review, Source
    from kg.ontology.suggestions import Suggestion
    from kg.workspace.record_file import RecordFile

LEAST_SOURCES = 3


class Difference(Struct, frozen=True):
    """What an ontology says differently, and what adopting it would do to the graph."""

    changes: list[Change]
    events: list[EventChange]
    links: list[LinkChange]
    warnings: list[str]


class WorkspaceOntology:
    """Nothing here changes the workspace. `Workspace.add(ontology=...)` adopts a file."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    @property
    def current(self) -> Ontology:
        return ontology_of(self._folder)

    @property
    def schema(self) -> Schema:
        return self.current.schema

    def classes(self) -> list[ClassRow]:
        return class_tree(self.schema, self._store())

    def links(self) -> list[LinkRow]:
        return allowed_links(self.schema, self._store())

    def rdf_xml(self) -> bytes:
        """The whole ontology, with what it imported."""
        return SHIPPED.read_bytes() if self.current is shipped() else self.current.serialized()

    def export(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write it as RDF/XML. A file that has been edited since is replaced only with `force`."""
        file, content = Path(path).expanduser(), self.rdf_xml()
        if file.resolve().parent == self._folder.path.resolve() and file.suffix not in (".owl", ".rdf"):
            raise StormChainError(f"{file} could be one of the workspace's own files. End its name with .owl.")

        def write(draft: Path) -> None:
            draft.write_bytes(content)

        if not (file.is_file() and file.read_bytes() == content):
            save({file: write}, ledger=self._folder.ledger_file, force=force)

    def check(self, source: "Source") -> "Review":
        """Run our own checks and HermiT on a file, given by its path or its content."""
        from kg.ontology.review import check

        return check(source)

    def accept(self, source: "Source") -> "Accepted":
        """A file that passes the checks, with its warnings, ready for `Workspace.add`. Any other is refused."""
        from kg.ontology.review import accept

        return accept(source, self.current)

    def adoption(self, source: "Source | Accepted | None") -> "Callable[[RecordFile], object]":
        """The change to the records by which a build adopts a file, if one is given."""
        if source is None:
            return lambda records: None
        accepted = source if isinstance(source, tuple) else self.accept(source)
        for warning in () if accepted is source else accepted.warnings:
            warn(warning, stacklevel=3)
        return lambda records: remember(records, accepted.ontology)

    def diff(self, source: "Source") -> Difference:
        """A file that fails the checks is refused, as it would be on adopting it."""
        from kg.workspace.building import preview

        current, (edited, warnings) = self.current, self.accept(source)
        if not self._store() or edited.schema == current.schema:
            return Difference(changes(current, edited), [], [], warnings)
        old_graph, before = preview(self._folder)
        new_graph, after = preview(self._folder, lambda knowledge: knowledge._replace(schema=edited.schema))
        lapsing = sorted(after.corrector.lapsed.items() - before.corrector.lapsed.items())
        warnings += [f"Correction {number} would no longer apply: {reason}" for number, reason in lapsing]
        return Difference(changes(current, edited), *effects(old_graph, new_graph), warnings)

    def rejects(self) -> list["Reject"]:
        """The stated links that the gate turned away."""
        from kg.ontology.rejects import kept_rejects

        with self._folder.reading() as records:
            return kept_rejects(records)

    def suggestions(self, *, least: int = LEAST_SOURCES, wordings: bool = True) -> list["Suggestion"]:
        """The wordings and links that at least so many independent texts have, and the ontology lacks.

        Only the search for wordings reads the whole graph.
        """
        from kg.graph import Graph
        from kg.ontology.suggestions import suggestions

        graph = self._folder.store().read() if wordings else Graph([], [])
        return suggestions(graph, self.rejects(), self.schema, least=least)

    def fragment(self, suggested: list["Suggestion"]) -> str:
        """Suggestions as OWL in Turtle, to review and import."""
        from kg.ontology.suggestions import fragment

        return fragment(suggested, self.current)

    def _store(self) -> EmbeddedStore | None:
        return self._folder.store() if self._folder.has_graph() else None
