"""A real workspace of texts with their tags written in (see tests/marked.py), so that no model decides a test."""

from datetime import datetime

from extraction.records import Document, Tagging
from kg.stores.embedded import EmbeddedStore
from kg.workspace.building import build
from kg.workspace.folder import Folder
from stormchain import Workspace
from tests.marked import unmark


class MarkedWorkspace(Workspace):
    """It is its own tagger. A text with no mark is irrelevant."""

    fingerprint = "marked"

    def __init__(self, path, *posts):
        super().__init__(path)
        self.folder, self._taggings = Folder(self.path), {}
        if posts:
            self.post(*posts)

    def post(self, *posts, file="posts.jsonl", **options):
        """Add (id, time, marked text) posts, each perhaps with a dict of other fields."""
        documents = []
        for row, (id_, time, marked, *fields) in enumerate(posts, 1):
            text = self.known(marked)
            documents.append(Document(id_, datetime.fromisoformat(time), text, file=file, row=row, **dict(*fields)))
        with self.folder.writing() as records:
            return build(documents, records, EmbeddedStore(self.folder.graph_file), tagger=self, **options)

    def known(self, marked):
        """The plain text, whose tags the workspace now knows."""
        text, tagging = unmark(marked)
        self._taggings[text] = tagging if tagging.spans else Tagging(False)
        return text

    def tag(self, posts):
        return (self._taggings.get(post.text, Tagging(False)) for post in posts)

    def graph(self):
        return self.folder.store().read()

    def events(self, label="Event"):
        """Each event's properties by its place and class, as in 台山市Gale."""
        graph = self.graph()
        names = {node.key: node.properties.get("name") for node in graph.nodes}
        places = {edge.source: names[edge.target] for edge in graph.edges if edge.type == "LOCATED_IN"}
        found = (node for node in graph.nodes if label in node.labels)
        return {places.get(node.key, "") + node.properties["type"]: node.properties for node in found}

    def id(self, event, label="Event"):
        return self.events(label)[event]["id"]

    def links(self):
        names = {event["id"]: name for name, event in self.events().items()}
        edges = (edge for edge in self.graph().edges if edge.type in ("INDUCES", "PROMPTS"))
        return {(names.get(edge.source), names.get(edge.target)) for edge in edges}
