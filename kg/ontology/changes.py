"""What differs between two ontologies, in their authors' terms. How the files were saved makes no difference."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from pyoxigraph import NamedNode

from ontology.owl import Ontology
from ontology.schema import Schema
from ontology.statements import Statement, Value
from ontology.succession import renamings
from ontology.terms import Term
from ontology.vocabulary import OWL, RDFS, TYPE, local_name

_UNSAID = {OWL("Thing"), OWL("topDataProperty"), OWL("topObjectProperty"), RDFS("Datatype")}
_UNSAID |= {OWL("AnnotationProperty"), OWL("NamedIndividual"), OWL("Ontology")}
_KINDS = {"Class": "class", "DatatypeProperty": "property", "ObjectProperty": "relation"}


class Change(Struct, frozen=True):
    """`subject` is a class, a property or an individual, by its label and name."""

    change: Literal["added", "removed", "renamed", "moved", "edited", "links"]
    subject: str
    detail: str


def changes(old: Ontology, new: Ontology) -> list[Change]:
    renamed = renamings(old.schema, new.schema)
    before, after = _sayings(old, renamed), _sayings(new, {})
    old_terms = {renamed.get(term.name, term.name): term for term in old.terms.by_iri.values()}
    new_terms = {term.name: term for term in new.terms.by_iri.values()}
    found = [
        Change("renamed", str(old.terms.classes[name]), f"to {new.terms.classes[successor]}")
        for name, successor in renamed.items()
    ]
    # A file that imports the shipped ontology has a header of its own, which is no change to speak of.
    headers = [{name for name, term in terms.items() if "Ontology" in term["type"]} for terms in (old_terms, new_terms)]
    for name in sorted((before.keys() | after.keys()) - (headers[0] ^ headers[1])):
        gone, come = sorted(before[name] - after[name]), sorted(after[name] - before[name])
        subject = str(new_terms.get(name) or old_terms.get(name) or name or "Unnamed axioms")
        if name and not before[name]:
            found.append(Change("added", subject, _introduction(new_terms[name], new)))
        elif name and not after[name]:
            successor = new.schema.successor(name)
            found.append(Change("removed", subject, f"falls to {new_terms[successor]}" if successor else ""))
        elif gone or come:
            moved = name in new.schema.classes and _parents(old_terms[name], old) != _parents(new_terms[name], new)
            detail = "; ".join([*(f"+ {text}" for text in come), *(f"- {text}" for text in gone)])
            is_move = moved and any(text.startswith("subClassOf") for text in (*gone, *come))
            found.append(Change("moved" if is_move else "edited", subject, detail))
    return [*found, *_links(old.schema, new.schema, renamed, new_terms)]


def _sayings(ontology: Ontology, renamed: dict[str, str]) -> dict[str, set[str]]:
    """What is said of each name. What an editor adds of its own accord as it saves is left out."""

    def spelt(value: Value) -> str:
        if isinstance(value, tuple):
            return f"({' '.join(sorted(map(spelt, value)))})"
        if isinstance(value, frozenset):
            parts = (f"{local_name(key)} {spelt(item)}" for key, item in value if key != TYPE or len(value) == 1)
            return f"[{', '.join(sorted(parts))}]"
        return renamed.get(local_name(value), local_name(value)) if isinstance(value, NamedNode) else value.value

    sayings: dict[str, set[str]] = defaultdict(set)
    for subject, predicate, value in filter(_is_said, ontology.statements):
        sayings[spelt(subject) if subject else ""].add(f"{local_name(predicate)} {spelt(value)}")
    return sayings


def _is_said(statement: Statement) -> bool:
    subject, _, value = statement
    return value not in _UNSAID and not (subject and subject.value.startswith(OWL))


def _parents(term: Term, ontology: Ontology) -> list[str]:
    return [str(ontology.terms.classes[name]) for name in term["subClassOf"] if name in ontology.terms.classes]


def _introduction(term: Term, ontology: Ontology) -> str:
    kind = next((_KINDS[name] for name in term["type"] if name in _KINDS), "term")
    details = {
        "under": _parents(term, ontology),
        "of": term["domain"],
        "in": term["unit"],
        "with the wordings": term.wordings if term.name in ontology.schema.classes else (),
    }
    return " ".join([kind, *(f"{word} {', '.join(texts)}" for word, texts in details.items() if texts)])


def _links(old: Schema, new: Schema, renamed: dict[str, str], terms: dict[str, Term]) -> Iterator[Change]:
    """The links, inherited ones too, that come or go between the classes that both have and that a text can name."""
    kept = {name: now for name in old.tagger_classes if (now := renamed.get(name, name)) in new.classes}
    causes: dict[str, list[str]] = defaultdict(list)
    for name, now in kept.items():
        was = {kept[effect] for effect in old.classes[name].may_cause if effect in kept}
        is_now = new.classes[now].may_cause.intersection(kept.values())
        for words, effects in (("may now lead to", is_now - was), ("may no longer lead to", was - is_now)):
            if effects:
                causes[f"{words} {'、'.join(terms[effect].label_zh for effect in sorted(effects))}"].append(now)
    for detail, names in causes.items():
        yield Change("links", "、".join(terms[name].label_zh for name in names), detail)
