import pytest

from extraction.folding import fold
from extraction.grounding.figures import level_of


@pytest.mark.parametrize(
    ("phrase", "level"),
    [
        ("山洪橙色预警", "橙色"),
        ("台风白色预警信号", "白色"),
        ("黑雨警告", "黑色"),
        ("暴雨黄色预警升级为红色", "红色"),
        ("红色预警取代橙色预警", "红色"),
        ("防汛Ⅰ级响应", "Ⅰ级"),
        ("防汛Ⅱ级响应", "Ⅱ级"),
        ("防汛III级响应", "Ⅲ级"),
        ("防汛4级响应", "Ⅳ级"),
        ("响应由三级提升至二级", "Ⅱ级"),
        ("一级响应降为Ⅲ级", "Ⅲ级"),
        ("十号风球", "10号"),
        ("8号烈风信号", "8号"),
        ("八号风球改为三号风球", "3号"),
        ("第9号台风预警", None),
        ("11级大风预警", None),
        ("黄河洪水预警", None),
        ("", None),
    ],
)
def test_a_level_has_one_spelling_and_a_change_gives_the_new_one(phrase, level):
    assert level_of(fold(phrase)) == level
