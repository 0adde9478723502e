"""Widen the templates' impacts and responses by a dependency parse: 倒塌 takes in its subject, 转移 its object."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from extraction.records import Span
from ontology.errors import StormChainError

# For each word, the index of its head (-1 for the root) and its relation to it.
Parse = Sequence[tuple[int, str]]
Parser = Callable[[list[str]], Parse]

_ARGUMENTS = ("SBV", "VOB", "FOB")
_ATTRIBUTE = "ATT"


def ltp_parser(model: str) -> Parser:
    """`model` is the name or folder of an LTP 4 model."""
    try:
        from ltp import LTP
    except ModuleNotFoundError as error:
        raise StormChainError('--ltp needs LTP. In an environment of its own, run: pip install ".[ltp]"') from error
    ltp = LTP(model)

    def parse(words: list[str]) -> Parse:
        [tree] = ltp.pipeline([words], tasks=["dep"]).dep
        return [(head - 1, label) for head, label in zip(tree["head"], tree["label"], strict=True)]

    return parse


def widen(spans: Sequence[Span], parse: Parse) -> list[Span]:
    """Offsets count words. A span grows over its arguments and their attributes, up to the next span."""
    widened: list[Span] = []
    for span, following in zip(spans, [*(span.start for span in spans[1:]), len(parse)], strict=True):
        start, end = span.start, span.end
        if span.element in ("impact", "response"):
            while start > (widened[-1].end if widened else 0) and _belongs(start - 1, span, parse):
                start -= 1
            while end < following and _belongs(end, span, parse):
                end += 1
        widened.append(replace(span, start=start, end=end))
    return widened


def _belongs(word: int, span: Span, parse: Parse) -> bool:
    for _ in parse:  # no chain of attributes is longer than the sentence
        word, relation = parse[word]
        if relation != _ATTRIBUTE:
            break
    return relation in _ARGUMENTS and span.start <= word < span.end
