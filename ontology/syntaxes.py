"""Read the three syntaxes in which Protégé saves RDF, told apart by content. Nothing here opens a file or a URL."""

import re
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

import pyoxigraph
from pyoxigraph import RdfFormat, Triple

from ontology.errors import StormChainError
from ontology.vocabulary import OWL, TDCOM_IRI

_XML = re.compile(r"\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?\s)")  # Turtle can open with an <IRI> too
_OTHER_SYNTAXES = {
    "OWL Functional syntax": r"^\s*(?:Prefix|Ontology)\s*\(",
    "Manchester syntax": r"^(?:Prefix|Ontology): ",
    "OBO format": r"^format-version:",
    "JSON-LD": r'\A\s*(?:\[\s*)?\{\s*"',
}
_HOW_TO_SAVE = "In Protégé, choose File > Save as, and then RDF/XML, Turtle or OWL/XML."


def parse(data: bytes) -> list[Triple]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise StormChainError(f"this is not text in UTF-8. {_HOW_TO_SAVE}") from None
    try:
        return _xml(text) if _XML.match(text) else _rdf(text, RdfFormat.TURTLE)
    except (SyntaxError, ParseError, ValueError) as error:
        if other := next((name for name, sign in _OTHER_SYNTAXES.items() if re.search(sign, text, re.M)), None):
            raise StormChainError(f"this is {other}, which is not read. {_HOW_TO_SAVE}") from error
        detail = " ".join(str(error.args[0]).split())[:200]
        raise StormChainError(f"this is not valid RDF/XML, Turtle or OWL/XML ({detail}). {_HOW_TO_SAVE}") from error


def _xml(text: str) -> list[Triple]:
    # Python's parser gives the line of a slip, and refuses entities that expand without end. The next sees none.
    root = fromstring(text)
    is_owl_xml = root.tag == f"{{{OWL}}}Ontology"
    return _rdf(_from_owl_xml(root) if is_owl_xml else tostring(root, encoding="unicode"), RdfFormat.RDF_XML)


def _from_owl_xml(root: Element) -> str:
    """As RDF/XML. Horned-OWL keeps the SWRL rules, which owlready2's reader drops, but needs help with two things."""
    from pyhornedowl import open_ontology_from_string

    # It resolves an IRI against the default prefix rather than the base.
    base = root.get("{http://www.w3.org/XML/1998/namespace}base") or root.get("ontologyIRI") or TDCOM_IRI
    for element in root.iter():
        if element.get("IRI", "").startswith("#"):
            element.set("IRI", base.rstrip("#") + element.attrib["IRI"])
        elif element.tag == f"{{{OWL}}}IRI" and (iri := (element.text or "").strip()).startswith("#"):
            element.text = base.rstrip("#") + iri
    # Of several disjoint classes, it keeps only the first apart from the others.
    for axiom in root.findall(f"{{{OWL}}}DisjointClasses"):
        classes = [child for child in axiom if child.tag != f"{{{OWL}}}Annotation"]
        for first in range(1, len(classes) - 1):
            SubElement(root, axiom.tag).extend(classes[first:])
    return open_ontology_from_string(tostring(root, encoding="unicode"), "owx").save_to_string("rdf")


def _rdf(text: str, syntax: RdfFormat) -> list[Triple]:
    # A fixed base, so that where a file lies makes no difference to what it says.
    return [quad.triple for quad in pyoxigraph.parse(text, syntax, base_iri=TDCOM_IRI, rename_blank_nodes=True)]
