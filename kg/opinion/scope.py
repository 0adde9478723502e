"""The texts that an analysis covers, their phases, and what they lack."""

from collections.abc import Sequence
from datetime import date, datetime

from kg.exports.index import Index
from kg.graph import Node
from kg.opinion.texts import Text, by_disaster, count, days_during, read_texts, when
from kg.timing import Days
from kg.views.disasters import find_disaster, list_disasters
from kg.workspace.folder import Folder
from ontology.errors import StormChainError

_FEW = 20
_FILES_NAMED = 3


class Scope:
    """One disaster's texts, or with no name all of them, each then in the phases of its own disaster."""

    def __init__(self, folder: Folder, name: str | None, during: Days | None = None) -> None:
        store = folder.store()
        self.disaster = find_disaster(list_disasters(store), name) if name else None
        self.index = Index(store.read())
        self.texts = read_texts(self.index)
        if self.disaster:
            self.texts = by_disaster(self.texts, self.index).get(self.disaster.id, [])
            during = during or days_during(self.index.nodes[self.disaster.id])
        self.during = during
        self.phases = {text: text.phase(during if during or name else _own_days(text)) for text in self.texts}
        # A post known only from being quoted was not collected, and nor were others like it.
        self.posts = [p for text in self.texts for p in (text.node, *text.copies) if "quoted" not in p.properties]

    def notes(self) -> list[str]:
        """What a reader must know of the input to read the results."""
        if not self.posts:
            return ["There are no relevant texts to analyse."]
        notes = []
        if len(self.texts) < _FEW:
            notes.append(f"Independent texts: only {len(self.texts)}, too few for themes, clusters or bursts to tell.")
        if undated := sum(when(post) is None for post in self.posts):
            notes.append(f"Texts with no time: {undated:,}. They are in no day, phase or burst.")
        if unfelt := sum("emotion" not in post.properties for post in self.posts):
            notes.append(f"Texts with no emotion: {unfelt:,}. The model that tagged them gives none.")
        if all(text.voice == "unknown" for text in self.texts):
            notes.append("No text has a verification field or a listed author, so every voice is unknown.")
        counted = {_file(post) for post in self.posts if {"reposts", "comments"} & post.properties.keys()}
        if uncounted := sorted({_file(post) for post in self.posts} - counted):
            more = f" and {len(uncounted) - _FILES_NAMED} more" if len(uncounted) > _FILES_NAMED else ""
            names = ", ".join(uncounted[:_FILES_NAMED]) + more
            notes.append(f"No repost or comment counts in {names}, so heat counts only the posts there.")
        return notes


def as_days(days: Sequence[date | str]) -> Days:
    try:
        first, last = (datetime.fromisoformat(str(day)).date() for day in days)
    except (TypeError, ValueError):
        raise StormChainError("Give the first and last day of the disaster, as in 2023-07-30 2023-08-04.") from None
    if last < first:
        raise StormChainError(f"The disaster cannot end on {last}, before it begins on {first}. Swap the two days.")
    return Days(first, last)


def _own_days(text: Text) -> Days | None:
    main = max(text.disasters, key=lambda disaster: (count(disaster, "documents"), disaster.key), default=None)
    return days_during(main) if main else None


def _file(post: Node) -> str:
    return str(post.properties.get("file", "the input"))
