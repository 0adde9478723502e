import pytest

from kg.ontology.checks import own_findings
from ontology.owl import read_ontology, shipped
from tests.ontology_edits import IMPORTING, edited

BARE = '<urn:my:Leak> rdfs:subClassOf :WaterWorksDamage ; rdfs:label "尾砂外泄" .'


def test_a_class_and_a_property_need_no_declaration():
    text = f'{IMPORTING}{BARE} <urn:my:volume> rdfs:domain <urn:my:Leak> ; :unit "立方米" .'
    leak = read_ontology(text.encode()).schema.classes["Leak"]
    assert leak.wordings == ("尾砂外泄",)
    assert "volume" in {measured.name for measured in leak.properties}


def test_the_subclasses_of_a_deleted_class_go_under_its_parent():
    casualty = read_ontology(edited(deleted=["HumanImpact"]).serialized()).schema.classes["Casualty"]
    assert casualty.ancestors == ("Impact", "Event")
    assert "fatalities" in {measured.name for measured in casualty.properties}


def test_a_class_that_was_taken_from_its_parent_stays_out():
    ontology = read_ontology(edited(dropped=":Casualty rdfs:subClassOf :HumanImpact .").serialized())
    assert "Casualty" not in ontology.schema.classes


def test_the_shipped_ontology_needs_no_mending():
    assert read_ontology(shipped().serialized()).statements == shipped().statements


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (BARE.replace(":WaterWorksDamage", "<urn:my:WaterWorksDamage>"), "Its parent <urn:my:WaterWorksDamage> is no"),
        (f"{BARE} <urn:my:Leak> :induces :Casualty .", "Use mayInduce"),
        ('<urn:my:sites> rdfs:domain :Flood ; :unit "立方米" .', "have the same name"),
    ],
)
def test_a_slip_that_cannot_be_mended_is_named(edit, message):
    (finding,) = own_findings(read_ontology((IMPORTING + edit).encode()))
    assert message in finding.message
