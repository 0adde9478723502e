"""The tables of `opinion`, for a terminal or as JSON."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple, get_args

import pandas as pd

from app.printing.terminal import print_json, print_table, printable, say
from kg.opinion.analysis import Opinion
from kg.opinion.bursts import Model
from kg.opinion.clusters import Method
from kg.opinion.emotions import Breakdown
from kg.opinion.voices import Voice

_MOST_ROWS, _MOST_DAYS = 10, 21
_MOST_CHARACTERS, _MOST_WORDS = 32, 6
_ONLY_IN_JSON = ("id", "code", "event_ids")


class Table(NamedTuple):
    """In JSON it stands under `part`, and within that under `name` if it has one."""

    part: str
    name: str | None
    title: str
    rows: pd.DataFrame


def tables(
    opinion: Opinion, parts: Collection[str], breakdowns: Sequence[Breakdown], voice: Voice | None
) -> Iterator[Table]:
    if "heat" in parts:
        yield Table("heat", "days", "Heat", opinion.heat())
        yield Table("heat", "stages", "Stages of heat", opinion.stages())
    if "emotions" in parts:
        for by in breakdowns or get_args(Breakdown):
            title = f"Emotions by {by}" + (f", {voice} voice" if voice else "")
            yield Table("emotions", by, title, opinion.emotions(by, voice=voice))
    if "polarity" in parts:
        yield Table("polarity", "days", "Polarity", opinion.polarity())
        yield Table("polarity", "words", "Strongest words", opinion.polar_words())
    if "themes" in parts:
        yield Table("themes", None, "Themes", opinion.themes())
    if "clusters" in parts:
        for method in get_args(Method):
            yield Table("clusters", method, f"Clusters of texts ({method})", opinion.clusters(method))
    if "bursts" in parts:
        for model in get_args(Model):
            yield Table("bursts", model, f"Bursts ({model})", opinion.bursts(model))
    if "texts" in parts:
        yield Table("texts", None, "Texts", opinion.texts())


def print_opinion_json(opinion: Opinion, shown: Iterable[Table]) -> None:
    answer: dict[str, Any] = {"disaster": opinion.disaster, "during": opinion.during, "notes": opinion.notes}
    for part, name, _, rows in shown:
        answer[part] = answer.get(part, {}) | {name: _records(rows)} if name else _records(rows)
    print_json(answer)


def print_opinion(opinion: Opinion, shown: Iterable[Table], *, everything: bool) -> None:
    during = f" · during {opinion.during.first} to {opinion.during.last}" if opinion.during else ""
    say(printable(opinion.disaster.id if opinion.disaster else "The whole workspace") + during, style="bold")
    for note in opinion.notes:
        say(printable(note), style="italic")
    for table in shown:
        if table.rows.empty:
            say(f"\n{table.title}: none.")
            continue
        say(f"\n{table.title}", style="bold underline")
        table = table._replace(rows=_without_empty_days(table))
        rows = table.rows if everything else _main_rows(table)
        rows = rows.drop(columns=list(_ONLY_IN_JSON), errors="ignore")
        cells = [[_cell(column, value, everything) for column, value in row.items()] for row in _records(rows)]
        print_table(list(rows.columns), cells)
        if len(rows) < len(table.rows):
            say(f"… and {len(table.rows) - len(rows):,} more: see --all", style="dim")


def _without_empty_days(table: Table) -> pd.DataFrame:
    """Years of them can lie between a workspace's disasters. JSON keeps them, for charts."""
    return table.rows[table.rows["posts"] > 0] if (table.part, table.name) == ("heat", "days") else table.rows


def _main_rows(table: Table) -> pd.DataFrame:
    """The busiest days, in order, or the first rows of a ranking."""
    rows = table.rows
    if "day" in rows:
        return rows.nlargest(_MOST_DAYS, "score" if "score" in rows else "texts").sort_index()
    return rows if table.part in ("themes", "polarity") else rows.head(_MOST_ROWS)


def _records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    def plain(column: str, value: object) -> object:
        if isinstance(value, pd.Timestamp):
            return value.date() if column == "day" or "stage" in rows else value.to_pydatetime()
        return value

    records = rows.astype(object).where(rows.notna(), None).to_dict("records")
    return [{str(column): plain(str(column), value) for column, value in row.items()} for row in records]


def _cell(column: str, value: Any, everything: bool) -> object:
    if column in ("typical", "example", "text"):
        text = value[0] if column == "typical" else value
        return text if everything or len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + "…"
    if isinstance(value, list):
        return "、".join(value if everything else value[:_MOST_WORDS])
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return value.isoformat() if hasattr(value, "isoformat") else value
