"""Read an event's status and causes from the cue words around it, where the tagger has not."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from extraction.records import Span, Status
from extraction.sentences import sentences

_REACH = 80  # characters: a cue further off is about something else, and this keeps the work linear
_RUMOUR_REACH = 24
_CLAUSE_BREAK = re.compile("[，,；;。！？#【】]")
_CLOSE = re.compile("[，,]?[^，,；;。！？、!?#【】\n0-9]{0,6}")
_CUE_GAP = 10  # between a cause and its cue there is room for a storm's name: 受台风“山竹”影响

_CUES = {
    group: {position: tuple(words.split()) for position, words in positions.items()}
    for group, positions in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
_RUMOURED = re.compile("|".join(_CUES["rumour"]["before"]))
_INERT = re.compile("|".join(_CUES["inert"]["words"]))


def is_lookalike(text: str, start: int, end: int) -> bool:
    """Whether a wording is only part of something else, as in 搜救犬 or 泪水决堤."""
    words = _CUES["lookalike"]
    return text.endswith(words["before"], 0, start) or text.startswith(words["after"], end)


def follows_closely(text: str, end: int, start: int) -> bool:
    """Whether only a few words, and one comma at most, lie between an event and a figure."""
    return _CLOSE.fullmatch(text, end, start) is not None


def is_denied(text: str, span: Span) -> bool:
    """Whether a denial touches the event, or its sentence gives it as a rumour and then debunks it."""
    negated, rumour = _CUES["negated"], _CUES["rumour"]
    if text.endswith(negated["before"], 0, span.start) or text.startswith(negated["after"], span.end):
        return True
    start = max(0, span.start - _RUMOUR_REACH)
    return (
        bool(_RUMOURED.search(text, start, span.start))
        and _has(_CLAUSE_BREAK.split(text[start : span.start])[-1], rumour["before"])
        and _has(text[span.end : span.end + _REACH], rumour["after"])
    )


def is_lifted(text: str, span: Span) -> bool:
    """Whether a warning or the like is said to be lifted, right beside it."""
    lifted = _CUES["lifted"]
    return text.endswith(lifted["before"], 0, span.start) or text.startswith(lifted["after"], span.end)


def has_receded(text: str, span: Span) -> bool:
    return text.startswith(_CUES["receded"]["after"], span.end)


def cued_status(text: str, span: Span) -> Status:
    sentence = _lead_in(text, span)[1]
    clause = _CLAUSE_BREAK.split(sentence)[-1]
    ended, possible = _CUES["ended"], _CUES["possible"]
    if is_denied(text, span):
        return "negated"
    if _has(clause, possible["clause"]) or text.startswith(possible["after"], span.end):
        return "possible"
    if _has(clause, ended["clause"]) or text.startswith(ended["after"], span.end):
        return "ended"
    if span.element != "response" and _has(sentence, possible["forecast"]):
        return "possible"
    return "occurred"


def cued_causes(text: str, spans: Sequence[Span], effect: int) -> list[int]:
    """The indexes of the spans that the sentence gives as the causes of one: the nearest, and those listed with it."""
    offset, sentence = _lead_in(text, spans[effect])
    for index in range(effect - 1, -1, -1):
        cause = spans[index]
        if cause.start < offset:
            break
        before, between = sentence[: cause.start - offset], sentence[cause.end - offset :]
        if cause.element in ("hazard", "impact") and _states_cause(before, between, spans[effect]):
            return list(_listed_with(text, spans, index))
    return []


def _states_cause(before: str, between: str, effect: Span) -> bool:
    """Whether the text before a cause, and from it to an effect in the same clause or the next, ties the two."""
    cues, after, breaks = _CUES["cause"], between[:_CUE_GAP], len(_CLAUSE_BREAK.findall(between))
    if _has(before[-_CUE_GAP:], cues["frame_start"]) and _has(after, cues["frame_end"]):
        return breaks <= 2  # 受…影响 is a clause of its own
    return breaks <= 1 and (
        before.endswith(cues["because"]) or (effect.element != "response" and _has(after, cues["leads_to"]))
    )


def _listed_with(text: str, spans: Sequence[Span], index: int) -> Iterator[int]:
    yield index
    while index and text[spans[index - 1].end : spans[index].start] in _CUES["list"]["joiners"]:
        index -= 1
        yield index


def _lead_in(text: str, span: Span) -> tuple[int, str]:
    """Where the span's sentence starts, and its text up to the span, with inert words blanked out."""
    start = max(0, span.start - _REACH)
    start += sentences(text[start : span.start + 1])[-1][0]
    return start, _INERT.sub(lambda word: "_" * len(word.group()), text[start : span.start])


def _has(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text for word in words)
