import csv
import json
from xml.etree import ElementTree
from zipfile import ZipFile

import networkx
import pytest
from python_calamine import CalamineWorkbook

from kg.exports import formats, workbook
from kg.graph import Graph
from kg.stores.embedded import EmbeddedStore
from stormchain import StormChainError
from tests.kg.stores.sample_graph import at
from tests.kg.two_storms import EVENTS, LONG_ID, storms, workspace_of

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1+1", "＝1+1", "{=1+1}"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return workspace_of(storms(), tmp_path_factory.mktemp("storms"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheet(path, name):
    header, *cells = CalamineWorkbook.from_path(path).get_sheet_by_name(name, load_merged_cells=False).to_python()
    return [dict(zip(header, row, strict=True)) for row in cells]


def one(found, **wanted):
    (row,) = (row for row in found if wanted.items() <= row.items())
    return row


def test_an_event_row_names_its_class_and_the_places_around_it(workspace):
    (path,) = workspace.export("events.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    events = rows(path)
    assert sorted(event["id"] for event in events) == sorted(event[0] for event in EVENTS)
    assert one(events, type_zh="停电", province="广东省", city="江门市", county="台山市", place="海宴镇")
    assert one(events, id="outage", start_time="2018-09-16 18:30:00")
    assert one(events, id="rain", province="北京市", city="北京市", county="朝阳区")
    assert one(events, id="toll", fatalities="4", start_time="")


def test_links_figures_and_evidence_read_without_a_join(workspace):
    tables = {path.stem: rows(path) for path in workspace.export("out")}
    assert one(tables["links"], cause="大风", effect="停电", basis="stated", effect_place="海宴镇")
    assert [(row["value"], row["latest"]) for row in tables["figures"]] == [("2", "False"), ("4", "True")]
    source = {"document_id": LONG_ID, "time": "2018-09-16 19:00:00", "url": "u", "file": "a.csv", "row": "2"}
    for supports, claim in [("event", "停电"), ("link", "大风 → 停电"), ("figure", "fatalities 4人")]:
        assert one(tables["evidence"], supports=supports, claim=claim, quote="大风刮断电线，全镇停电", **source)


@pytest.mark.parametrize(
    ("name", "events"),
    [
        ("山竹", {event[0] for event in EVENTS if event[3] == "山竹-2018"}),
        ("杜苏芮", {"doksuri", "gale2", "gale3", "rain"}),
        ("北京", {"doksuri", "gale3", "rain"}),
    ],
)
def test_one_disaster_is_its_chain(workspace, name, events):
    tables = {path.stem: rows(path) for path in workspace.export("out", disaster=name)}
    chain = workspace.chain(name)
    assert {row["id"] for row in tables["events"]} == {event.id for event in chain.events} == events
    assert {(r["cause_id"], r["effect_id"]) for r in tables["links"]} == {(k.cause, k.effect) for k in chain.links}
    assert {row["event_id"] for row in tables["evidence"]} == events


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_stays_text(tmp_path, text):
    workspace = workspace_of(storms(text), tmp_path / "w")
    assert rows(*workspace.export("evidence.csv"))[0]["quote"] == (text if text[0] == "{" else f"'{text}")
    (path,) = workspace.export("out.xlsx")
    assert sheet(path, "evidence")[0]["quote"] == text


def test_the_workbook_has_real_dates_and_numbers_and_whole_ids(workspace):
    (path,) = workspace.export("out.xlsx")
    assert one(sheet(path, "figures"), value=4, as_of=at(17, 7), latest=True)
    assert sheet(path, "evidence")[0]["document_id"] == LONG_ID
    assert b'state="frozen"' in ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_the_workbook_keeps_within_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 10)
    (path,) = workspace_of(storms("🌀" * 20_000), tmp_path / "w").export("out.xlsx")
    assert len(sheet(path, "events") + sheet(path, "events 2")) == len(EVENTS)
    assert sheet(path, "evidence")[0]["quote"] == "🌀" * 16_383 + "…"


@pytest.mark.parametrize("text", ['<a b="c">&amp;]]>\r\n🌀', "停\x01\x1b\uffff电", "<r>&</r>"])
def test_any_text_gives_valid_xml(tmp_path, text):
    workspace = workspace_of(storms(text), tmp_path / "w")
    read = networkx.read_graphml(*workspace.export("out.graphml")).nodes["post"]["text"]
    assert read == text.translate(dict.fromkeys((0x01, 0x1B, 0xFFFF), "\ufffd"))
    with ZipFile(*workspace.export("out.xlsx")) as book:
        assert all(len(ElementTree.fromstring(book.read(name))) for name in book.namelist())


def test_graphml_holds_the_whole_graph_with_typed_values(workspace):
    graph = networkx.read_graphml(*workspace.export("out.graphml"))
    assert (len(graph.nodes), len(graph.edges)) == (len(storms().nodes), len(storms().edges))
    assert graph.nodes["toll"].items() >= {"label": "死亡", "group": "Event", "fatalities": 4.0, "sources": 1}.items()
    assert graph.edges["gale", "outage"].items() >= {"label": "INDUCES", "confidence": 0.7}.items()


def test_geojson_keeps_every_event_and_says_how_precise_its_point_is(workspace):
    features = json.loads(workspace.export("out.geojson")[0].read_bytes())["features"]
    events = {f["properties"]["id"]: f for f in features if f["properties"]["feature"] == "event"}
    assert len(events) == len(EVENTS)
    assert events["mangkhut"]["geometry"] is None
    assert events["outage"]["geometry"] == {"type": "Point", "coordinates": [112.79, 22.25]}
    assert events["outage"]["properties"].items() >= {"place_level": "township", "precision": "county"}.items()
    (track,) = (f["geometry"] for f in features if f["properties"]["feature"] == "track")
    assert track == {"type": "LineString", "coordinates": [[121.5, 18.1], [116.0, 20.6]]}


@pytest.mark.parametrize(
    ("path", "format", "first"),
    [
        ("out", None, "out/events.csv"),
        ("v1.2/", None, "v1.2/events.csv"),
        ("a/b/OUT.XLSX", None, "a/b/OUT.XLSX"),
        ("out", "geojson", "out.geojson"),
        (".", "graphml", "stormchain-export.graphml"),
        ("graph.sqlite", "xlsx", "graph.sqlite.xlsx"),
    ],
)
def test_the_path_and_format_choose_the_files(workspace, path, format, first):
    written = workspace.export(path, format=format)
    assert written[0].as_posix() == first
    assert all(file.is_file() for file in written)


@pytest.mark.parametrize(("path", "format"), [("graph.sqlite", None), ("out.xlsx", "csv"), ("out", "pdf")])
def test_a_path_that_fits_no_format_is_refused(workspace, tmp_path, path, format):
    with pytest.raises(StormChainError):
        workspace.export(path, format=format, force=True)
    assert list(tmp_path.iterdir()) == []


def test_only_an_untouched_export_is_replaced(workspace):
    workspace.export("out", disaster="北京")
    events, links, *_ = workspace.export("out")
    links.write_text("my notes")
    with pytest.raises(StormChainError, match=r"links\.csv exists.*--force"):
        workspace.export("out", disaster="北京")
    assert (links.read_text(), len(rows(events))) == ("my notes", len(EVENTS))
    workspace.export("out", force=True)
    assert rows(links)


def test_a_failed_export_leaves_the_last_one_whole(workspace, tmp_path, monkeypatch):
    before = {path: path.read_bytes() for path in workspace.export(tmp_path)}

    def fill_the_disk(table, path):
        path.write_text("half")
        if path.stem == "figures":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(formats, "write_csv", fill_the_disk)
    with pytest.raises(StormChainError, match="No space left"):
        workspace.export(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("path", ["out", "out.xlsx", "out.geojson", "out.graphml"])
def test_the_example_and_an_empty_graph_export(example_workspace, tmp_path, path):
    example = workspace_of(EmbeddedStore(example_workspace.path / "graph.sqlite").read(), tmp_path / "example")
    empty = workspace_of(Graph([], []), tmp_path / "empty")
    full = sum(file.stat().st_size for file in example.export(f"full/{path}"))
    assert 0 < sum(file.stat().st_size for file in empty.export(f"none/{path}")) < full
