import json

import pytest
from click.testing import CliRunner

from app.cli import cli
from extraction.grounding.places.geodesy import metres
from extraction.tagging.tagger import Tagger
from kg.places.atlas import Atlas
from kg.places.files import read_places
from stormchain import StormChainError, Workspace

ROADS = """<osm version="0.6">
<node id="1" lon="113.65" lat="34.76"/><node id="2" lon="113.66" lat="34.76"/><node id="3" lon="113.67" lat="34.76"/>
<node id="4" lon="113.66" lat="34.75"/><node id="5" lon="113.66" lat="34.77"/>
<node id="6" lon="112.45" lat="34.62"/><node id="7" lon="112.46" lat="34.62"/>
<node id="8" lon="113.68" lat="34.8">
<tag k="railway" v="station"/><tag k="station" v="subway"/><tag k="name" v="柳林"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="name" v="建设路"/></way>
<way id="2"><nd ref="2"/><nd ref="3"/><nd ref="99"/><tag k="highway" v="primary"/><tag k="name" v="建设路"/></way>
<way id="3"><nd ref="4"/><nd ref="2"/><nd ref="5"/><tag k="highway" v="primary"/><tag k="name" v="文化路"/></way>
<way id="4"><nd ref="6"/><nd ref="7"/><tag k="highway" v="primary"/><tag k="name" v="建设路"/></way>
</osm>"""
TABLE = """name,lon,lat,aliases,division
幸福小区,113.66,34.80,幸福家园|老厂家属院,金水区
阳光小区,113.60,34.75,,
阳光小区,113.75,34.77,,
文化路建设路,113.66,34.76,,
交道口街道,116.40,39.94,,110101
没有坐标的村,,,,
"""


@pytest.fixture
def file(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


def found(path, words):
    place = Atlas(read_places(path)).find(words)
    return place.code, place.lon and (round(place.lon, 4), round(place.lat, 4))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("郑州幸福小区", ("410105/幸福小区", (113.66, 34.8))),
        ("老厂家属院", ("410105/幸福小区", (113.66, 34.8))),
        ("郑州市建设路与文化路交叉口", ("410100/建设路与文化路交叉口", (113.66, 34.76))),
        ("郑州市建设路文化路涵洞", ("410100/建设路与文化路交叉口涵洞", (113.66, 34.76))),
        ("阳光小区", ("410100/阳光小区", None)),
        ("洛阳市幸福小区", ("410300/幸福小区", None)),
        ("洛阳市文化路建设路", ("410300/建设路与文化路交叉口", None)),
        ("北京东城区交道口街道", ("110101003", (116.4, 39.94))),
    ],
)
def test_an_entry_is_used_only_where_it_alone_fits(file, words, expected):
    assert found(file("places.csv", TABLE), words) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_table_as_excel_saves_it_gives_the_same_places(file, encoding):
    saved = TABLE.replace("name,lon,lat,aliases,division", "名称,经度,纬度,别名,行政区").replace("\n", "\r\n")
    assert read_places(file("saved.csv", saved, encoding)) == read_places(file("clean.csv", TABLE))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("郑州文化路建设路口", ("410100/建设路与文化路交叉口", (113.66, 34.76))),
        ("郑州建设路", ("410100/建设路", (113.66, 34.76))),
        ("洛阳建设路", ("410300/建设路", (112.455, 34.62))),
        ("河南建设路", ("410000/建设路", None)),
        ("郑州地铁2号线柳林站", ("410100/柳林站", (113.68, 34.8))),
    ],
)
def test_an_extract_gives_roads_stations_and_where_roads_meet(file, words, expected):
    assert found(file("city.osm", ROADS), words) == expected


def test_a_road_keeps_its_course(file):
    atlas = Atlas(read_places(file("city.osm", ROADS)))
    assert atlas.lines("410100/建设路") == [((113.65, 34.76), (113.66, 34.76)), ((113.66, 34.76), (113.67, 34.76))]


def test_geojson_gives_points_areas_and_crossings(file):
    shapes = {
        "柳林泵站": ("Point", [113.68, 34.8, 90]),
        "幸福小区": ("Polygon", [[[113.6, 34.7], [113.62, 34.7], [113.62, 34.72], [113.6, 34.72], [113.6, 34.7]]]),
        "建设路": ("LineString", [[113.65, 34.76], [113.67, 34.76]]),
        "文化路": ("MultiLineString", [[[113.66, 34.75], [113.66, 34.77]]]),
    }
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}}
        for name, (kind, coordinates) in shapes.items()
    ]
    path = file("places.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    points = [found(path, words)[1] for words in ("柳林泵站", "幸福小区", "文化路建设路")]
    assert points == [(113.68, 34.8), (113.61, 34.71), (113.66, 34.76)]


@pytest.mark.parametrize(
    ("row", "crs"),
    [
        ("116.397477,39.908692,", "GCJ-02"),
        ("116.403850,39.915031,", "bd09"),
        ("116.397477,39.908692,高德", "source"),
        ("116.397477,39.908692,crowd", "source:crowd=gcj02"),
        ("116.391234,39.907289,", None),
    ],
)
def test_every_system_comes_to_the_same_point(file, row, crs):
    (entry,) = read_places(file("places.csv", f"name,lon,lat,source\n天安门,{row}"), crs)
    assert metres(entry.point, (116.391234, 39.907289)) < 3


@pytest.mark.parametrize(
    ("name", "text", "crs", "message"),
    [
        ("a.csv", "title,east,north\n甲村,113,34", None, "name, lon and lat"),
        ("a.csv", "name,lon,lat\n甲村,34.7,113.6", None, "row 2.*lon first"),
        ("a.csv", "name,lon,lat\n甲村,113°40′,34", None, "row 2.*decimal degrees"),
        ("a.csv", "name,lon,lat\n甲村,nan,34", None, "row 2"),
        ("a.csv", "name,lon,lat\n甲,村,113,34", None, "row 2"),
        ("a.csv", "name,lon,lat\n甲村,113,34", "gcj03", "no column 'gcj03'"),
        ("a.csv", "name,lon,lat,by\n甲村,113,34,crowd", "by", "'crowd' is not wgs84"),
        ("a.csv", "name,lon,lat,by\n甲村,113,34,crowd", "by:crwod=gcj02", "no row has 'crwod'"),
        ("a.geojson", "[1]", None, "not a GeoJSON"),
        ("a.geojson", '{"type":"Feature","properties":{},"geometry":{"type":"Blob"}}', None, "feature 1"),
        ("a.osm", "<osm", None, "OpenStreetMap"),
        ("a.shp", "", None, "not a file of places"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(file, name, text, crs, message):
    with pytest.raises(StormChainError, match=message):
        read_places(file(name, text), crs)


def test_a_workspace_remembers_places_and_places_its_texts_again_without_tagging(file, tmp_path, monkeypatch):
    post = {"id": "1", "time": "2021-07-20 18:00:00", "text": "郑州特大暴雨，老厂家属院积水严重"}
    workspace = Workspace(tmp_path / "workspace")
    workspace.add(file("posts.jsonl", json.dumps(post)))
    monkeypatch.setattr(Tagger, "tag", lambda *_: pytest.fail("tagged again"))

    def where():
        return workspace.rows("MATCH (:Waterlogging)-[:LOCATED_IN]->(p) RETURN p.id AS id, p.lon AS lon").rows

    before, path = where(), file("places.csv", TABLE)
    result = CliRunner().invoke(cli, ["build", "-w", str(workspace.path), "--places", str(path)])
    assert "5 places, of which the texts name 1" in result.output
    path.unlink()
    workspace.add()
    assert where() == [{"id": "410105/幸福小区", "lon": 113.66}]
    workspace.add(places=file("places.csv", TABLE.replace("113.66,34.80", "113.67,34.80")))
    assert where() == [{"id": "410105/幸福小区", "lon": 113.67}]
    workspace.places.forget("places.csv")
    assert where() == before
