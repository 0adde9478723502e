from collections import Counter

import pytest
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from ontology.files import SHIPPED
from ontology.owl import load_schema
from ontology.vocabulary import SWRL

SCHEMA = load_schema()
GRAPH = Graph().parse(SHIPPED, format="xml")
TAGGED = {
    "hazard": "Typhoon Rainstorm Gale Convection StormSurge HugeWave SeawaterIntrusion Flood FlashFlood Waterlogging "
    "Landslide DebrisFlow GeoHazard",
    "impact": "Casualty Trapped Affected BuildingDamage TrafficDamage PowerOutage CommOutage WaterOutage "
    "WaterWorksDamage CropLoss FisheryLoss TreeFall EconomicLoss Suspension",
    "response": "Warning Activation Prevention Relocation Rescue Repair Supplies Control Assessment Recovery",
}
LEAVES = [SCHEMA.classes[name] for name in SCHEMA.tagger_classes]


def typically_follows(name):
    found, frontier = set(), {name}
    while frontier:
        frontier = {effect for cause in frontier for effect in SCHEMA.classes[cause].typically_causes} - found
        found |= frontier
    return found


def test_the_taggers_classes_are_the_labelled_ones():
    assert SCHEMA.tagger_classes == {name: element for element, names in TAGGED.items() for name in names.split()}


def test_the_taggers_classes_are_the_leaves():
    groups = {name for kind in SCHEMA.classes.values() for name in kind.ancestors}
    assert set(SCHEMA.classes) - groups == set(SCHEMA.tagger_classes)


def test_ancestors_run_from_the_nearest_to_the_root():
    assert SCHEMA.classes["PowerOutage"].ancestors == ("InfrastructureDamage", "Impact", "Event")


def test_no_wording_names_two_classes():
    counts = Counter(wording for kind in LEAVES for wording in kind.wordings)
    assert [wording for wording, count in counts.items() if count > 1] == []


def test_everything_has_an_ascii_iri_and_both_labels():
    for subject in GRAPH.subjects(RDF.type, unique=True):
        if isinstance(subject, URIRef) and (subject, RDF.type, URIRef(SWRL + "Variable")) not in GRAPH:
            assert subject.isascii()
            assert {label.language for label in GRAPH.objects(subject, RDFS.label)} == {"zh", "en"}, subject


def test_every_name_that_the_file_uses_is_declared():
    base = GRAPH.value(None, RDF.type, OWL.Ontology)
    used = {node for triple in GRAPH for node in triple if node.startswith(base)}
    assert used <= set(GRAPH.subjects(RDF.type))


def test_nine_classes_are_secondary_types_of_rainfall():
    assert len(set(GRAPH.subjects(URIRef("https://w3id.org/stormchain/tdcom#rainfallSecondaryType")))) == 9


def test_every_response_and_nothing_else_has_a_phase():
    assert all((kind.phase is not None) == (kind.element == "response") for kind in LEAVES)
    assert [SCHEMA.classes[name].phase for name in ("Warning", "Rescue", "Recovery")] == ["before", "during", "after"]


@pytest.mark.parametrize(
    ("cause", "effect", "relation"),
    [
        ("Typhoon", "PowerOutage", "INDUCES"),
        ("Flood", "WaterWorksDamage", "INDUCES"),
        ("WaterWorksDamage", "Flood", "INDUCES"),
        ("TreeFall", "Repair", "PROMPTS"),
        ("PowerOutage", "Rainstorm", None),
        ("Casualty", "TreeFall", None),
    ],
)
def test_links_are_physical(cause, effect, relation):
    assert SCHEMA.relation(cause, effect) == relation


def test_nothing_causes_a_typhoon_and_responses_cause_nothing():
    for kind in SCHEMA.classes.values():
        assert "Typhoon" not in kind.may_cause
        assert not (kind.element == "response" and kind.may_cause)


def test_typical_links_are_allowed_and_form_no_cycle():
    for kind in LEAVES:
        assert kind.typically_causes <= kind.may_cause
        assert kind.name not in typically_follows(kind.name)


@pytest.mark.parametrize(
    ("root", "unreached"),
    [("Typhoon", {"Typhoon"}), ("Rainstorm", {"Typhoon", "Rainstorm", "StormSurge", "HugeWave", "SeawaterIntrusion"})],
)
def test_typical_links_reach_every_class_of_a_disaster(root, unreached):
    assert set(SCHEMA.tagger_classes) - typically_follows(root) == unreached


@pytest.mark.parametrize(
    ("kind", "unit", "names"),
    [
        ("Casualty", "人", ["casualties", "fatalities", "injuries", "missing"]),
        ("PowerOutage", "户", ["households"]),
        ("Recovery", "户", ["households_restored"]),
        ("Typhoon", "米/秒", ["wind_speed", "moving_speed"]),
        ("Relocation", "人", ["people_relocated", "responders", "people_sheltered"]),
    ],
)
def test_the_default_property_of_a_unit_comes_first(kind, unit, names):
    assert [measured.name for measured in SCHEMA.classes[kind].properties if measured.unit == unit] == names


def test_a_property_that_is_not_the_default_has_cues():
    for kind in LEAVES:
        for position, measured in enumerate(kind.properties):
            assert measured.wordings or all(other.unit != measured.unit for other in kind.properties[:position])


def test_a_toll_is_cumulative_and_a_depth_is_not():
    cumulative = {measured.name: measured.cumulative for kind in LEAVES for measured in kind.properties}
    assert cumulative["fatalities"]
    assert not cumulative["depth"]


def test_assets_actions_and_grades_are_found_by_wording():
    assert SCHEMA.asset_endings["大桥"] == "Bridge"
    assert SCHEMA.actions["登陆"] == "landfall"
    assert SCHEMA.grades["超强台风"] == "super_typhoon"
