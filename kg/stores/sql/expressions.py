"""Translates expressions into SQL that gives what Neo4j does."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple, Self

from kg.stores.cypher.tree import AGGREGATES, Expression, Match, unsupported
from kg.stores.rows import POINT
from kg.stores.sql.calculations import period_seconds
from kg.stores.sql.elements import column, has_labels, property_of
from kg.stores.sql.patterns import join
from kg.stores.sql.planning import tests
from kg.stores.sql.runtime import Runtime
from kg.stores.sql.select import Select
from kg.stores.sql.terms import Term, apply, as_item, as_test, constant, in_python, item_of, item_type, listing
from kg.stores.sql.values import common_type
from kg.stores.tables.layout import edge_parts_sql
from ontology.errors import StormChainError

_PERIOD = re.compile(r"P(?:(?P<days>\d+)D)?(?:T(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?(?:(?P<seconds>\d+)S)?)?")
# Each is over the results of a test, and is null where a null among them could decide it.
_QUANTIFIERS = {
    "all": "CASE WHEN min(item) = 0 THEN 0 WHEN count(item) = count(*) THEN 1 END",
    "any": "CASE WHEN max(item) = 1 THEN 1 WHEN count(item) = count(*) THEN 0 END",
    "none": "CASE WHEN max(item) = 1 THEN 0 WHEN count(item) = count(*) THEN 1 END",
    "single": "CASE WHEN total(item) > 1 THEN 0 WHEN count(item) = count(*) THEN total(item) = 1 END",
}


class Scope(NamedTuple):
    runtime: Runtime
    variables: Mapping[str, Term]
    computed: Mapping[str, Term]  # by the repr() of an expression: what a WITH has already worked out

    def adding(self, variables: Mapping[str, Term]) -> Self:
        """A new variable hides what was worked out from an older one of its name."""
        hidden = [repr(Expression("variable", name)) for name in variables]
        computed = {text: term for text, term in self.computed.items() if not any(name in text for name in hidden)}
        return self._replace(variables={**self.variables, **variables}, computed=computed)

    def value(self, expression: Expression) -> Term:
        return (self.computed and self.computed.get(repr(expression))) or _translate(self, expression)

    def test(self, condition: Expression) -> str:
        return as_test(self.value(condition))

    def matching(self, select: Select, match: Match) -> tuple[Select, dict[str, Term]]:
        """The rows joined to their matches, and the new variables."""
        select, found = join(self.runtime, select, self.variables, match)
        return select.where(*map(self.adding(found).test, tests(match))), found


def gathered(select: Select, item: Term) -> Term:
    """The list of a term's values. An aggregate that named outer columns alone would belong to the outer SELECT."""
    items = select.of([f"{item.text} AS item"])
    return Term(f"(SELECT json_group_array({as_item(Term('item', item.type))}) FROM ({items}))", [item.type])


def _translate(scope: Scope, expression: Expression) -> Term:
    runtime, (kind, value, parts) = scope.runtime, expression
    match kind:
        case "constant":
            return constant(runtime, value)
        case "variable" if value in scope.variables:
            return scope.variables[value]
        case "variable":
            raise StormChainError(f"The variable {value!r} is not defined here. Match it, or carry it through WITH.")
        case "property":
            return _property(runtime, scope.value(parts[0]), value)
        case "label" if (node := scope.value(parts[0])).type == "node":
            return Term(has_labels(runtime, node, [value]), "boolean")
        case "label" if scope.value(parts[0]).type == "relationship":
            return apply(runtime, "=", _call(scope, "type", parts), constant(runtime, value))
        case "label":
            return apply(runtime, "labels", scope.value(parts[0]))
        case "list" if all(part.kind == "constant" for part in parts):  # it may have more items than a call can take
            return constant(runtime, [part.value for part in parts])
        case "list":
            items = [scope.value(part) for part in parts]
            return listing(items, [common_type(item.type for item in items)])
        case "map":
            entries = {key: scope.value(dict(zip(value, parts, strict=True))[key]) for key in sorted(value)}
            return listing(entries.values(), {key: term.type for key, term in entries.items()})
        case "operator":
            return apply(runtime, value, *map(scope.value, parts))
        case "call":
            return _call(scope, value, parts)
        case "case":
            results = [scope.value(part) for part in (*parts[1::2], parts[-1])]
            branches = "".join(
                f"WHEN {scope.test(c)} THEN {r.text} " for c, r in zip(parts[:-1:2], results, strict=False)
            )
            return Term(f"(CASE {branches}ELSE {results[-1].text} END)", common_type(r.type for r in results))
        case "each":
            return _each(scope, value, parts)
        case "reduce":
            return _reduce(scope, value, parts)
        case "exists":
            return Term(f"EXISTS ({scope.matching(Select(), value)[0].of([])} LIMIT 1)", "boolean")
        case "matches":
            select, found = scope.matching(Select(), value)
            return gathered(select, scope.adding(found).value(parts[0]))
    raise StormChainError("DISTINCT belongs in an aggregate, such as count(DISTINCT e), or after WITH or RETURN.")


def _property(runtime: Runtime, owner: Term, name: str) -> Term:
    if isinstance(owner.type, dict):
        if name not in owner.type:
            return constant(runtime, None)
        return item_of(owner.text, list(owner.type).index(name), owner.type[name])
    if owner.type not in ("node", "relationship"):
        return owner if owner.type == "null" else apply(runtime, f".{name}", owner)
    if name not in runtime.catalogue.property_types:
        if name == POINT:
            raise unsupported(f"the property {POINT}", "Write point({longitude: p.lon, latitude: p.lat})")
        return constant(runtime, None)
    return Term(property_of(runtime, owner, name), runtime.catalogue.property_types[name])


def _of_element(runtime: Runtime, name: str, term: Term) -> Term:
    catalogue = runtime.catalogue
    target, kind, source = edge_parts_sql(term.text)
    match name, term.type:
        case "labels", "node":
            shape = Term(column(term, "shape"), "number")
            return in_python(runtime, lambda id_: sorted(catalogue.shapes[id_].labels), ["string"], shape)
        case "type", "relationship":
            return Term(f"(SELECT name FROM edge_types WHERE id = {kind})", "string")
        case "startnode" | "endnode", "relationship":
            return Term(target if name == "endnode" else source, "node")
        case "keys", "node" | "relationship":
            return in_python(runtime, lambda id_: sorted(runtime.properties(term.type, id_)), ["string"], term)
        case "keys", dict(keys):
            return in_python(runtime, lambda _: list(keys), ["string"], term)
        case "properties", "node" | "relationship":
            return Term(term.text, f"{term.type}'s properties")
    return apply(runtime, name, term)


def _call(scope: Scope, name: str, arguments: tuple[Expression, ...]) -> Term:
    if name in AGGREGATES:
        raise StormChainError(f"{name}() aggregates rows, so it belongs among the items of a WITH or a RETURN.")
    runtime = scope.runtime
    terms = [scope.value(argument) for argument in arguments]
    match name, [term.type for term in terms]:
        case "coalesce", [_, *_] as types:
            return Term(f"coalesce({', '.join(term.text for term in terms)}, NULL)", common_type(types))
        case "point", [dict(keys)] if list(keys) == ["latitude", "longitude"]:
            return in_python(runtime, lambda place: None if None in place else place, "point", *terms)
        case "localdatetime", [dict(keys)]:
            return in_python(runtime, lambda values: _composed(dict(zip(keys, values, strict=True))), "time", *terms)
        case "duration", [dict(keys)] if period_seconds(dict.fromkeys(keys, 0)) is not None:
            return in_python(
                runtime, lambda values: period_seconds(dict(zip(keys, values, strict=True))), "period", *terms
            )
        case "duration", ["string"] if found := _PERIOD.fullmatch(str(arguments[0].value)):
            seconds = period_seconds({unit: int(amount) for unit, amount in found.groupdict("0").items()})
            return constant(runtime, seconds)._replace(type="period")
        case _, [_]:
            return _of_element(runtime, name, terms[0])
    return apply(runtime, name, *terms)


def _composed(fields: dict[str, Any]) -> datetime:
    return datetime.min.replace(**fields)


def _each(scope: Scope, value: tuple[str, str], parts: tuple[Expression, ...]) -> Term:
    quantifier, variable = value
    items, row = scope.value(parts[0]), scope.runtime.new_name()
    inner = scope.adding({variable: Term(f"{row}.value", item_type(items))})
    loop, test = Select((f"json_each({items.text}) AS {row}",)), inner.test(parts[1])
    if quantifier:
        term = Term(f"(SELECT {_QUANTIFIERS[quantifier]} FROM ({loop.of([f'{test} AS item'])}))", "boolean")
    else:
        term = gathered(loop.where(test), inner.value(parts[2]))
    return term._replace(text=f"iif({items.text} IS NULL, NULL, {term.text})")


def _reduce(scope: Scope, value: tuple[str, str], parts: tuple[Expression, ...]) -> Term:
    start, items, row = scope.value(parts[0]), scope.value(parts[1]), scope.runtime.new_name()
    inner = scope.adding({value[1]: item_of(f"{row}.items", f"{row}.done", item_type(items))})
    kind = common_type([start.type, inner.adding({value[0]: start}).value(parts[2]).type])
    step = inner.adding({value[0]: Term(f"{row}.total", kind)}).value(parts[2])
    folded = f"""(
        WITH RECURSIVE {row}(items, done, total) AS (
            SELECT {items.text}, 0, {start.text}
            UNION ALL SELECT items, done + 1, {step.text} FROM {row} WHERE done < json_array_length(items))
        SELECT total FROM {row} WHERE done = json_array_length(items))"""
    return Term(folded, kind)
