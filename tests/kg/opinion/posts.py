"""A workspace of marked posts, whose tags and emotions stand in for the model's."""

import json
import random
from datetime import datetime, timedelta
from unittest.mock import patch

from msgspec.structs import replace

from extraction.records import Tagging
from extraction.tagging.tagger import Tagger
from stormchain import Workspace
from tests.marked import unmark

_CHARACTERS = "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉戌亥"


def post(time, marked, emotion="neutral", **columns):
    return {"time": str(time), "marked": marked, "emotion": emotion, **columns}


def many(count, start, marked, emotion="neutral", *, minutes=20, **columns):
    """Posts that say the same, but are no copies: each has a number of its own, in letters that make no word."""
    times = (datetime.fromisoformat(start) + timedelta(minutes=minutes * n) for n in range(count))
    return [post(time, f"{marked}。{_noise(f'{time}{n}{marked}')}", emotion, **columns) for n, time in enumerate(times)]


def _noise(seed):
    return " ".join(random.Random(seed).choices(_CHARACTERS, k=8))


def workspace_with(posts, folder, *, relevant=True):
    folder.mkdir(parents=True, exist_ok=True)
    taggings, rows = {}, []
    for given in posts:
        text, tagging = unmark(given["marked"])
        taggings[text] = replace(tagging, relevant=relevant, emotion=given["emotion"])
        columns = {name: value for name, value in given.items() if name not in ("marked", "emotion")}
        rows.append({"id": f"{given['time']}{text}", "text": text, **columns})
    (folder / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    workspace = Workspace(folder / "workspace")
    with patch.object(Tagger, "tag", lambda self, asked: (taggings.get(each.text, Tagging(True)) for each in asked)):
        workspace.add(folder / "posts.jsonl")
    return workspace


def storm():
    """Warnings on the 4th, wind and a power cut on the 6th, thanks on the 10th."""
    name = "[台风:Typhoon][摩羯:name]"
    bureau = {"author": "海南气象", "reposts": 10, "comments": 20}
    return [
        *many(12, "2024-09-04 08:00", f"{name}逼近，[海口市:place]发布[预警:Warning]，请注意防范 #追剧日常#", **bureau),
        *many(
            30,
            "2024-09-06 08:00",
            f"{name}来了，[9月6日:time][文昌市:place][大风:Gale]太可怕了",
            "fear",
            verification="普通用户",
        ),
        *many(
            10,
            "2024-09-06 19:00",
            f"{name}过境，[文昌市:place][翁田镇:place][停电:PowerOutage]了",
            "anxiety",
            minutes=5,
        ),
        *many(14, "2024-09-10 08:00", f"{name}走了，向消防员致敬，感谢大家捐款 #摩羯灾后重建#", "gratitude"),
        post("2024-09-06 19:01", f"{name}让[海口市:place][停电:PowerOutage]，冰箱里的菜全坏了", "helplessness", id="a"),
        post("2024-09-06 19:30", "怎么还不来修", "anger", parent_id="a"),
    ]
