"""One small thread, as each collector writes it."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from stormchain import Workspace

NEWS = "台风山竹今天在台山市登陆，暴雨导致台山市2万户停电，3人受伤，消防员正在转移群众。"
OTHER = "珠海市暴雨导致道路积水严重，多辆汽车被淹。"
ORIGINAL = str((1537089600 - 515483463) << 22)
# id, time, text, and whether it reposts the news.
POSTS = [
    (ORIGINAL, "2018-09-16 17:20", NEWS, False),
    ("2", "2018-09-16 18:00", OTHER, False),
    ("3", "2018-09-16 19:00", "大家一定要平安啊", True),
    *((str(10 + n), f"2018-09-17 08:{n:02}", "转发微博", True) for n in range(20)),
]
LAYOUTS = {
    "weibo-search.csv": lambda key, time, text, repost: {
        "id": key,
        "微博正文": text,
        "发布时间": time,
        "retweet_id": ORIGINAL if repost else "",
    },
    "weiboSpider.csv": lambda key, time, text, repost: {
        "微博id": key,
        "微博正文": f"转发理由:{text}\n原始用户: 甲\n转发内容: {NEWS}" if repost else text,
        "发布时间": time,
    },
    "weibo-crawler.csv": lambda key, time, text, repost: {
        "id": f"{key}\t",
        "正文": text.replace("暴雨", '<a href="/s"><span>暴雨</span></a>'),
        "完整日期": time,
        "源微博id": ORIGINAL if repost else "",
        "源微博正文": NEWS if repost else "",
    },
    "WeiboSpider.jsonl": lambda key, time, text, repost: {
        "_id": key,
        "created_at": time,
        "content": f"{text}//@甲:{NEWS}" if repost else f"{text} \u200b",
        "user": {"nick_name": "乙"},
    },
    "MediaCrawler.jsonl": lambda key, time, text, repost: (
        ({"comment_id": key, "note_id": ORIGINAL} if repost else {"note_id": key})
        | {"content": text, "create_time": 1, "create_date_time": f"{time}:00+08:00"}
    ),
    "plain.jsonl": lambda key, time, text, repost: {"id": key, "time": time, "text": text},
}
EVENTS = "MATCH (e:Event) RETURN e.id, e.type, e.start_time, e.sources ORDER BY e.id"
LINKS = "MATCH (a:Event)-[r]->(b:Event) RETURN a.id, b.id, r.basis, r.sources ORDER BY a.id, b.id"
REPLIES = "MATCH (d:Document)-[:REPLIES_TO]->(p:Document) RETURN d.id, d.emotion, p.text ORDER BY d.id"


def save(folder, layout, posts):
    folder.mkdir(exist_ok=True)
    rows = [LAYOUTS[layout](*post) for post in posts]
    with (folder / layout).open("w", encoding="gb18030", newline="") as file:
        if layout.endswith(".csv"):
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return folder / layout


def built(folder, *batches):
    workspace = Workspace(folder / "workspace")
    for batch in batches:
        workspace.add(batch)
    return [workspace.rows(query).rows for query in (EVENTS, LINKS, REPLIES)]


@pytest.fixture(scope="module")
def without_reposts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    events, links, _ = built(folder, save(folder, "plain.jsonl", POSTS[:2]))
    assert events and links
    return [events, links]


@pytest.mark.parametrize("layout", list(LAYOUTS)[:-1])
def test_each_layout_gives_the_same_events_and_reposts_add_no_source(tmp_path, layout, without_reposts):
    *facts, replies = built(tmp_path, save(tmp_path, layout, POSTS))
    assert facts == without_reposts
    assert [reply["p.text"] for reply in replies] == [NEWS] * 21


def test_reposts_alone_keep_the_originals_facts(tmp_path, without_reposts):
    assert built(tmp_path, save(tmp_path, "weibo-crawler.csv", POSTS[1:]))[:2] == without_reposts


def test_comments_may_come_before_their_post(tmp_path):
    posts = save(tmp_path / "a", "plain.jsonl", POSTS[:2])
    comments = save(tmp_path / "b", "MediaCrawler.jsonl", POSTS[2:])
    comments_first = built(tmp_path / "a", comments, posts)
    assert comments_first == built(tmp_path / "b", posts, comments)
    assert len(comments_first[2]) == 21


def test_extract_names_bad_rows_and_prints_the_rest(tmp_path):
    path = tmp_path / "台风 数据.csv"
    path.write_text(f"描述,上报于\n{OTHER}😭,昨天 18:00\n{NEWS},不详\n", encoding="utf-8")
    options = ["--column", "text=描述", "--column", "time=上报于", "--collected", "2018-09-17"]
    command = [Path(sys.executable).with_name("stormchain"), "extract", path, *options]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONIOENCODING": "gbk"})
    line = json.loads(run.stdout)
    assert (run.returncode, line["text"], line["time"]) == (1, f"{OTHER}😭", "2018-09-16T18:00:00")
    assert run.stderr.startswith("台风 数据.csv, row 3: cannot read the time '不详'")
