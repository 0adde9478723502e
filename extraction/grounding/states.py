"""A cyclone's states, from the sentences that follow its course."""

from collections.abc import Iterator, Mapping

from extraction.grounding.passage import Passage
from extraction.grounding.places import Scene
from extraction.grounding.storms import Tie
from extraction.grounding.times import Dating
from extraction.records import CycloneState, Measure
from ontology.schema import CYCLONE, Schema

_PLACE_REACH = 16


def cyclone_states(
    passage: Passage,
    schema: Schema,
    *,
    ties: Mapping[int, Tie],
    datings: Mapping[int, Dating],
    scenes: Mapping[int, Scene],
    measures: Mapping[int, tuple[Measure, ...]],
) -> Iterator[CycloneState]:
    """One state for each action, with the readings that share its sentence and time; readings alone make one too."""
    spans = passage.spans
    for _, indexes in passage.sentences:
        moments: dict[object, list[int]] = {}
        for index in indexes:
            if spans[index].element == "action" or spans[index].kind == CYCLONE:
                moments.setdefault((datings[index].period, index in ties and ties[index].storm), []).append(index)
        agency = next((passage.quote(index) for index in indexes if spans[index].element == "org"), None)
        for moment in moments.values():
            measured = [index for index in moment if index in measures]
            for index in [index for index in moment if spans[index].element == "action"] or measured[:1]:
                alike = [n for n in moment if spans[n].status == spans[index].status]
                places = scenes[index].places if scenes[index].stated and _is_located(passage, index, indexes) else ()
                yield CycloneState(
                    span=index,
                    storm=ties[index].storm if index in ties else None,
                    status=spans[index].status or "occurred",
                    time=datings[index].period,
                    relative_time=datings[index].relative,
                    action=_look_up(passage.quote(index), schema.actions) if spans[index].element == "action" else None,
                    grade=_grade(passage, index, alike, schema),
                    agency=agency,
                    place=places[0] if len(places) == 1 else None,
                    point=scenes[index].point,
                    measures=tuple(measure for n in alike for measure in measures.get(n, ())),
                )


def _is_located(passage: Passage, index: int, sentence: list[int]) -> bool:
    """An action needs a place close by. One further off is where the storm is felt, not where it was born."""
    own = passage.spans[index]
    nearby = range(max(index - 3, sentence[0]), min(index + 3, sentence[-1]) + 1)
    near = (passage.spans[n] for n in nearby if passage.spans[n].element == "place")
    return own.element != "action" or any(max(s.start - own.end, own.start - s.end) <= _PLACE_REACH for s in near)


def _grade(passage: Passage, action: int, moment: list[int], schema: Schema) -> str | None:
    """The grade after the action (减弱为热带风暴), else one before it. A bare 台风 before it is only the noun."""
    after = [n for n in moment if n > action and "为" in passage.before(n, 2)]
    others = [n for n in moment if passage.quote(n) != schema.classes[CYCLONE].label_zh]
    grades = (schema.grades.get(passage.quote(n).removesuffix("级")) for n in after + others)
    return next(filter(None, grades), None)


def _look_up(phrase: str, names: Mapping[str, str]) -> str | None:
    wordings = (wording for wording in names if wording in phrase)
    return names.get(phrase) or names.get(max(wordings, key=len, default=""))
