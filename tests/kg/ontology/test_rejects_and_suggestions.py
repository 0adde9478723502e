from kg.derivation import derive_in_memory
from kg.knowledge import Knowledge
from kg.ontology.effects import effects
from kg.ontology.review import accept
from kg.ontology.suggestions import fragment, suggestions
from ontology.owl import load_schema, shipped
from tests.marked import record
from tests.memory_shelf import MemoryShelf
from tests.ontology_edits import IMPORTING, edited

CITIES = ("郑州", "洛阳", "开封")
RECORDS = [
    *(record("2021-07-20T12:00", f"[{city}:place][暴雨:Rainstorm]，全线[停止运营:Suspension]") for city in CITIES),
    *(
        record("2021-07-20T15:00", f"[{city}:place][停水:WaterOutage>a]害得\n[树倒了:TreeFall<a]，电话13812345678。")
        for city in CITIES
    ),
]


def derived(schema):
    graph, outcome = derive_in_memory(MemoryShelf(RECORDS), Knowledge(schema))
    return graph, outcome.totals.rejects


GRAPH, REJECTS = derived(load_schema())


def test_a_reject_has_its_reason_count_and_masked_sentence():
    (reject,) = REJECTS
    assert (reject.reason, reject.cause, reject.effect) == ("not in the ontology", "WaterOutage", "TreeFall")
    assert (reject.count, reject.sources) == (3, 3)
    assert "停水害得" in reject.sentences[0]
    assert "13812345678" not in str(reject)


def test_the_suggested_fragment_can_be_imported_and_mends_what_was_lacking(tmp_path):
    found = suggestions(GRAPH, REJECTS, load_schema(), least=3)
    assert {("Suspension", "停止运营"), ("WaterOutage", "TreeFall")} <= {(each.subject, each.value) for each in found}
    assert suggestions(GRAPH, REJECTS, load_schema(), least=4) == []

    (tmp_path / "more.ttl").write_text(fragment(found, shipped()), "utf-8")
    (tmp_path / "mine.ttl").write_text(IMPORTING + "<urn:edit> owl:imports <more.ttl> .", "utf-8")
    mended, warnings = accept(tmp_path / "mine.ttl", shipped())
    assert (warnings, suggestions(*derived(mended.schema), mended.schema, least=3)) == ([], [])


def test_allowing_a_link_shows_as_links_that_appear():
    allowed, _ = derived(edited(":WaterOutage :mayInduce :TreeFall .").schema)
    events, links = effects(GRAPH, allowed)
    assert events == []
    assert [link.basis for link in links if link.change == "appears"] == ["stated"] * 3
