"""Read-only SPARQL. It runs in a process of its own, since the engine cannot be interrupted."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterable

import msgspec
from pyoxigraph import Literal, QueryBoolean, QuerySolutions, RdfFormat, Store, Triple, serialize

from kg.semantic.vocabulary import PREFIXES
from kg.stores.rows import Rows, out_of_time
from ontology.errors import StormChainError
from ontology.vocabulary import XSD

_ESCAPE = re.compile(r"\\u00([4-7][0-9a-f])|\\U000000([4-7][0-9a-f])", re.IGNORECASE)
_FETCHING = re.compile("service|from", re.IGNORECASE)
_NUMBERS = set(map(XSD, ("integer", "decimal", "double", "float")))


def ask(query: str, triples: Callable[[], Iterable[Triple]], *, timeout: float) -> Rows:
    """`triples` is called only for a query that can run."""
    _check(query)
    request = msgspec.msgpack.encode((query, serialize(triples(), format=RdfFormat.N_TRIPLES)))
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=timeout, check=False)
    except subprocess.TimeoutExpired:
        raise out_of_time(timeout) from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise StormChainError(f"The query failed: {cause or 'it ran out of memory'}. Narrow it, or add a LIMIT.")
    return msgspec.json.decode(done.stdout, type=Rows)


def _check(query: str) -> None:
    """With its keywords that fetch misspelt, a query parses only if it uses them as mere words, as in a string."""
    plain = _ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), query)
    try:
        Store().query(_FETCHING.sub(lambda word: f"{word[0][:-1]}q", plain), prefixes=PREFIXES)
    except (SyntaxError, RuntimeError) as error:
        raise StormChainError(
            "Give a SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE, with no SERVICE or FROM: "
            f"{' '.join(str(error).split())[:200]}"
        ) from error


def _answer(query: str, data: bytes) -> Rows:
    store = Store()
    store.load(data, RdfFormat.N_TRIPLES, lenient=True)
    answer = store.query(query, prefixes=PREFIXES)
    if isinstance(answer, QueryBoolean):
        return Rows(["answer"], [{"answer": bool(answer)}])
    columns = ["subject", "predicate", "object"]
    if isinstance(answer, QuerySolutions):
        columns = [variable.value for variable in answer.variables]
    return Rows(columns, [dict(zip(columns, map(_plain, row), strict=True)) for row in answer])


def _plain(term: object) -> object:
    if isinstance(term, Literal) and term.datatype in _NUMBERS:
        return int(term.value) if re.fullmatch(r"-?\d+", term.value) else float(term.value)
    if isinstance(term, Literal) and term.datatype == XSD("boolean"):
        return term.value == "true"
    return getattr(term, "value", term and str(term))


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_answer(*msgspec.msgpack.decode(sys.stdin.buffer.read()))))
