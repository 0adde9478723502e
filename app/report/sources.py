"""The report's numbered sources."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from app.blocks.sentences import citation, quoted
from app.markup import fragment, tag
from kg.views.evidence import Sentence


class Sources:
    """Sentences are numbered in the order in which they are first cited."""

    def __init__(self) -> None:
        self._cited: dict[tuple[str, int], tuple[int, Sentence]] = {}

    def cite(self, sentences: Sequence[Sentence]) -> Markup:
        numbers = [self._cited.setdefault((s.post.key, s.start), (len(self._cited) + 1, s))[0] for s in sentences]
        return fragment(tag("a", f"[{number}]", href=f"#source-{number}", class_="cited") for number in numbers)

    def listed(self, lanes: Mapping[str, str]) -> Markup:
        items = (
            tag("li", quoted(sentence, lanes), " ", citation(sentence.post), id=f"source-{number}")
            for number, sentence in self._cited.values()
        )
        return tag("ol", items, class_="sources")
