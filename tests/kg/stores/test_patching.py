import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.graph import Graph, MemoryPatch
from kg.stores.embedded import EmbeddedStore
from kg.stores.tables import journal, patching
from tests.kg.stores.sample_graph import edge, node

PLACES = {"county": "city", "town": "city", "city": None}


@st.composite
def piecings(draw):
    """Some nodes and edges, dealt into pieces at random. Edges may point to the shared places."""
    keys = sorted(draw(st.sets(st.sampled_from("abcd"), min_size=1)))
    ends = st.tuples(st.sampled_from(keys), st.sampled_from("RS"), st.sampled_from([*keys, *PLACES]))
    pieces, names, values = {}, st.sampled_from("xyz"), st.sampled_from([1, 1.0, "1"])
    for key in keys:
        pieces.setdefault(draw(names), Graph([], [])).nodes.append(node(key, "Event", value=draw(values)))
    for one in sorted(draw(st.sets(ends, max_size=5))):
        pieces.setdefault(draw(names), Graph([], [])).edges.append(edge(*one, value=draw(values)))
    return pieces


def apply(patch, pieces):
    for name in "xyz":
        patch.put(name, pieces[name]) if name in pieces else patch.drop(name)
    for place, around in PLACES.items():
        patch.put(place, Graph([node(place, "Place")], [edge(place, "WITHIN", around)] if around else []), shared=True)


def elements(graph):
    return {n.key: repr(n) for n in graph.nodes} | {(e.source, e.type, e.target): repr(e) for e in graph.edges}


@pytest.fixture
def fresh(tmp_path):
    return EmbeddedStore(tmp_path / "graph.db")


@settings(max_examples=60)
@given(st.lists(piecings(), min_size=2, max_size=3), st.sampled_from([1, 1000]))
def test_patches_give_the_graph_of_their_pieces_and_the_journal_names_all_that_changed(tmp_path_factory, steps, batch):
    store, earlier = EmbeddedStore(tmp_path_factory.mktemp("patched") / "graph.db"), {}
    for pieces in steps:
        with pytest.MonkeyPatch.context() as monkeypatch, store.patching() as patch:
            monkeypatch.setattr(patching, "_BATCH", batch)
            apply(patch, pieces)
        apply(expected := MemoryPatch(), pieces)
        with store.reading() as snapshot:
            now = elements(snapshot.graph())
            assert now == elements(expected.graph())
            for version, then in earlier.items():
                changed = snapshot.changed_since(version)
                unnamed = {name: text for name, text in then.items() if name not in changed.nodes | changed.edges}
                assert unnamed | elements(snapshot.elements(changed)) == now
            earlier[snapshot.version] = now


def test_an_element_that_moves_or_stays_is_not_a_change_and_a_changed_node_keeps_its_edges(fresh):
    text, storm, about = node("text", "Document"), node("storm", "Disaster", events=1), edge("text", "ABOUT", "storm")
    fresh.write(Graph([text, storm], [about]))
    version = fresh.version()
    with fresh.patching() as patch:
        patch.put("text", Graph([text], [about]))
        patch.put("storm", Graph([node("storm", "Disaster", events=2)], []))
        patch.drop_others()
    with fresh.reading() as snapshot:
        assert snapshot.changed_since(version) == ({"storm"}, set())
        assert snapshot.graph().edges == [about]


def test_the_stamp_is_kept_with_the_graph(fresh):
    with fresh.patching() as patch:
        assert patch.stamp is None
        patch.stamp = "first"
    with pytest.raises(KeyboardInterrupt), fresh.patching() as patch:
        patch.stamp = "second"
        raise KeyboardInterrupt
    with fresh.patching() as patch:
        assert patch.stamp == "first"


def test_an_edge_without_its_end_is_refused_and_nothing_changes(fresh):
    fresh.write(before := Graph([node("a", "Event")], []))
    with pytest.raises(ValueError, match="node b"), fresh.patching() as patch:
        patch.put("link", Graph([], [edge("a", "INDUCES", "b")]))
    assert fresh.read() == before


def test_the_journal_reaches_back_only_so_far_and_can_be_forgotten(fresh, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_ENTRIES", 2)
    versions = []
    for size in range(5):
        fresh.write(Graph([node(str(n), "Event") for n in range(size)], []))
        versions.append(fresh.version())
    with fresh.reading() as snapshot:
        found = [changed and changed.nodes for changed in map(snapshot.changed_since, versions)]
    assert found == [None, None, {"2", "3"}, {"3"}, set()]
    fresh.forget_changes()
    with fresh.reading() as snapshot:
        assert snapshot.changed_since(versions[-2]) is None
