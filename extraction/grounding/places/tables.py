"""Read the shipped tables. The .tsv files are generated; the .txt files are edited by hand."""

from functools import cache
from importlib.resources import files


def _lines(name: str) -> list[str]:
    return files("extraction.grounding.places").joinpath("data", name).read_text(encoding="utf-8").splitlines()


def generated(name: str) -> list[list[str]]:
    return [line.split("\t") for line in _lines(name)]


@cache
def written(name: str) -> list[list[str]]:
    return [line.split() for line in _lines(name) if line and not line.startswith("#")]
