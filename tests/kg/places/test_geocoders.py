"""The services are played by a server on loopback, which answers as their documentation says."""

import json
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from extraction.grounding.places.geodesy import metres
from kg.places.geocoders import client
from stormchain import StormChainError, Workspace

KEY = "key-of-the-test"
POSTS = ["郑州暴雨，郑州市文化路与建设路交叉口积水严重，电话13912340000", "郑州暴雨，郑州市金水区柳林隧道积水严重"]
TRUE, GCJ02, BD09 = (113.66, 34.76), "113.666095,34.758884", {"lng": 113.672558, "lat": 34.764949}


def amap(level="道路交叉路口", *locations):
    geocodes = [{"location": location, "level": level, "street": []} for location in locations or [GCJ02]]
    return {"status": "1", "info": "OK", "infocode": "10000", "count": str(len(geocodes)), "geocodes": geocodes}


def baidu(level="交叉路口", precise=1, confidence=80, comprehension=100):
    found = {"level": level, "precise": precise, "confidence": confidence, "comprehension": comprehension}
    return {"status": 0, "result": {"location": BD09, **found}}


def amap_error(code):
    return {"status": "0", "info": "ERROR", "infocode": code}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("geocoded")
    rows = (json.dumps({"id": str(n), "time": "2021-07-20 18:00:00", "text": text}) for n, text in enumerate(POSTS))
    (folder / "posts.jsonl").write_text("\n".join(rows))
    Workspace(folder / "workspace").add(folder / "posts.jsonl")
    return folder / "workspace"


@pytest.fixture
def workspace(built, tmp_path):
    return Workspace(shutil.copytree(built, tmp_path / "workspace"))


@pytest.fixture
def service(monkeypatch):
    """It gives its `replies` in turn and repeats the last. A number is an HTTP status."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(dict(parse_qsl(urlsplit(self.path).query)))
            reply = server.replies[min(len(server.asked), len(server.replies)) - 1]
            self.send_response(reply if isinstance(reply, int) else 200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.waits, server.url = [], [], f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(client, "sleep", server.waits.append)
        monkeypatch.setattr(client, "monotonic", lambda: 1.0)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def geocode(workspace, service, name, *replies, **options):
    service.replies = replies
    return workspace.places.geocode(name, key=KEY, url=service.url, **options)


def points(workspace):
    rows = workspace.rows("MATCH (p:Place {level: 'spot'}) WHERE p.lon IS NOT NULL RETURN p.lon AS x, p.lat AS y").rows
    return [(row["x"], row["y"]) for row in rows]


@pytest.mark.parametrize(("name", "reply", "key"), [("amap", amap(), "key"), ("baidu", baidu(), "ak")])
def test_only_the_address_is_sent_and_the_answer_is_kept_in_wgs84(workspace, service, name, reply, key):
    listed = workspace.places.addresses(name)
    assert geocode(workspace, service, name, reply) == (2, 2)
    assert [query["address"] for query in service.asked] == listed
    assert listed == ["河南省郑州市建设路与文化路交叉口", "河南省郑州市金水区柳林隧道"]
    assert all(set(query) == {"address", "city", "output", key} for query in service.asked)
    workspace.add()
    assert [metres(point, TRUE) < 5 for point in points(workspace)] == [True, True]
    assert not any(KEY.encode() in file.read_bytes() for file in workspace.path.iterdir())
    workspace.places.forget(name)
    assert points(workspace) == []


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("amap", amap("区县")),
        ("amap", amap("道路")),
        ("amap", amap("兴趣点", "116.4,39.9")),
        ("amap", amap("兴趣点", GCJ02, "113.70,34.79")),
        ("amap", amap_error("30001")),
        ("baidu", baidu("区县", precise=0, confidence=20)),
        ("baidu", baidu("道路", precise=0, confidence=30)),
        ("baidu", baidu(confidence=40)),
        ("baidu", baidu(comprehension=30)),
        ("baidu", {"status": 1, "msg": "Internal Service Error:无相关结果", "results": []}),
    ],
)
def test_a_coarse_far_or_doubtful_answer_is_no_point_and_is_not_asked_again(workspace, service, name, reply):
    assert geocode(workspace, service, name, reply) == (2, 0)
    assert points(workspace) == []
    assert workspace.places.addresses(name) == []


@pytest.mark.parametrize(
    ("name", "busy", "reply"),
    [("amap", amap_error("10021"), amap()), ("baidu", {"status": 401}, baidu()), ("amap", 503, amap())],
)
def test_requests_keep_to_the_rate_and_wait_longer_while_the_service_is_busy(workspace, service, name, busy, reply):
    assert geocode(workspace, service, name, busy, busy, reply, per_second=2) == (2, 2)
    assert service.waits == [0, 1, 2, 0.5]


@pytest.mark.parametrize(
    ("name", "first", "then", "message"),
    [
        ("amap", amap(), amap_error("10003"), "quota"),
        ("amap", amap(), amap_error("10001"), "AMAP_KEY"),
        ("amap", amap(), amap_error("10021"), "stays busy"),
        ("amap", amap(), "a login page", "no geocoder's"),
        ("baidu", baidu(), {"status": 302}, "quota"),
        ("baidu", baidu(), {"status": 200}, "BAIDU_AK"),
    ],
)
def test_an_error_stops_the_run_and_keeps_the_answers_so_far(workspace, service, name, first, then, message):
    with pytest.raises(StormChainError, match=message) as error:
        geocode(workspace, service, name, first, then)
    assert KEY not in str(error.value)
    assert (len(points(workspace)), len(workspace.places.addresses(name))) == (1, 1)


def test_nothing_is_sent_without_a_key(workspace, service, monkeypatch):
    monkeypatch.delenv("AMAP_KEY", raising=False)
    with pytest.raises(StormChainError, match="Set AMAP_KEY"):
        workspace.places.geocode("amap", url=service.url)
    assert service.asked == []
