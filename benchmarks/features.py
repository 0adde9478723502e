"""What is timed on each input, through the command line, the API and the pages, and what it must reach."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from timing import STORMCHAIN, Timed, call, command

PAGE_SECONDS = 2
ADDED = 100
_PATIENCE = 180  # seconds, for anything that tags no whole input
_QUERY = "MATCH (e:Impact) RETURN e.type, count(*)"
_ONTOLOGY = """
@prefix : <https://w3id.org/stormchain/tdcom#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:edit> a owl:Ontology ; owl:imports <https://w3id.org/stormchain/tdcom> .
"""
_NEW_CLASS = ':Stalled a owl:Class ; rdfs:subClassOf :TrafficDamage ; rdfs:label "熄火"@zh .'


@dataclass
class Input:
    """Some distinct texts, in a folder with the workspace built from them and more posts to add."""

    kind: str
    count: int
    folder: Path
    characters: int = 0

    def __post_init__(self) -> None:
        self.name, self.file = f"{self.count:,} {self.kind}", self.folder / "texts.jsonl"
        self.more, self.workspace = self.folder / "more.jsonl", self.folder / "workspace"

    def build(self) -> Timed:
        shutil.rmtree(self.workspace, ignore_errors=True)
        return command("build", self.file, "-w", self.workspace)

    def built(self) -> Path:
        if not self.workspace.exists():
            self.build()
        return self.workspace

    def scratch(self) -> Path:
        shutil.rmtree(folder := self.folder / "scratch", ignore_errors=True)
        folder.mkdir()
        return folder

    def copy(self) -> Path:
        copy = shutil.copytree(self.built(), self.scratch() / "workspace")
        os.sync()  # or the measured command would wait for these writes too
        return copy

    def read(self, *arguments: object) -> Timed:
        return command(*arguments, "-w", self.built(), patience=_PATIENCE)

    def change(self, *arguments: object) -> Timed:
        return command(*arguments, "-w", self.copy(), patience=_PATIENCE)

    def adopt(self, turtle: str) -> Timed:
        (edit := self.folder / "edit.ttl").write_text(_ONTOLOGY + turtle, "utf-8")
        return self.change("build", "--ontology", edit)

    def export(self, name: str) -> Timed:
        return self.read("export", self.scratch() / name, "--disaster", self.disaster)

    def api(self, function: str, *arguments: object) -> Timed:
        seconds, timed = call(__name__, function, *arguments, patience=_PATIENCE)
        return Timed(seconds, timed.megabytes)

    def pages(self) -> Timed:
        (seconds, megabytes), _ = call("viewer", "pages", self.built(), patience=_PATIENCE)
        return Timed(max(seconds.values()), megabytes)

    @cached_property
    def disaster(self) -> str:
        return self._first("disasters")["id"]

    @cached_property
    def event(self) -> str:
        return self._first("query", "MATCH (e:Impact) RETURN e.id AS id LIMIT 1")["id"]

    @property
    def post(self) -> str:
        with self.file.open("rb") as lines:
            return json.loads(lines.readline())["id"]

    def _first(self, *arguments: str) -> dict:
        return json.loads(subprocess.check_output([STORMCHAIN, *arguments, "--json", "-w", self.built()]))[0]


class Feature(NamedTuple):
    """One that is `slow` is left out for an input of over 3 million characters, unless everything is asked for."""

    name: str
    measure: Callable[[Input], Timed]
    slow: bool = False


BUILD = Feature("`build`", Input.build)
EXTRACT = Feature("`extract`", lambda i: command("extract", i.file), slow=True)
ADD = Feature(f"`build` of {ADDED} more posts", lambda i: i.change("build", i.more))
QUICK = [
    Feature("`--help`", lambda _: command("--help")),
    Feature("`disasters`", lambda i: i.read("disasters")),
    Feature("`query`, simple", lambda i: i.read("query", _QUERY)),
]
EDITS = [
    Feature("Adopt a new class", lambda i: i.adopt(_NEW_CLASS)),
    Feature("Adopt a synonym", lambda i: i.adopt(':Control skos:altLabel "临时封闭"@zh .'), slow=True),
    Feature("Adopt a forbidden link", lambda i: i.adopt(":Waterlogging :mayNotInduce :PowerOutage ."), slow=True),
]
PARTS = {
    "targets": [BUILD, EXTRACT, ADD, *QUICK],
    "reading": [
        Feature("`chain`", lambda i: i.read("chain")),
        Feature("`query toll`", lambda i: i.read("query", "toll")),
        Feature("`texts`", lambda i: i.read("texts")),
        Feature("`opinion`", lambda i: i.read("opinion", "--json")),
        Feature("`report`", lambda i: i.read("report", "-o", i.scratch() / "report.html")),
        Feature("`export` to CSV", lambda i: i.export("tables")),
        Feature("`export` to Excel", lambda i: i.export("chain.xlsx"), slow=True),
        Feature("`export` to OWL", lambda i: i.export("chain.ttl"), slow=True),
    ],
    "pages": [Feature("Pages: the slowest step", Input.pages)],
    "api": [
        Feature("API: `add` of a DataFrame", lambda i: i.api("add", i.scratch() / "workspace", i.file), slow=True),
        Feature(f"API: `add` of {ADDED} more posts", lambda i: i.api("add", i.copy(), i.more)),
        Feature(f"API: `watch`, {ADDED} posts appended", lambda i: i.api("follow", i.copy(), i.more)),
        Feature("API: `chain`, `query` and `heat`", lambda i: i.api("ask", i.built())),
    ],
    "changes": [
        Feature("`build` with nothing new", lambda i: i.change("build", i.file)),
        Feature("`correct reject`", lambda i: i.change("correct", "reject", i.event)),
        Feature("`remove` a post", lambda i: i.change("remove", "--post", i.post), slow=True),
        *EDITS,
        Feature(
            "Adopt a second parent, with HermiT",
            lambda i: i.adopt(":TrafficDamage rdfs:subClassOf :PropertyDamage ."),
            slow=True,
        ),
    ],
}


def add(path: str, file: str) -> float:
    from pandas import read_json

    from stormchain import Workspace

    posts = read_json(file, lines=True, dtype=False)
    began = time.perf_counter()
    Workspace(path).add(posts)
    return time.perf_counter() - began


def follow(path: str, file: str) -> float:
    """From a collector's write until the graph has it, once a first row has started the watch."""
    from stormchain import Workspace

    rows, growing = Path(file).read_bytes(), Path(path).with_name("growing.jsonl")
    growing.write_bytes(rows.splitlines(keepends=True)[0])
    builds = (update for update in Workspace(path).watch(growing) if update.summary)
    next(builds)
    began = time.perf_counter()
    with growing.open("ab") as collector:
        collector.write(rows)
    next(builds)
    return time.perf_counter() - began


def ask(path: str) -> float:
    from stormchain import Workspace

    began, workspace = time.perf_counter(), Workspace(path)
    workspace.chain()
    workspace.query(_QUERY)
    workspace.opinion(workspace.disasters()[0].id).heat()
    return time.perf_counter() - began
