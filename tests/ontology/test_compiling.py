import pytest

from ontology.owl import load_schema
from tests.ontology_edits import TAILINGS, edited, leaf

SHIPPED = load_schema()


def restriction(link, kind, filler):
    return f"[ a owl:Restriction ; owl:onProperty :{link} ; owl:{kind}ValuesFrom {filler} ]"


def test_a_new_leaf_needs_only_a_chinese_label():
    schema = edited(':Tailings rdfs:subClassOf :WaterWorksDamage ; rdfs:label "尾砂外泄" .').schema
    new, parent = schema.classes["Tailings"], schema.classes["WaterWorksDamage"]
    assert (new.wordings, new.element, new.label_en) == (("尾砂外泄",), "impact", "Tailings")
    assert (new.may_cause, new.properties) == (parent.may_cause, parent.properties)
    assert "Tailings" in schema.classes["Flood"].typically_causes
    assert schema.fingerprint != SHIPPED.fingerprint


@pytest.mark.parametrize("name", ["暴雪", "%E6%9A%B4%E9%9B%AA"])
def test_a_chinese_iri_is_the_name_and_the_wording(name):
    schema = edited(f"<https://example.org/snow/{name}> rdfs:subClassOf :Hazard .").schema
    assert schema.classes["暴雪"].wordings == ("暴雪",)


def test_a_class_keeps_its_wording_when_it_gets_a_subclass():
    schema = edited(TAILINGS + leaf(":Slurry", ":尾砂外泄", "矿浆外泄")).schema
    assert schema.classes["尾砂外泄"].wordings == ("尾砂外泄",)


def test_a_class_inherits_from_each_parent():
    kind = edited(leaf(":Washout", ":TrafficDamage, :PropertyDamage", "路基掏空")).schema.classes["Washout"]
    assert kind.ancestors == ("TrafficDamage", "InfrastructureDamage", "PropertyDamage", "Impact", "Event")


def test_a_defined_class_lies_under_the_classes_of_its_definition():
    definition = f"[ owl:intersectionOf ( :Flood {restriction('affects', 'some', ':Dyke')} ) ]"
    schema = edited(f":漫堤洪水 a owl:Class ; owl:equivalentClass {definition} .").schema
    assert schema.classes["漫堤洪水"].ancestors[0] == "Flood"


@pytest.mark.parametrize(
    "addition",
    ["owl:Thing a owl:Class . :Event rdfs:subClassOf owl:Thing .", "<http://schema.org/Event> a owl:Class ."],
)
def test_what_editors_and_other_vocabularies_add_is_no_change(addition):
    assert edited(addition).schema == SHIPPED


@pytest.mark.parametrize(
    "edit",
    [
        ":Casualty :mayInduce :TreeFall .",
        ":HumanImpact :mayInduce :EcologicalImpact .",
        f":Casualty rdfs:subClassOf {restriction('induces', 'some', ':TreeFall')} .",
        f":TreeFall rdfs:subClassOf {restriction('causedBy', 'some', '[ owl:unionOf (:Casualty :Gale) ]')} .",
    ],
)
def test_a_link_can_be_allowed(edit):
    assert edited(edit).schema.relation("Casualty", "TreeFall") == "INDUCES"


@pytest.mark.parametrize(
    "edit",
    [
        ":Gale :mayNotInduce :PowerOutage .",
        ":MeteorologicalHazard :mayNotInduce :InfrastructureDamage .",
        f":Gale rdfs:subClassOf [ owl:complementOf {restriction('induces', 'some', ':PowerOutage')} ] .",
        f":Gale rdfs:subClassOf {restriction('induces', 'all', '[ owl:complementOf :PowerOutage ]')} .",
        f":PowerOutage rdfs:subClassOf {restriction('causedBy', 'all', ':Flood')} .",
    ],
)
def test_a_link_can_be_banned_even_if_inherited(edit):
    schema = edited(edit).schema
    assert schema.relation("Gale", "PowerOutage") is None
    assert "PowerOutage" not in schema.classes["Gale"].typically_causes
    assert all(schema.relation(*link) for link in [("Flood", "PowerOutage"), ("Gale", "TreeFall"), ("Gale", "Repair")])


@pytest.mark.parametrize(
    ("edit", "successor"),
    [
        ({"deleted": ["TreeFall"]}, "EcologicalImpact"),
        ({"added": ":TreeFall owl:deprecated true ."}, "EcologicalImpact"),
        ({"deleted": ["TreeFall", "EcologicalImpact"]}, "Impact"),
        ({"renamed": {"TreeFall": "倒树"}}, "倒树"),
        ({"renamed": {"EcologicalImpact": "Nature"}, "deleted": ["TreeFall"]}, "Nature"),
    ],
)
def test_a_class_that_has_gone_has_a_successor(edit, successor):
    assert edited(**edit).schema.successor("TreeFall") == successor


def test_only_a_new_family_is_the_users_own():
    schema = edited(TAILINGS + leaf(":Snow", ":MeteorologicalHazard", "暴雪")).schema
    assert [name for name, kind in schema.classes.items() if kind.own] == ["Snow"]
