import pytest

from kg.masking import mask
from tests.marked import Built


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("求助13912340000速来", "求助***********速来"),
        ("139 1234 0000", "*** **** ****"),
        ("+86-139-1234-0000", "+**-***-****-****"),
        ("１３９１２３４００００", "***********"),
        ("1.13912340000", "1.***********"),
        ("1391234000013912340001", "*" * 22),
        ("0371-61230000", "****-********"),
        ("电话：61230000", "电话：********"),
        ("139—1234—0000或139 - 1234 - 0001", "***—****—****或*** - **** - ****"),
        ("幺三九一二三四零零零零", "*" * 11),
        ("+86-371-6123000", "+**-***-*******"),
        ("请拨打（6123000）、6123 0001", "请拨打（*******）、**** ****"),
        ("410105 1990 0101 0001", "****** **** **** ****"),
        ("身份证41010519900101000X", "身份证" + "*" * 18),
    ],
)
def test_private_numbers_are_starred_out(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "损失13500000000元",
        "电话说损失5200000元",
        "联系记录20210720",
        "降雨150.5 180.2 200毫米",
        "2021-07-20 16:00",
        "拨打110或12345",
        "降雨201.9毫米",
        "4934567890123456",
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text


def test_no_part_of_the_graph_holds_the_number():
    built = Built(("2021-07-20 10:00", "[郑州:place][暴雨:Rainstorm>a]致[老人被困:Trapped<a]，电话13912340000"))
    assert "电话***********" in built.nodes("Statement")[0]["quote"]
    assert "13912340000" not in repr(built.graph)
