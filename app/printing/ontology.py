"""The class tree, a check's findings, a difference and the gate's rejects, for the terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from app.printing.terminal import print_table, printable, say
from app.wording import counted, joined

if TYPE_CHECKING:
    from kg.ontology.governing import Difference
    from kg.ontology.overview import ClassRow
    from kg.ontology.rejects import Reject
    from kg.ontology.review import Review

_LONGEST_QUOTE = 80


def print_classes(rows: Sequence["ClassRow"]) -> None:
    print_table(
        ["class", "name", "events", "wordings"],
        [["  " * row.depth + row.label_zh, row.name, row.events_under, len(row.wordings)] for row in rows],
    )


def print_review(review: "Review") -> None:
    for finding in review.findings:
        style = "red" if finding.severity == "error" else "yellow"
        say(printable(f"{finding.severity.title():9}{finding.message}"), style=style)
    counts = Counter(finding.severity for finding in review.findings)
    found = ", ".join(counted(count, severity) for severity, count in counts.items())
    say(f"{'Passed' if review.passed else 'Failed'}{f' with {found}' if found else ''}.")


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(printable(f"Warning: {warning}"), style="yellow", stderr=True)


def print_difference(difference: "Difference", *, most: int | None) -> None:
    print_warnings(difference.warnings)
    if not (difference.changes or difference.events or difference.links):
        say("No change.")
        return
    say("Ontology", style="bold")
    for change in difference.changes:
        say(printable(f"  {change.change:9}{change.subject}  {change.detail}"))
    events = []
    for row in difference.events:
        title = f"{row.place or ''} {row.name} ({f'{row.was} → ' if row.was else ''}{row.type})".strip()
        details = row.detail or joined(counted(row.sources, "source"), _clipped(row.quote))
        events.append((row.change, f"{title}  {joined(row.disaster, details)}"))
    _sections("Event", events, most)
    _sections("Link", [(r.change, f"{r.cause} → {r.effect}  {r.basis}") for r in difference.links], most)
    if not (difference.events or difference.links):
        say("\nNo event or link would change.")


def _sections(noun: str, rows: Sequence[tuple[str, str]], most: int | None) -> None:
    for change, alike in groupby(rows, key=lambda row: row[0]):
        lines = [line for _, line in alike]
        more = f", of which the first {most} (see --all)" if most and len(lines) > most else ""
        say(f"\n{noun} {change}: {len(lines):,}{more}", style="bold")
        for line in lines[:most]:
            say(printable(f"  {line}"))


def print_rejects(rejects: Sequence["Reject"]) -> None:
    if not rejects:
        say("The gate turned no stated link away.")
        return
    rows = [
        [r.reason, f"{r.cause_label} {r.cause}", f"{r.effect_label} {r.effect}", r.count, r.sources, r.sentences[0]]
        for r in rejects
    ]
    print_table(["reason", "cause", "effect", "count", "sources", "sentence"], rows)


def _clipped(quote: str) -> str:
    return quote if len(quote) <= _LONGEST_QUOTE else quote[:_LONGEST_QUOTE] + "…"
