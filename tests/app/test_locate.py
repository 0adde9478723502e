import json
import sys

import pytest
from click.testing import CliRunner

from app.cli import cli
from extraction.grounding.places.geodesy import metres
from stormchain import StormChainError, StreetViews, Workspace

POINTS = "MATCH (:Event)-[:LOCATED_IN]->(p:Place {level: 'photo'}) RETURN DISTINCT p.lon AS lon, p.lat AS lat"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STORMCHAIN_WORKSPACE", raising=False)


@pytest.fixture
def drawn(tmp_path):
    from tests import drawn_streets

    drawn_streets.survey(tmp_path / "streets")
    return drawn_streets


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def locate(*arguments):
    return run("locate", *arguments, "--references", "streets", "--index", "index.sqlite")


def test_each_file_gets_a_point_and_a_picture_or_a_reason(drawn, tmp_path):
    drawn.save(drawn.photo(1, 9), tmp_path / "in" / "a.jpg")
    drawn.save(drawn.photo(3, 0), tmp_path / "in" / "b.jpg")
    for name in ("c.jpg", "d.mp4"):
        (tmp_path / "in" / name).write_text("<html>Not found</html>")
    result = locate("in", "--json")
    found, *rest = json.loads(result.stdout)
    assert metres((found["lon"], found["lat"]), drawn.point(9)) < 4
    assert drawn.Image.open(found["picture"]).width > 1280
    assert [(a["lon"], a["declined"]) for a in rest] == [(None, "no match"), (None, "unreadable"), (None, "unreadable")]
    assert result.exit_code == 1
    assert "d.mp4: not a readable video" in result.stderr
    assert not (tmp_path / "stormchain-workspace").exists()


def test_near_narrows_the_search_and_a_file_is_not_its_own_reference(drawn):
    assert "no match" in locate("streets/1-0.jpg", "--near", "{},{}".format(*drawn.point(1000))).stdout
    assert "no references there" in locate("streets/1-0.jpg", "--near", "广州市").stdout
    assert json.loads(locate("streets/1-0.jpg", "--json").stdout)[0]["reference"].endswith("1-10.jpg")


def test_python_locates_a_file_with_no_workspace_and_draws_nothing_unasked(drawn, tmp_path):
    drawn.save(drawn.photo(1, 9), tmp_path / "a.jpg")
    (answer,) = Workspace().photos.locate("a.jpg", StreetViews("streets", index="index.sqlite"), near=drawn.point(9))
    assert metres((answer.lon, answer.lat), drawn.point(9)) < 4
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_dir()) == ["streets"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Workspace().photos.locate("a.jpg", "."), "a.jpg: no such file"),
        (lambda: Workspace().photos.locate([], ".", near=(34.7, 113.6)), "lon first"),
        (lambda: Workspace().photos.forget(post="1"), "workspace"),
        (lambda: StreetViews("streets"), "no such folder"),
        (lambda: StreetViews(".", crs="wgs48"), "no coordinate system"),
        (lambda: StreetViews(".", method="loftr"), "sift or paper"),
    ],
)
def test_python_refuses_a_bad_argument_by_name(call, cause):
    with pytest.raises(StormChainError, match=cause):
        call()


def test_a_photo_moves_its_posts_events_until_it_is_forgotten(drawn, tmp_path):
    texts = {"4660000000000001": "郑州市暴雨，路面严重积水", "4660000000000002": "广州市暴雨，多条道路被淹"}
    rows = (json.dumps({"id": n, "time": "2021-07-20 18:00", "text": text}) for n, text in texts.items())
    (tmp_path / "posts.jsonl").write_text("\n".join(rows))
    Workspace().add("posts.jsonl")
    files = [drawn.save(drawn.photo(2, 10, askew=9), tmp_path / f"20210720_{n}_1.jpg") for n in texts]

    here, far = json.loads(locate(*files, "--json").stdout)
    assert (here["post"], far["declined"]) == ("4660000000000001", "no references there")
    Workspace().add("posts.jsonl")
    assert json.loads(run("query", POINTS, "--json").stdout) == [{"lon": here["lon"], "lat": here["lat"]}]

    assert run("locate", "--forget", "--post", here["post"]).stdout == "Points forgotten: 1\n"
    assert json.loads(run("query", POINTS, "--json").stdout) == []


def test_without_the_extra_the_message_says_what_to_install_and_sampling_points_still_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "platformdirs", None)
    assert 'pip install ".[photos]"' in run("locate", "--references", ".").stderr
    road = {"type": "LineString", "coordinates": [[113.65, 34.75], [113.65, 34.7501]]}
    (tmp_path / "r.geojson").write_text(
        json.dumps({"type": "Feature", "properties": {"name": "青禾路"}, "geometry": road})
    )
    listed = run("locate", "--sampling-points", "--near", "郑州市青禾路", "--places", "r.geojson").stdout
    assert listed.split() == ["lon,lat", "113.650000,34.750000", "113.650000,34.750045", "113.650000,34.750090"]
