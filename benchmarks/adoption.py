"""Time adopting an edit of the ontology against the first build, as whole commands.

usage: python benchmarks/adoption.py FILE...

It fails if an edit that needs no reasoner takes over a fifth of the first build.
"""

import shutil
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from build import REPEATS, run

MOST_SHARE = 0.2
HEAD = """
@prefix : <https://w3id.org/stormchain/tdcom#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:edit> a owl:Ontology ; owl:imports <https://w3id.org/stormchain/tdcom> .
"""
EDITS = {
    "add a class": ':Stalled a owl:Class ; rdfs:subClassOf :TrafficDamage ; rdfs:label "熄火"@zh .',
    "add a synonym": ':Control skos:altLabel "临时封闭"@zh .',
    "forbid a link": ":Waterlogging :mayNotInduce :PowerOutage .",
}
WITH_HERMIT = {"add a parent (HermiT)": ":TrafficDamage rdfs:subClassOf :PropertyDamage ."}


def main(files: list[str]) -> None:
    seconds: dict[str, list[float]] = {}
    for _ in range(REPEATS):
        with TemporaryDirectory() as folder:
            first, edit = Path(folder, "first"), Path(folder, "edit.ttl")
            seconds.setdefault("first build", []).append(run("build", *files, "-w", first)[0])
            for name, turtle in (EDITS | WITH_HERMIT).items():
                edit.write_text(HEAD + turtle, "utf-8")
                copy = shutil.copytree(first, Path(folder, name))
                seconds.setdefault(name, []).append(run("build", "--ontology", edit, "-w", copy)[0])
    medians = {name: statistics.median(each) for name, each in seconds.items()}
    for name, median in medians.items():
        print(f"{name:24}{median:7.2f} s {median / medians['first build']:6.0%}")
    sys.exit(max(medians[name] for name in EDITS) > MOST_SHARE * medians["first build"])


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
