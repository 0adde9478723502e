import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.cleaning import clean, origins
from extraction.extractor import as_written, extract
from extraction.reading import read
from extraction.records import Document
from extraction.tagging.tagger import Tagger
from ontology.owl import load_schema

TEXT = "昨天17:30，台风登陆台山市，暴雨致门头沟区1200户停电、3人受伤。"
INVISIBLE = [
    "\u200b",
    "\ufeff",
    "\u200d",
    "\xad",
    "&#8203;",
    "<b>",
    "</span>",
    '<a href="/n/甲?a=1&b=>">',
    "<!-- 注 -->",
]
PIECES = st.sampled_from(
    [*INVISIBLE, *"雨 \r\n<>&;", "&lt;", "&amp;", "<br/>", "<p>", "<img alt=[泪]>", "\n转发内容: "]
)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('<a href="/s?q=1"><span class="surl-text">#暴雨#</span></a>路断了<br />水深', "#暴雨#路断了\n水深"),
        ('<span class="url-icon"><img alt=[泪] src="a.png" /></span>', "[泪]"),
        ("<div>\n <p>路断了</p>\n <P>水深</P></div>", "路断了\n水深"),
        ("<style>p { top: 0 }</style>路<script>a < 1</script>断了", "路断了"),
        ("&quot;山竹&quot;&nbsp;&#x6765;&#20102;&amp;gt;", '"山竹" 来了>'),
        ("\ufeff停\u200b电 \u200b\u200b", "停电"),
        ("路断了\r\n水深_x000D_", "路断了\n水深"),
        ("转发理由:小心\r\n原始用户: 甲\r\n转发内容: 路断了", "小心//@甲:路断了"),
    ],
)
def test_markup_and_invisible_characters_go(written, text):
    assert clean(written) == text


@pytest.mark.parametrize(
    "text", ["水深<1米，风力>8级", "台风<Mangkhut>", "R&D; a=1&copy=2", "👨\u200d🚒", "<script>路断了"]
)
def test_what_only_looks_like_markup_stays(text):
    assert clean(text) == text


@given(st.lists(PIECES | st.text(max_size=3)).map("".join))
def test_every_clean_character_is_traced_to_what_stood_for_it(written):
    traced = origins(written)
    assert traced == sorted(traced)
    for character, (start, end) in zip(clean(written), traced, strict=True):
        assert character == written[start:end] or character in clean(f"雨{written[start:end]}雨")


@pytest.fixture(scope="module")
def line():
    tagger, schema = Tagger(), load_schema()

    def line(document):
        (reading,) = extract([document], tagger, schema)
        return as_written(document, reading)

    return line


def quotes(line):
    return [line["text"][span.start : span.end] for span in line["spans"]]


@settings(max_examples=30)
@given(st.dictionaries(st.integers(0, len(TEXT)), st.sampled_from(INVISIBLE), min_size=1))
def test_noise_changes_no_event_and_every_span_slices_to_its_quote(line, noise):
    written = "".join(noise.get(at, "") + TEXT[at : at + 1] for at in range(len(TEXT) + 1))
    plain, noisy = line(Document("1", None, TEXT)), line(Document("1", None, clean(written), written=written))
    assert noisy["text"] == written
    assert noisy["mentions"] == plain["mentions"] != ()
    assert [clean(quote) for quote in quotes(noisy)] == quotes(plain)


@pytest.mark.parametrize(
    "written",
    [
        "昨天１７：３０，颱風登陸台山市，暴雨致門頭溝區１２００戶停電、３人受傷。",
        TEXT.replace("门", "⻔").replace("雨", "⾬").replace("山", "⼭").replace("人", "⼈"),
        "<p>" + "".join(f"&#{ord(character)};" for character in TEXT) + "</p>",
    ],
)
def test_other_spellings_give_the_same_events(line, tmp_path, written):
    rows = [{"time": "2018-09-17 08:00", "text": text} for text in (TEXT, written)]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    plain, other = map(line, read(tmp_path).documents)
    assert (other["text"], other["mentions"], other["causes"]) == (written, plain["mentions"], plain["causes"])


def test_a_line_says_where_the_quoted_words_start(line):
    written = "<b>小心</b>//<a href='/n/甲'>@甲</a>:路断了"
    assert written[line(Document("1", None, clean(written), written=written))["quoted_from"] :].startswith("//<a")
