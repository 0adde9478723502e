import re

import pytest

from kg.ontology.changes import changes
from kg.ontology.checks import own_findings
from kg.ontology.reasoning import cannot_contradict
from kg.ontology.review import accept, check
from ontology.errors import StormChainError
from ontology.files import SHIPPED
from ontology.owl import shipped
from tests.ontology_edits import IMPORTING, TAILINGS, edited, leaf, need

TWO_PHASES = leaf(":边撤边防", ":Prevention, :Relocation", "边撤边防")
DATED_RULE = """:t a swrl:Variable . [] a swrl:Imp ; swrl:head () ; swrl:body (
    [ a swrl:DatavaluedPropertyAtom ; swrl:propertyPredicate :startTime ; swrl:argument1 :cause ; swrl:argument2 :t ]
    [ a swrl:BuiltinAtom ; swrl:builtin <http://www.w3.org/2003/11/swrlb#lessThan> ; swrl:arguments (:t :t) ] ) ."""


def measured(name, more):
    return f':{name} a owl:DatatypeProperty ; rdfs:label "流量"@zh ; rdfs:domain :Flood {more} .'


@pytest.mark.parametrize(
    ("addition", "severity", "message"),
    [
        (
            ':Spill rdfs:subClassOf :Impact ; rdfs:label "Oil spill"@en .',
            "error",
            r"Oil spill \(Spill\) has no wording",
        ),
        (':Gale skos:altLabel "停電" .', "error", r"停电 is on two classes, 大风 \(Gale\) and 停电 \(PowerOutage\)"),
        (measured("flow", '; :unit "桶"'), "error", r"流量 \(flow\) of 洪水 \(Flood\) has the unknown unit 桶"),
        (measured("flow", '; :unit "米", "吨"'), "error", "Keep one"),
        (measured("sources", '; :unit "处"'), "error", "a name that the graph uses"),
        (":Event :mayNotInduce :TreeFall .", "error", r"Nothing may induce 树木倒伏 \(TreeFall\)"),
        (leaf(":Document", ":Impact", "档案受损"), "error", "档案受损 .* a name that the graph uses"),
        (leaf("<urn:x#a%60b>", ":Impact", "档案受损"), "error", "档案受损 .* cannot be a name"),
        (":Gale :mayInduce :Bridge .", "warning", "大风 .* Bridge, which is no event class"),
        (leaf(":Snow", "owl:Thing", "暴雪"), "warning", "暴雪 .* is not under Event"),
        (measured("flow", ""), "warning", "has no unit"),
        (":depth rdfs:domain :StormSurge .", "warning", "水深 .* several domains"),
        ("<urn:edit> owl:imports <https://example.org/more> .", "warning", "nothing is fetched"),
    ],
)
def test_each_fault_is_named_by_its_label(addition, severity, message):
    (finding,) = own_findings(edited(addition))
    assert finding.severity == severity
    assert re.search(message, finding.message)


@pytest.mark.parametrize(
    "edit",
    [
        {"added": TAILINGS + ":尾砂外泄 :mayInduce :Flood, :尾砂外泄 ."},
        {"added": leaf(":Breach", ":WaterWorksDamage", "决堤")},
        {"deleted": ["TreeFall", "trees"]},
    ],
    ids=["classes in a circle", "a parent's wording", "an emptied group"],
)
def test_a_sound_edit_has_no_findings(edit):
    assert own_findings(edited(**edit)) == []


def test_the_shipped_ontology_passes_hermit():
    need("java")
    assert check(SHIPPED).findings == []


def test_hermit_names_the_class_that_can_have_no_member_and_skips_built_ins():
    need("java")
    review = check((IMPORTING + TWO_PHASES + leaf(":Under", ":边撤边防", "边退边守") + DATED_RULE).encode())
    assert not review.passed
    error, warning = (finding.message for finding in review.findings)
    assert "边撤边防 can have no member" in error
    assert "built-ins" in warning


def test_an_effect_that_precedes_its_cause_is_a_contradiction():
    need("java")
    with pytest.raises(StormChainError, match=r"广东沿海巨浪 .* contradicts"):
        accept((IMPORTING + ":mangkhut_waves :precedes :mangkhut_surge .").encode(), shipped())


def test_without_java_the_rest_runs_and_says_so(monkeypatch):
    monkeypatch.setenv("PATH", "")
    review = check((IMPORTING + ':Gale skos:altLabel "停电" .').encode())
    assert [finding.severity for finding in review.findings] == ["error", "warning"]
    assert "HermiT needs Java" in review.findings[1].message
    assert check(SHIPPED).passed


@pytest.mark.parametrize(
    ("edit", "spared"),
    [
        ({"added": TAILINGS + measured("flow", '; rdfs:range xsd:decimal ; :unit "吨"')}, True),
        ({"added": ':Gale skos:altLabel "妖风" ; :mayNotInduce :Flood .', "deleted": ["TreeFall"]}, True),
        ({"added": TWO_PHASES}, False),
        ({"added": leaf(":Void", "owl:Nothing", "虚无")}, False),
        ({"added": ":Warning rdfs:subClassOf :Rescue ."}, False),
        ({"added": TAILINGS + ":尾砂外泄 owl:disjointWith :Impact ."}, False),
        ({"added": ":fatalities rdfs:domain :Flood ."}, False),
        ({"added": ":mangkhut_surge a :Rescue ."}, False),
    ],
)
def test_hermit_is_spared_only_where_it_could_not_object(edit, spared):
    assert cannot_contradict(edited(**edit), shipped()) == spared


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (
            {"added": TAILINGS},
            ("added", "尾砂外泄", "class under 水利设施损毁 (WaterWorksDamage) with the wordings 尾砂外泄"),
        ),
        ({"added": ':Gale skos:altLabel "妖风" .'}, ("edited", "大风 (Gale)", "+ altLabel 妖风")),
        ({"added": ":Gale :mayNotInduce :TreeFall ."}, ("links", "大风", "may no longer lead to 树木倒伏")),
        ({"added": ":Gale rdfs:subClassOf :MarineHazard ."}, ("moved", "大风 (Gale)", "+ subClassOf MarineHazard")),
        ({"deleted": ["TreeFall"]}, ("removed", "树木倒伏 (TreeFall)", "falls to 生态影响 (EcologicalImpact)")),
    ],
)
def test_a_change_is_told_in_the_authors_terms(edit, expected):
    assert expected in [(c.change, c.subject, c.detail) for c in changes(shipped(), edited(**edit))]


def test_a_renaming_is_one_change():
    assert [change.change for change in changes(shipped(), edited(renamed={"Gale": "Wind"}))] == ["renamed"]
