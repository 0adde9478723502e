import pytest

from extraction.tagging.emotion_inputs import emotion_inputs


@pytest.mark.parametrize(
    ("text", "parent", "inputs"),
    [
        ("雨好大", None, ("雨好大", "", "")),
        ("平安[泪][泪]🙏", "河堤決口", ("平安[泪][泪]🙏", "[泪][双手合十]", "河堤决口")),
        ("加油//@甲:好心疼[泪]//@乙:村子被淹", None, ("加油", "", "村子被淹")),
        ("转发微博//@甲://@乙:太吓人了", "洪峰过境", ("太吓人了", "", "洪峰过境")),
        ("转发微博", None, ("转发微博", "", "")),
    ],
)
def test_the_comment_is_the_first_voice_that_says_something(text, parent, inputs):
    assert emotion_inputs(text, parent) == inputs
