"""A cyclone's states, from the sentences that follow its course."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extraction.grounding.agencies import agency_of
from extraction.grounding.passage import Passage
from extraction.grounding.places import Located
from extraction.grounding.storms import Tie
from extraction.grounding.times import Dating
from extraction.records import CycloneState, Measure, Place
from ontology.schema import CYCLONE, Schema

_PLACE_REACH, _AGENCY_REACH = 16, 300
_IS_AT = re.compile("位于|到达|抵达|[移进]入|移[至到]|中心.{0,8}在")
_AT = re.compile("[在于]")
_REACHES = re.compile("登[陆录]|[移进]入|移至|到达|抵达|[穿横][过越]")
_OFF_THE_PLACE = re.compile("[东南西北偏以]{0,5}(?:方向?|面|部)?大?约?[0-9]|[东南西北偏]{1,4}方向|以[东南西北]")
_PAUSE = re.compile("[，；,;]")
_BECOMES = re.compile("[为成至到].?$")
_OF_THE_CYCLONE = re.compile("中心|台风|风暴|气压|强度|登陆")
_WEAKEST = {"级": 6, "米/秒": 10, "百帕": 850}  # a smaller figure is a hurricane's category, or the speed of travel


class _Told(NamedTuple):
    """The spans of a sentence that tell of one storm, at one time, on one agency's word."""

    agency: str | None
    spans: list[int]


def cyclone_states(
    passage: Passage,
    schema: Schema,
    *,
    ties: Mapping[int, Tie],
    datings: Mapping[int, Dating],
    located: Located,
    measures: Mapping[int, tuple[Measure, ...]],
) -> Iterator[CycloneState]:
    """One state for each action, with the readings told with it. Readings or a position alone make one too."""
    spans, scenes = passage.spans, located.scenes
    if not any(span.kind == CYCLONE or span.element == "action" for span in spans):
        return
    for sentence, moments in _moments(passage, ties, datings):
        seen = {scenes[n].point for told in moments for n in told.spans if spans[n].status == "occurred"}
        for agency, moment in moments:
            readings = _readings(passage, moment, measures, schema)
            actions = [n for n in moment if spans[n].element == "action"]
            if not (actions or readings or scenes[moment[0]].point or any(n in measures for n in moment)):
                continue  # a bare 台风, as most are
            grade = _grade(passage, moment, schema, measured=bool(readings))
            centres = (_place(passage, n, sentence, located) for n in reversed(moment) if n not in actions)
            centre = next(filter(None, centres), None)
            for index in actions or [next((n for n in moment if n in measures), moment[0])]:
                status, point = spans[index].status or "occurred", scenes[index].point
                state = CycloneState(
                    span=index,
                    storm=ties[index].storm if index in ties else None,
                    status=status,
                    time=datings[index].period,
                    relative_time=datings[index].relative,
                    action=_look_up(passage.quote(index), schema.actions) if actions else None,
                    grade=grade,
                    agency=agency,
                    place=(_place(passage, index, sentence, located) if actions else None) or centre,
                    point=None if status == "possible" and point in seen else point,
                    measures=readings,
                )
                if actions or readings or state.point:
                    yield state


def _moments(
    passage: Passage, ties: Mapping[int, Tie], datings: Mapping[int, Dating]
) -> Iterator[tuple[list[int], list[_Told]]]:
    """An agency speaks from where it is named until another is. Named late in a sentence, it speaks for all of it."""
    spans, agency, named_at = passage.spans, None, 0
    for start, indexes in passage.sentences:
        named = {n: name for n in indexes if spans[n].element == "org" and (name := agency_of(passage.quote(n)))}
        agency = next(iter(named.values()), agency if start - named_at < _AGENCY_REACH else None)
        moments: dict[object, _Told] = {}
        for index in indexes:
            if index in named:
                agency, named_at = named[index], spans[index].end
            elif spans[index].element == "action" or spans[index].kind == CYCLONE:
                key = (datings[index].period, index in ties and ties[index].storm, agency, spans[index].status)
                moments.setdefault(key, _Told(agency, [])).spans.append(index)
        if moments:
            yield indexes, list(moments.values())


def _readings(
    passage: Passage, moment: list[int], measures: Mapping[int, tuple[Measure, ...]], schema: Schema
) -> tuple[Measure, ...]:
    """Of two figures for one property, the later is the new one: 从15级增至17级."""
    usual = {each.name for each in schema.classes[CYCLONE].properties if each.default}
    own = (measure for n in moment if n in measures and not _is_a_local_wind(passage, n) for measure in measures[n])
    latest = {m.property: m for m in own if m.property in usual and m.value >= _WEAKEST.get(m.unit, 0)}
    # Agencies give whole numbers, so 173公里/小时 agrees with 48米/秒.
    return tuple(replace(measure, value=float(round(measure.value))) for measure in latest.values())


def _is_a_local_wind(passage: Passage, index: int) -> bool:
    """A bare figure goes with the one before it: 沿海阵风16级（51米/秒）."""
    earlier = passage.spans[max(0, index - 1) : index]
    follows = any(span.element == "hazard" and span.kind != CYCLONE for span in earlier)
    return follows and not _OF_THE_CYCLONE.search(passage.before(index, 4) + passage.quote(index))


def _place(passage: Passage, index: int, sentence: Sequence[int], located: Located) -> Place | None:
    """Where the centre is. A place that it nears, strikes or leaves is only where it is felt."""
    own, scene = passage.spans[index], located.scenes[index]
    for n in range(max(index - 4, sentence[0]), min(index + 4, sentence[-1]) + 1):
        span = passage.spans[n]
        if span.element != "place":
            continue
        if own.element == "action":
            gap = passage.text[min(own.end, span.end) : max(own.start, span.start)]
            reached = _AT.search(passage.before(n, 2)) or (n > index and _REACHES.search(passage.quote(index)))
            if reached and len(gap) <= _PLACE_REACH and not _PAUSE.search(gap) and len(scene.places) == 1:
                return scene.places[0]
        elif _IS_AT.search(passage.before(n, 8)):
            if n in located.places and not _OFF_THE_PLACE.match(passage.after(n, 12)):
                return located.places[n]
            return next((place for place in scene.places if place.precision == "sea"), None)
    return None


def _grade(passage: Passage, moment: list[int], schema: Schema, *, measured: bool) -> str | None:
    """The grade that it became (减弱为台风), or else is (强台风级). A 超强台风 before a name may be only a title."""
    became = [n for n in reversed(moment) if _BECOMES.search(passage.before(n, 2))]
    given = [n for n in moment if "级" in passage.quote(n)[-1] + passage.after(n, 1)]
    titles = [] if measured else [n for n in moment if "#" not in passage.before(n, 1)]
    wordings = [*(passage.quote(n).removesuffix("级") + "级" for n in became + given), *map(passage.quote, titles)]
    grades = (schema.grades.get(wording) or schema.grades.get(wording.removesuffix("级")) for wording in wordings)
    return next(filter(None, grades), None)


def _look_up(phrase: str, names: Mapping[str, str]) -> str | None:
    wordings = (wording for wording in names if wording in phrase)
    return names.get(phrase) or names.get(max(wordings, key=len, default=""))
