"""Damage is classed by what was hit, where the tagger went by the verb: 鱼排损毁, 环山公路 + 被冲毁."""

import re
import tomllib
from pathlib import Path

from msgspec.structs import replace

from extraction.records import Span

_THINGS = {
    kind: frozenset(nouns.split())
    for kind, nouns in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
_NOUN = re.compile("|".join(sorted(frozenset.union(*_THINGS.values()), key=len, reverse=True)))
_SUBJECT = re.compile(
    rf"({_NOUN.pattern})(?:多处|部分|严重|已经?|也|都|一起|被|遭|发生|出现){{0,3}}(?:被[台大狂洪雨积][风水])?$"
)
_BARE_VERB = re.compile("被?(?:[冲损水][毁坏断垮]|受损|[坍垮]塌|中断|[吹刮冲][倒走翻]|淹没)")
_REACH = 12


def by_what_was_hit(text: str, span: Span) -> Span:
    """A span that names things of two classes is left to the tagger."""
    if text.find("着", max(span.start - _REACH, 0), span.start) >= 0:
        return span  # in 骑着车被刮倒 it is the rider who falls
    if _BARE_VERB.fullmatch(text, span.start, span.end):
        nouns = _SUBJECT.findall(text, max(span.start - _REACH, 0), span.start)
    else:
        nouns = _NOUN.findall(text, span.start, span.end) if span.kind in _THINGS else []
    kinds = [kind for kind, things in _THINGS.items() if not things.isdisjoint(nouns)]
    return replace(span, kind=kinds[0]) if len(kinds) == 1 else span
