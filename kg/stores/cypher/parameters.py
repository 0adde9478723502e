"""Checks a query's parameters, and gives both stores the same values."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from numbers import Integral, Real

from kg.stores.cypher.tokens import Token
from ontology.errors import StormChainError

_BEIJING = timezone(timedelta(hours=8))


def used_parameters(tokens: Iterable[Token], given: Mapping[str, object] | None) -> dict[str, object]:
    given = given or {}
    names = {token.value for token in tokens if token.kind == "parameter"}
    if missing := sorted(names - given.keys()):
        raise StormChainError(f"The query needs a value for the parameter {missing[0]!r}.")
    return {name: _plain(name, given[name]) for name in names}


def _plain(name: str, value: object) -> object:
    """Numbers and times from NumPy and pandas become Python's own. A time with a zone becomes Beijing time."""
    match value:
        case datetime():
            local = value.astimezone(_BEIJING) if value.tzinfo else value
            return datetime.combine(local.date(), local.time())
        case str() if value.encode(errors="replace").decode() != value:
            raise StormChainError(f"The parameter {name!r} is not valid Unicode. Give it in UTF-8.")
        case None | bool() | str() | date():
            return value
        case Integral() if abs(int(value)) < 2**63:
            return int(value)
        case Real() if abs(float(value)) < float("inf"):
            return float(value)
        case Mapping():
            return {str(key): _plain(name, item) for key, item in value.items()}
        case Iterable():
            return [_plain(name, item) for item in value]
    raise StormChainError(f"The parameter {name!r} must be text, a finite number, a time, or a list or map of them.")
