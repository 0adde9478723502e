"""Feed the time, place and figure readers random texts with random tags, and stop at one that raises or is slow.

usage: python scripts/fuzz_readers.py {times,places,figures,all} SECONDS [SEED]
`all` is the whole of grounding.
"""

import random
import sys
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import get_args

from extraction.folding import fold
from extraction.grounding.figures import measure_events
from extraction.grounding.figures.units import COUNTERS, UNITS
from extraction.grounding.grounder import Grounder
from extraction.grounding.places import locate
from extraction.grounding.times import date_events, words
from extraction.records import Document, Element, Span, Status, Tagging
from ontology.owl import load_schema

SCHEMA = load_schema()
GROUNDER = Grounder(SCHEMA)
READERS: dict[str, Callable[[str, tuple[Span, ...], datetime | None], object]] = {
    "times": date_events,
    "places": lambda text, spans, posted: locate(text, spans),
    "figures": lambda text, spans, posted: measure_events(text, spans, SCHEMA),
    "all": lambda text, spans, posted: GROUNDER.ground(Document("", posted, text), Tagging(True, spans)),
}
WORDS = [
    ["0", "00", "1", "2", "9", "12", "24", "29", "31", "60", "99", "1822", "2018", "9999", "0.5", "1,000", "9" * 13],
    [*"零〇一二两三九十百千万亿半几数点多余٣²"],
    [*"年月日号时分:./·-~至到前后内第周", "周年", "截至", "以来", "过去", "未来", "小时", "UTC"],
    [*words.DAYS_FROM_TODAY, *words.DAYS_FROM_LAST, *words.PARTS_OF_DAY, *words.PARTS_OF_MONTH, *words.HOLIDAYS],
    [*UNITS, *COUNTERS, "其中", "新增", "约", "不足", "死亡", "转移", "被困", "水位"],
    [
        "广东",
        "北京",
        "朝阳区",
        "香港",
        "南海",
        "菲律宾",
        "东莞市",
        "全省",
        "等地",
        "北纬",
        "东经",
        "交叉口",
        *"省市县镇村路桥度",
    ],
    [
        "台风",
        "山竹",
        "Yagi",
        "登陆",
        "位于",
        "中央气象台",
        "暴雨",
        "预警",
        "红色",
        "受此影响",
        "原因是",
        "一旦",
        "提升至",
    ],
    [*"，。、；！#【】（）“”\n 和的在系🌀"],
]
ELEMENTS: list[Element] = ["name", "time", "time", "place", "place", "org"]
_SLOWEST = 0.0002  # seconds of processor time for each character, on top of one second


def sample(rng: random.Random) -> tuple[str, tuple[Span, ...], datetime | None]:
    """Some texts are one short run repeated, which is what makes a pattern backtrack."""
    pools = rng.sample(WORDS, rng.randint(1, len(WORDS)))
    repeats = rng.choice([1] * 30 + [1000])
    text = fold(
        "".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 40 if repeats == 1 else 4))) * repeats
    )
    cuts = sorted(rng.sample(range(len(text) + 1), min(rng.choice([2, 6, len(text) // 2 + 2]), len(text) + 1)))
    spans = tuple(_span(start, end, rng) for start, end in pairwise(cuts) if rng.random() < 0.7)
    return text, spans, rng.choice([None, datetime(1990, 1, 1) + timedelta(hours=rng.randrange(500_000))])


def _span(start: int, end: int, rng: random.Random) -> Span:
    status: Status = rng.choice(["occurred", "occurred", *get_args(Status)])
    if rng.random() < 0.5:
        return Span(start, end, rng.choice(ELEMENTS))
    if rng.random() < 0.1:
        return Span(start, end, "action", None, status)
    kind, element = rng.choice(list(SCHEMA.tagger_classes.items()))
    return Span(start, end, element, kind, status)


def main(reader: str, seconds: str, seed: str = "0") -> None:
    rng, deadline, count = random.Random(seed), time.monotonic() + float(seconds), 0
    READERS["all"]("广东", (Span(0, 2, "place"),), None)  # loads the tables
    while time.monotonic() < deadline:
        text, spans, posted = sample(rng)
        started, count = time.process_time(), count + 1
        try:
            READERS[reader](text, spans, posted)
            if (took := time.process_time() - started) > 1 + _SLOWEST * len(text):
                raise TimeoutError(f"{took:.1f} s for {len(text)} characters")
        except Exception:
            print(f"Text {count} of seed {seed}, posted {posted}: {text[:200]!r}\n{spans[:20]}", file=sys.stderr)
            raise
    print(f"{reader}: {count:,} texts, no fault")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in READERS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
