"""Wordings and links that the texts use often and the ontology lacks, as rows and as an OWL fragment to review."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import pyoxigraph
from msgspec import Struct

from extraction.folding import fold
from extraction.word_vectors import word_vectors
from kg.assembly.drafting import quoted
from kg.graph import Graph
from kg.ontology.rejects import Reject
from ontology.owl import Ontology
from ontology.schema import Schema
from ontology.vocabulary import PREFIXES, TDCOM, TDCOM_IRI

_WORDING = re.compile("(?!.*[一二两三四五六七八九十百千万多数][余多]?[人名户间棵条处辆个])[\u4e00-\u9fff]{2,8}")
# Of the texts that have it, since a wording is an event wherever it stands.
_LEAST_SHARE = 0.6
_LEAST_COSINE = 0.7


class Suggestion(Struct, frozen=True):
    """To give the class `subject` a `predicate` with `value`: a wording, or the class of an effect."""

    subject: str
    label: str
    predicate: Literal["altLabel", "mayInduce", "mayPrompt"]
    value: str
    sources: int
    basis: str
    sentence: str


def suggestions(graph: Graph, rejected: Sequence[Reject], schema: Schema, *, least: int) -> list[Suggestion]:
    """Wordings, then links, each the commonest first. `least` is how many independent texts must have one."""
    wordings = sorted(_wordings(graph, schema, least), key=lambda found: (-found.sources, found.value))
    return [
        *wordings,
        *(_link(r, schema) for r in rejected if r.reason == "not in the ontology" and r.sources >= least),
    ]


def _link(reject: Reject, schema: Schema) -> Suggestion:
    link: Literal["mayInduce", "mayPrompt"]
    link = "mayPrompt" if schema.classes[reject.effect].element == "response" else "mayInduce"
    basis = f"stated as a cause of {reject.effect_label}"
    return Suggestion(reject.cause, reject.cause_label, link, reject.effect, reject.sources, basis, reject.sentences[0])


def _wordings(graph: Graph, schema: Schema, least: int) -> Iterator[Suggestion]:
    """Those that the tagger keeps giving one class, where Word2Vec too puts them near a wording of that class.

    Word2Vec alone would not do: it puts a word as near to its neighbours in a sentence as to its synonyms.
    """
    known = {name: [fold(wording) for wording in kind.wordings] for name, kind in schema.classes.items()}
    texts, tagged = _texts_and_tags(graph)
    for wording, classes in tagged.items():
        ((name, count),) = classes.most_common(1)
        if count < least or not _WORDING.fullmatch(wording):
            continue
        if any(other in wording for wordings in known.values() for other in wordings):
            continue
        having = [text for text in texts.values() if wording in text]
        nearest, cosine = word_vectors().nearest(wording, known[name] or [wording])
        if count >= _LEAST_SHARE * len(having) and cosine >= _LEAST_COSINE:
            start = (text := min(having, key=len)).index(wording)
            sentence = quoted(text, start, start + len(wording))
            basis = f"tagged so in {count}" + f", cosine {cosine:.2f} to {nearest}" * bool(known[name])
            yield Suggestion(name, schema.classes[name].label_zh, "altLabel", wording, len(having), basis, sentence)


def _texts_and_tags(graph: Graph) -> tuple[dict[str, str], dict[str, Counter[str]]]:
    """The independent texts by key, and for each wording of an event, how many of them give it each class."""
    nodes = {node.key: node for node in graph.nodes}
    copies = {edge.source for edge in graph.edges if edge.type == "COPY_OF"}
    documents = sorted(key for key, node in nodes.items() if node.labels[0] == "Document" and key not in copies)
    texts = {key: fold(str(nodes[key].properties["text"])) for key in documents}
    said = set()
    for edge in graph.edges:
        start, end, kind = (
            edge.properties.get("start"),
            edge.properties.get("end"),
            nodes[edge.target].properties.get("type"),
        )
        if edge.source in texts and kind and isinstance(start, int) and isinstance(end, int):
            said.add((texts[edge.source][start:end], str(kind), edge.source))
    tagged: dict[str, Counter[str]] = defaultdict(Counter)
    for wording, name, _ in sorted(said):
        tagged[wording][name] += 1
    return texts, tagged


def fragment(found: Sequence[Suggestion], ontology: Ontology) -> str:
    """Turtle, with each line's evidence in a comment above it."""
    prefixes = {name: PREFIXES[name] for name in ("", "owl", "skos")}

    def named(name: str) -> str:
        iri = ontology.terms.classes[name].iri
        return f":{name}" if name.isidentifier() and iri.value == TDCOM + name else str(iri)

    lines = [
        "# Suggestions to review. Delete the wrong ones, and import this file into your ontology.",
        *(f"@prefix {name}: <{iri}> ." for name, iri in prefixes.items()),
        f"\n<{TDCOM_IRI}/suggestions> a owl:Ontology .",
        *(f"{name} a owl:AnnotationProperty ." for name in ("skos:altLabel", ":mayInduce", ":mayPrompt")),
    ]
    for each in found:
        is_wording = each.predicate == "altLabel"
        value = pyoxigraph.Literal(each.value, language="zh") if is_wording else named(each.value)
        evidence = "".join(
            char if char.isprintable() else " "
            for char in f"{each.label}: {each.sources} texts, {each.basis}: {each.sentence}"
        )
        lines += [f"\n# {evidence}", f"{named(each.subject)} {'skos' * is_wording}:{each.predicate} {value} ."]
    return "\n".join(lines) + "\n"
