import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from app.cli import cli
from extraction.language_model.server import KEY_VARIABLE, NoAnswer, Server
from stormchain import StormChainError
from tests.kg.opinion.posts import many, post, workspace_with

DARK = "[暴雨:Rainstorm]过后，门头沟区家家点起了蜡烛，有事请打13812345678"
EVENTS = [
    {"quote": "点起了蜡烛", "class": "PowerOutage", "status": "occurred", "place": "门头沟区"},
    {"quote": "大桥垮了", "class": "TrafficDamage", "place": "门头沟区"},
    {"quote": "家家", "class": "Meteor"},
    "nonsense",
]
KEYWORDS = [{"keyword": "道路积水", "quotes": ["积水", "海啸"]}, {"keyword": "火山喷发", "quotes": ["火山"]}]


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]}).encode()


def sensible(request):
    events = "status" in request["messages"][0]["content"]
    return 200, completion(json.dumps({"events": EVENTS} if events else {"keywords": KEYWORDS}))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, json.dumps({"data": [{"id": name} for name in self.server.models]}).encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"], "path": self.path})
        if reply := self.server.reply(request):
            self.answer(*reply)

    def answer(self, status, body, location=""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    started = []

    def start(reply=sensible, models=("small",)):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.reply, server.models, server.requests = reply, models, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def workspace(tmp_path):
    flooded = many(6, "2023-07-31 09:00", "[北京市:place][暴雨:Rainstorm]，路上[积水:Waterlogging]", minutes=1)
    return workspace_with([post("2023-07-31 10:00", DARK), *flooded], tmp_path)


def outages(workspace):
    cypher = """MATCH (c)-[:INDUCES]->(e:PowerOutage)-[:LOCATED_IN]->(p), (e)<-[r:REPORTS]-(t)
                RETURN p.name AS place, substring(t.text, r.start, r.end - r.start) AS quote"""
    return workspace.rows(cypher).rows


def test_only_quoted_events_of_the_ontology_reach_the_chain(serve, workspace):
    before = workspace.rows("MATCH (e:Event) RETURN e.id").rows
    asked = workspace.opinion_setup.ask(serve().url)
    assert outages(workspace) == [{"place": "门头沟区", "quote": "点起了蜡烛"}]
    assert len(workspace.rows("MATCH (e:Event) RETURN e.id").rows) <= len(before) + 2  # the rain has a place now, too
    assert workspace.rows("MATCH (e:TrafficDamage) RETURN e").rows == []
    assert (asked.answered, asked.failed, asked.accepted) == (9, 0, 2)


def test_keywords_that_the_texts_bear_out_become_themes(serve, workspace):
    workspace.opinion_setup.ask(serve().url, events=False)
    keywords = workspace.opinion("北京").themes()["keywords"].sum()
    assert "道路积水" in keywords
    assert "火山喷发" not in keywords
    assert outages(workspace) == []


def test_answers_are_kept_until_forgotten_and_never_asked_for_twice(serve, workspace):
    server = serve()
    workspace.opinion_setup.ask(server.url)
    server.requests.clear()
    workspace.opinion_setup.ask(server.url)
    workspace.add()
    assert (server.requests, len(outages(workspace))) == ([], 1)
    workspace.opinion_setup.forget_answers()
    assert outages(workspace) == []


def test_phone_numbers_are_masked_even_where_the_graph_shows_them(serve, workspace):
    server = serve()
    workspace.add(masked=False)
    workspace.opinion_setup.ask(server.url)
    sent = json.dumps(server.requests, ensure_ascii=False)
    assert "请打***********" in sent
    assert "12345678" not in sent


def test_a_failed_request_is_survived_and_asked_again_next_time(serve, workspace):
    server = serve(
        lambda request: (200, b"<html>") if "蜡烛，" in request["messages"][1]["content"] else sensible(request)
    )
    asked = workspace.opinion_setup.ask(server.url)
    assert (asked.answered, asked.failed) == (8, 1)
    server.reply = sensible
    assert workspace.opinion_setup.ask(server.url).answered == 1


def test_a_server_that_keeps_failing_is_left_alone(serve, workspace):
    server = serve(lambda request: (500, b""))
    result = CliRunner().invoke(
        cli, ["opinion", "-w", str(workspace.path), "--llm", server.url, "--show", "heat", "--json"]
    )
    assert len(server.requests) == 5
    assert "5 requests failed and 4 went unasked" in result.stderr
    assert json.loads(result.stdout)["heat"]["days"][0]["posts"] == 7


@pytest.mark.parametrize(
    "content",
    ['["甲"]', '好的：\n```json\n{"keywords": ["甲"]}\n```', '<think>也许是 [1]</think>{"n": 1, "events": ["甲"]}'],
)
def test_a_list_is_found_however_it_is_wrapped(serve, content):
    assert Server(serve(lambda request: (200, completion(content))).url, timeout=5).ask("", "") == ["甲"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b'{"choices": []}',
        *map(completion, [None, "抱歉", '{"events": [{"quote": ', "{}", "[" * 9999 + "]" * 9999]),
        completion("[" * 900_000),
        b" " * 2_000_000,
    ],
    ids=lambda body: str(len(body)),
)
def test_a_malformed_reply_is_no_answer(serve, body):
    with pytest.raises(NoAnswer):
        Server(serve(lambda request: (200, body)).url, timeout=5).ask("", "")


def test_a_silent_server_times_out(serve):
    released = threading.Event()
    with pytest.raises(NoAnswer, match="took over"):
        Server(serve(lambda request: released.wait() and None).url, "small", timeout=0.1).ask("", "")
    released.set()


def test_texts_follow_no_redirect_and_pass_through_no_proxy(serve, monkeypatch):
    elsewhere = serve()
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, elsewhere.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    named = serve(lambda request: (307, b"", f"{elsewhere.url}/v1/chat/completions"))
    with pytest.raises(StormChainError, match="redirects"):
        Server(named.url, timeout=5).ask("", "")
    assert (len(named.requests), elsewhere.requests) == (1, [])


def test_the_key_comes_from_its_own_variable_alone(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another")
    Server(f"{server.url}/v1/", timeout=5).ask("", "")
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    Server(f"{server.url}/v1/chat/completions", "large", timeout=5).ask("", "")
    assert [(r["key"], r["model"], r["path"]) for r in server.requests] == [
        (None, "small", "/v1/chat/completions"),
        ("Bearer secret", "large", "/v1/chat/completions"),
    ]


def test_a_mistake_gets_a_hint(serve):
    with pytest.raises(StormChainError, match="--llm-model"):
        Server(serve(models=["small", "large"]).url, timeout=5).ask("", "")
    with pytest.raises(StormChainError, match=KEY_VARIABLE):
        Server(serve(lambda request: (401, b"")).url, timeout=5).ask("", "")
    address = serve().url
    for url in ("", address.removeprefix("http://"), address.replace("//", "//me:secret@")):
        with pytest.raises(StormChainError, match="address"):
            Server(url, timeout=5)
