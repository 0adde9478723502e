"""Check an edited ontology, in full or only as far as adopting it needs."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from kg.ontology.checks import Finding, own_findings
from kg.ontology.reasoning import cannot_contradict, hermit_findings
from ontology.errors import StormChainError
from ontology.owl import Ontology, read_ontology

# A path, or the content of an uploaded file.
Source = str | PathLike[str] | bytes

_MOST_NAMED = 3


class Review(Struct, frozen=True):
    passed: bool
    findings: list[Finding]


class Accepted(NamedTuple):
    ontology: Ontology
    warnings: list[str]


def check(source: Source) -> Review:
    """Run our own checks and HermiT. A file that cannot be read at all has that as its one error."""
    try:
        ontology = _read(source)
    except StormChainError as error:
        return Review(False, [Finding("error", str(error))])
    findings = sorted([*own_findings(ontology), *hermit_findings(ontology)], key=lambda finding: finding.severity)
    return Review(not _errors(findings), findings)


def accept(source: Source, current: Ontology) -> Accepted:
    """The ontology and its warnings, if it passes the checks. HermiT runs unless it could not object to the edit."""
    ontology = _read(source)
    findings = own_findings(ontology)
    if not _errors(findings) and not cannot_contradict(ontology, current):
        findings += hermit_findings(ontology)
    if errors := _errors(findings):
        name = "The ontology" if isinstance(source, bytes) else source
        more = f" `stormchain ontology check` lists all {len(errors)}." if len(errors) > _MOST_NAMED else ""
        raise StormChainError(f"{name} fails the checks. {' '.join(errors[:_MOST_NAMED])}{more}")
    return Accepted(ontology, [finding.message for finding in findings])


def _read(source: Source) -> Ontology:
    return read_ontology(source if isinstance(source, bytes) else Path(source))


def _errors(findings: list[Finding]) -> list[str]:
    return [finding.message for finding in findings if finding.severity == "error"]
