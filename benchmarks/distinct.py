"""Make any number of distinct texts from a corpus, so that neither copies nor caches flatter a benchmark."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path

import msgspec
from ahocorasick_rs import AhoCorasick, MatchKind

from extraction.grounding.places.divisions import gazetteer
from extraction.reading import read
from extraction.records import Document
from extraction.sentences import sentences

# A text takes whole sentences until it reaches a length drawn from its range.
_LENGTHS = {"posts": (20, 150), "articles": (1000, 3000)}
_MOST_TRIES = 10
_NUMBER = re.compile(r"(?<![\d.:/-])([1-9]\d{0,5})(?![\d.:/\-年月级号])([日时点]?)")


def write(corpus: list[str], file: str, count: int, kind: str, more: str, added: int) -> int:
    """Write the texts and some more posts, the same each time, and give the number of characters in the former."""
    recombiner = Recombiner(read(*map(Path, corpus)).documents)
    characters = recombiner.write(Path(file), count, _LENGTHS[kind])
    recombiner.write(Path(more), added, _LENGTHS["posts"])
    return characters


class Recombiner:
    """Each text joins sentences of one file and day, so that it keeps to their disaster. None is made twice."""

    def __init__(self, corpus: Iterable[Document]) -> None:
        self._chance = random.Random(1)
        self._dated = [document for document in corpus if document.time and document.text.strip()]
        if not self._dated:
            raise ValueError("The corpus has no text with a posting time.")
        self._sentences = defaultdict(list)
        for d in self._dated:
            self._sentences[d.file, d.time.date()] += [d.text[start:end] for start, end in sentences(d.text)]
        self._neighbours = _neighbours()
        self._places = AhoCorasick(list(self._neighbours), matchkind=MatchKind.LeftmostLongest)
        self._made: set[int] = set()

    def write(self, path: Path, count: int, lengths: tuple[int, int]) -> int:
        """Write JSON Lines, and return the number of characters in their texts."""
        rows = list(self._rows(count, lengths))
        path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
        return sum(len(row["text"]) for row in rows)

    def _rows(self, count: int, lengths: tuple[int, int]) -> Iterator[dict]:
        chance, wanted, tries = self._chance, len(self._made) + count, _MOST_TRIES * count
        while len(self._made) < wanted:
            if (tries := tries - 1) < 0:
                raise ValueError(f"The corpus is too small to give {count:,} distinct texts.")
            model, length, text = chance.choice(self._dated), chance.randint(*lengths), ""
            while len(text) < length:
                text += chance.choice(self._sentences[model.file, model.time.date()]).strip() + "\n"
            text = _NUMBER.sub(self._other_number, self._moved(text.strip()))
            if hash(text) not in self._made:
                self._made.add(hash(text))
                time = model.time + timedelta(seconds=chance.randrange(3600))
                yield {"id": str(len(self._made)), "time": time, "text": text}

    def _moved(self, text: str) -> str:
        """Half of the cities and counties give way to a neighbour."""
        for _, start, end in reversed(self._places.find_matches_as_indexes(text)):
            if self._chance.random() < 0.5:
                text = text[:start] + self._chance.choice(self._neighbours[text[start:end]]) + text[end:]
        return text

    def _other_number(self, match: re.Match[str]) -> str:
        number, unit = int(match[1]), match[2]
        if unit == "日":
            return f"{max(number - self._chance.randrange(3), 1)}日"
        return f"{self._chance.randrange(24)}{unit}" if unit else str(round(number * self._chance.uniform(0.6, 1.5)))


def _neighbours() -> dict[str, list[str]]:
    """The names that may stand for each. A county's short name is too often a common word to be among them."""
    places, groups = gazetteer(), defaultdict(list)
    for code, name, _, short, *_ in places.divisions.values():
        if (precision := places.precision(code)) in ("city", "county"):
            groups[places.lineage(code)[1], "full"].append(name)
            if precision == "city" and short:
                groups[places.lineage(code)[1], "short"].append(short)
    return {name: group for group in groups.values() for name in group}
