"""In the examples, <a time> and [an event] are spans. An event that starts with ? is a forecast."""

import re
from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.grounding.times import date_events
from extraction.records import Span

POSTED = datetime(2022, 8, 10, 18)  # a Wednesday


def datings(marked, posted=POSTED):
    text, spans = "", []
    for part in re.split(r"(<.*?>|\[.*?\])", marked):
        words = part.strip("<>[]?")
        if part.startswith("<"):
            spans.append(Span(len(text), len(text) + len(words), "time"))
        elif part.startswith("["):
            status = "possible" if "?" in part else "occurred"
            spans.append(Span(len(text), len(text) + len(words), "hazard", "Flood", status))
        text += words
    return list(date_events(text, spans, posted).values())


def days(marked, posted=POSTED):
    return [dating.period and f"{dating.period.start:%Y-%m-%d}" for dating in datings(marked, posted)]


def stretch(marked):
    (dating,) = datings(marked)
    return f"{dating.period.start:%m-%d %H:%M} {dating.period.end:%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("8月3日", "08-03 00:00 08-03 23:59"),
        ("八月三号晚上九点半", "08-03 21:30 08-03 21:30"),
        ("2022-08-03 07:15", "08-03 07:15 08-03 07:15"),
        ("8.3", "08-03 00:00 08-03 23:59"),
        ("8/3", "08-03 00:00 08-03 23:59"),
        ("8·3", "08-03 00:00 08-03 23:59"),
        ("前天下午", "08-08 12:00 08-08 17:59"),
        ("昨夜", "08-09 20:00 08-10 05:59"),
        ("昨晚1点", "08-10 01:00 08-10 01:00"),
        ("昨晚十一点", "08-09 23:00 08-09 23:00"),
        ("中午1点", "08-10 13:00 08-10 13:00"),
        ("四点", "08-10 16:00 08-10 16:00"),
        ("今天（8月10日）凌晨3时", "08-10 03:00 08-10 03:00"),
        ("周一", "08-08 00:00 08-08 23:59"),
        ("上周五", "08-05 00:00 08-05 23:59"),
        ("周末", "08-06 00:00 08-07 23:59"),
        ("29日", "07-29 00:00 07-29 23:59"),
        ("8月3-5日", "08-03 00:00 08-05 23:59"),
        ("7月30日至2日", "07-30 00:00 08-02 23:59"),
        ("7月1日至30日", "07-01 00:00 07-30 23:59"),
        ("昨天下午三点到六点", "08-09 15:00 08-09 18:00"),
        ("8日22时至3时", "08-08 22:00 08-09 03:00"),
        ("8日早晨至夜间", "08-08 05:00 08-09 05:59"),
        ("8月8日至今天（8月10日）上午", "08-08 00:00 08-10 11:59"),
        ("昨夜今晨", "08-09 20:00 08-10 08:59"),
        ("过去6小时", "08-10 12:00 08-10 18:00"),
        ("3天前", "08-07 00:00 08-07 23:59"),
        ("7月底", "07-21 00:00 07-31 23:59"),
        ("上月中旬", "07-11 00:00 07-20 23:59"),
        ("6月", "06-01 00:00 06-30 23:59"),
    ],
)
def test_a_report_is_dated_on_or_before_its_posting(phrase, expected):
    assert stretch(f"<{phrase}>，城里发了[洪水]") == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("2日", "09-02 00:00 09-02 23:59"),
        ("周一", "08-15 00:00 08-15 23:59"),
        ("未来三天", "08-10 00:00 08-13 23:59"),
        ("今明两天", "08-10 00:00 08-11 23:59"),
        ("凌晨", "08-11 00:00 08-11 05:59"),
        ("下周二到周四", "08-16 00:00 08-18 23:59"),
    ],
)
def test_a_forecast_looks_ahead(phrase, expected):
    assert stretch(f"<{phrase}>或有[?洪水]") == expected


@pytest.mark.parametrize(
    ("marked", "posted", "day"),
    [
        ("<12月30日>[洪水]", datetime(2023, 1, 2), "2022-12-30"),
        ("<1月2日>或有[?洪水]", datetime(2022, 12, 30), "2023-01-02"),
        ("<31日>[洪水]", datetime(2022, 9, 1), "2022-08-31"),
        ("<去年7月>[洪水]", POSTED, "2021-07-01"),
        ("<三年前>[洪水]", POSTED, "2019-01-01"),
        ("<23时>[洪水]", datetime(2022, 8, 10, 1), "2022-08-09"),
        ("<周五>起[停课]", POSTED, "2022-08-12"),
    ],
)
def test_dates_cross_the_ends_of_days_months_and_years(marked, posted, day):
    assert days(marked, posted) == [day]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<8日>[暴雨]，<9日>[山洪]，随后[停电]", ["08-08", "08-09", "08-09"]),
        ("[洪峰]于<9日>过境", ["08-09"]),
        ("<8日>，[暴雨]导致学校<9日>[停课]", ["08-08", "08-09"]),
        ("<8日>城里[内涝]。多条道路[中断]。", ["08-08", "08-08"]),
        ("<8日>城里[内涝]。目前正在[抢修]。", ["08-08", None]),
        ("<8日>城里[内涝]。\n邻县也有[山洪]。", ["08-08", None]),
        ("<8日>城里[内涝]。#[暴雨]#", ["08-08", None]),
        ("<8日>我去了车站。那里[积水]。", [None]),
        ("<9日>，[台风]过后到处[停电]", [None, "08-09"]),
        ("气象台<10日6时>发布[预警]，预计有[?暴雨]", ["08-10", None]),
        ("<明天>还有[?暴雨]，城里已经[内涝]", ["08-11", None]),
        ("<8日>[暴雨]，为<1963年>以来最强，引发[山洪]", ["08-08", "08-08"]),
        ("<8日>，<2022年>第7号[台风]生成", ["08-08"]),
        ("据电台<9日>报道，当地发生[山洪]", [None]),
        ("某社南宁8月9日电 当地发生[山洪]", [None]),
        ("<8日>[暴雨]，<中秋>又[停电]", ["08-08", None]),
    ],
)
def test_a_time_holds_as_far_as_a_reader_would_carry_it(marked, expected):
    assert [day and day[5:] for day in days(marked)] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<2016年7月19日>[暴雨]，<20日>[决堤]，<今天>又有[山洪]", ["2016-07-19", "2016-07-20", "2022-08-10"]),
        ("<2016年7月19日>[暴雨]。<8月9日>，[山洪]再来", ["2016-07-19", "2022-08-09"]),
        ("<2016年7月19日>[暴雨]。<7月21日>，[洪峰]过境", ["2016-07-19", "2016-07-21"]),
        ("<2016年>，[洪水]进城，这次只是[积水]", ["2016-01-01", None]),
        ("<今天>[暴雨]让人想起<2016年>的[洪水]，路上全是[积水]", ["2022-08-10", "2016-01-01", "2022-08-10"]),
        ("<今天>[暴雨]，当年可是[决堤]了", ["2022-08-10", None]),
        ("<去年>修的路，被水[冲毁]", [None]),
    ],
)
def test_a_recalled_year_and_the_present_stay_apart(marked, expected):
    assert days(marked) == expected


def test_an_undated_account_takes_its_dates_from_its_own_story():
    story = "<2009年7月29日>[生成]。<31日22时>[加强]，<次日>[登陆]。<20时>[减弱]。<3日>[消散]。"
    assert days(story, None) == ["2009-07-29", "2009-07-31", "2009-08-01", "2009-08-01", "2009-08-03"]


@pytest.mark.parametrize("phrase", ["8月3日", "昨天", "3日20时", "周五", "去年", "过去24小时"])
def test_no_year_is_invented(phrase):
    assert days(f"<{phrase}>[洪水]", None) == [None]


@pytest.mark.parametrize(
    "mistagged",
    ["<八一>水库", "<五一广场>", "<百年一遇>的", "<50年>一遇的", "<4/5>G", "<4/5G>", "<2号>线", "第<7号>", "<3.5>万户"],
)
def test_names_and_figures_are_not_dates(mistagged):
    assert days(f"<8日>，{mistagged}[告急]") == ["2022-08-08"]


@pytest.mark.parametrize(
    "cut",
    ["<8月3日><下午4时>", "8月<3日下午4时>", "<8月3日>下午4时", "<8月3日下午4>时", "<8月3日下>午4时", "8月3日下午4时"],
)
def test_a_span_that_is_cut_is_made_whole(cut):
    assert stretch(f"{cut}，[洪水]进城") == "08-03 16:00 08-03 16:00"


@pytest.mark.parametrize(
    ("opening", "as_of"),
    [
        ("截至<9日8时>", datetime(2022, 8, 9, 8)),
        ("截止到<9日>", datetime(2022, 8, 9, 23, 59, 59)),
        ("截至<9日24时>", datetime(2022, 8, 9, 23, 59, 59)),
        ("截至<今天>", POSTED),
        ("<9日8时>", None),
    ],
)
def test_a_count_has_its_as_of_time(opening, as_of):
    (dating,) = datings(f"{opening}，已有[3人被困]")
    assert dating.as_of == as_of
    assert dating.period


@pytest.mark.parametrize(
    ("marked", "relative"),
    [
        ("<昨天>[洪水]", True),
        ("<9日>[洪水]", True),
        ("<15时>[洪水]", True),
        ("<8月9日>[洪水]", False),
        ("<8月8日>[暴雨]，<9日>[洪水]", False),
        ("某社南宁8月10日电 <昨天>[洪水]", False),
    ],
)
def test_a_date_that_hangs_on_the_posting_day_says_so(marked, relative):
    assert datings(marked)[-1].relative is relative


@pytest.mark.parametrize("opening", ["某社南宁7月2日电 ", "<今天（7月2日）>天晴了。"])
def test_a_text_that_gives_its_own_day_is_read_from_it(opening):
    assert days(f"{opening}<昨天>[洪水]") == ["2022-07-01"]


WORDS = [
    *"0129十两半年月日号时点分至-.:/（），。#前后初底今明昨晚周上下",
    "2020",
    "2月",
    "29日",
    "30日",
    "截至",
    "过去",
    "天",
    "电",
]


@st.composite
def tagged_texts(draw):
    text = "".join(draw(st.lists(st.sampled_from(WORDS) | st.characters(), min_size=1, max_size=25)))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=7)))
    kinds = st.sampled_from(
        [("time",), ("time",), ("place",), ("action", None, "possible"), ("action", None, "occurred")]
    )
    return text, [Span(start, end, *draw(kinds)) for start, end in pairwise(cuts)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(tagged_texts(), st.none() | st.just(POSTED) | st.sampled_from([datetime.min, datetime.max]))
def test_any_text_gives_every_event_a_sound_dating(tagged, posted):
    text, spans = tagged
    found = date_events(text, spans, posted)
    assert list(found) == [index for index, span in enumerate(spans) if span.element == "action"]
    for dating in found.values():
        assert dating.period is None or dating.period.start <= dating.period.end
        assert not (dating.as_of and posted) or dating.as_of <= posted
