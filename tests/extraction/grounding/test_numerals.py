import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.grounding.numerals import NUMBER, Number, read_integer, read_number


@pytest.mark.parametrize(
    ("numeral", "number"),
    [
        ("7,420", Number(7420)),
        ("61.25", Number(61.25)),
        ("十四", Number(14)),
        ("一百零六", Number(106)),
        ("三十万零五百", Number(300_500)),
        ("四万六千", Number(46_000)),
        ("两点五万", Number(25_000)),
        ("8万3", Number(83_000)),
        ("三百二", Number(320)),
        ("一万零五", Number(10_005)),
        ("45.3千", Number(45_300)),
        ("6亿2,500万", Number(625_000_000)),
        ("三千万", Number(30_000_000)),
        ("2个亿", Number(200_000_000)),
        ("五六", Number(6, low=5)),
        ("七八百", Number(800, low=700)),
        ("二十三四", Number(24, low=23)),
        ("十几二十", Number(20, low=10)),
        ("十几", Number(10, at_least=True)),
        ("数百", Number(200, at_least=True)),
        ("20多万", Number(200_000, at_least=True)),
    ],
)
def test_numerals_are_matched_whole_and_read(numeral, number):
    assert re.fullmatch(NUMBER, numeral)
    assert read_number(numeral) == number


@pytest.mark.parametrize(("text", "numeral"), [("950百帕", "950"), ("12千米", "12")])
def test_a_unit_is_not_taken_for_a_scale(text, numeral):
    assert re.match(NUMBER, text)[0] == numeral


@pytest.mark.parametrize(("numeral", "value"), [("09", 9), ("二十八", 28), ("二〇一九", 2019)])
def test_days_and_years_are_whole_numbers(numeral, value):
    assert read_integer(numeral) == value


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("019.,零一两三点十百千万亿几数多个", max_size=12))
def test_whatever_matches_can_be_read(text):
    for numeral in re.findall(NUMBER, text):
        assert read_number(numeral).value >= 0
