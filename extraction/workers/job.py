"""The work that each document needs by itself, tagging and grounding, in a form that other processes can take on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from extraction.grounding.grounder import Grounder
from extraction.grounding.places.own import Entry, OwnPlaces
from extraction.records import Document, Reading, Tagging
from extraction.reposts import own_part
from ontology.schema import Schema

if TYPE_CHECKING:
    from extraction.tagging.tagger import Tagger

Ticket = TypeVar("Ticket")

# Work is counted in the characters that could be tagged in the same time.
_BATCH = 15_000
_FOR_EACH_DOCUMENT = 15
_GROUNDING_ALONE = 1 / 6


class Task(NamedTuple):
    """`parent` is the text that the document answers. A job with no tagger is given the `tagging`."""

    document: Document
    parent: str | None = None
    tagging: Tagging | None = None

    def work(self) -> float:
        return (len(self.document.text) + _FOR_EACH_DOCUMENT) * (_GROUNDING_ALONE if self.tagging else 1)


class Result(NamedTuple):
    tagging: Tagging
    reading: Reading


class Job:
    """A pickled job carries its model, ontology and places. With `quotes`, it also grounds what a repost quotes."""

    def __init__(self, tagger: "Tagger | None", schema: Schema, places: OwnPlaces, quotes: bool = False) -> None:
        self.tagger, self._schema, self._places, self._quotes = tagger, schema, places, quotes
        self._grounder = Grounder(schema, places)

    def __reduce__(self) -> tuple[object, ...]:
        return _received, (self.tagger, self._schema, self._places.entries, self._quotes)

    def __call__(self, tasks: Iterable[Task]) -> Iterator[Result]:
        """A result for each task, in order."""
        tasks, ahead = tee(tasks)
        for task, tagging in zip(tasks, self._taggings(ahead), strict=True):
            read = (task.document, tagging) if self._quotes else own_part(task.document, tagging)
            yield Result(tagging, self._grounder.ground(*read))

    def _taggings(self, tasks: Iterable[Task]) -> Iterator[Tagging]:
        if not self.tagger:
            return (task.tagging for task in tasks if task.tagging)
        from extraction.tagging.tagger import Post

        return self.tagger.tag(Post(task.document.text, task.parent) for task in tasks)


# Does a job's tasks somewhere, and gives the results in order.
Workers = Callable[[Job, Iterable[Task]], Iterator[Result]]


def in_batches(
    tasks: Iterable[Task],
    start: Callable[[list[Task]], Ticket],
    finish: Callable[[Ticket], list[Result]],
    ahead: Callable[[], int],
) -> Iterator[Result]:
    """Only so many batches are started `ahead` of the oldest, so that memory stays bounded."""
    started: deque[Ticket] = deque()
    for batch in _batches(tasks):
        started.append(start(batch))
        while len(started) > ahead():
            yield from finish(started.popleft())
    while started:
        yield from finish(started.popleft())


def _batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    tasks = iter(tasks)
    while batch := take(tasks, _BATCH):
        yield batch


def take(tasks: Iterator[Task], work: float) -> list[Task]:
    """The next tasks, until they come to this much work or run out."""
    taken = []
    for task in tasks:
        taken.append(task)
        if (work := work - task.work()) <= 0:
            break
    return taken


def _received(tagger: "Tagger | None", schema: Schema, places: list[Entry], quotes: bool) -> Job:
    return Job(tagger, schema, OwnPlaces(places), quotes)
