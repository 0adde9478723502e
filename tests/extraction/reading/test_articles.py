from datetime import datetime

import docx
import pytest

from extraction.reading import read

HEADLINE, DATELINE = "台风过境 沿海三镇停电", "2018-09-17 08:30 来源：示例日报"
BODY = ["昨天傍晚，台风带来的暴雨使沿海三个镇停电，多条乡道被倒下的树木阻断，抢修队连夜赶到现场。", "2人受伤。"]
PUBLISHED = datetime(2018, 9, 17, 8, 30)
PAGE = f"""<!DOCTYPE html><html><head><meta charset="gbk"><title>{HEADLINE}_示例网</title>
<link rel="canonical" href="https://example.org/7"><script>var note = "脚本";</script></head><body>
<nav><a href="/">首页</a><a href="/a">天气</a></nav>
<h1>{HEADLINE}</h1><div class="info"><span>{DATELINE}</span></div>
<div class="content"><p>{BODY[0].replace("暴雨", "<b>暴雨</b>")}</p><p>{BODY[1]}</p></div>
<div class="related"><ul><li><a href="/b">别处山体滑坡致9人失联</a></li><li><a href="/c">股市收盘</a></li></ul></div>
<footer>版权所有</footer></body></html>"""


def article(path):
    (document,) = read(path).documents
    return document


def test_a_text_file_is_one_article_dated_by_its_dateline(tmp_path):
    (tmp_path / "a.txt").write_bytes("\r\n".join([HEADLINE, DATELINE, "正文", *BODY]).encode("gb18030"))
    document = article(tmp_path)
    assert (document.text.split("\n"), document.time) == ([HEADLINE, DATELINE, "正文", *BODY], PUBLISHED)


@pytest.mark.parametrize(("name", "time"), [("a.txt", None), ("20180917快讯.txt", datetime(2018, 9, 17))])
def test_a_date_in_a_headline_or_sentence_is_not_when_it_came_out(tmp_path, name, time):
    (tmp_path / name).write_text("2018年9月16日台风登陆\n2018年9月16日 17时，台风登陆。", encoding="utf-8")
    assert article(tmp_path).time == time


def test_a_saved_page_gives_its_story_alone(tmp_path):
    (tmp_path / "a.html").write_bytes(PAGE.encode("gbk"))
    (tmp_path / "a_files").mkdir()
    (tmp_path / "a_files" / "advert.html").write_text("<p>广告</p>", encoding="utf-8")
    document = article(tmp_path)
    assert [line for line in document.text.split("\n") if line != DATELINE] == [HEADLINE, *BODY]
    assert (document.time, document.url) == (PUBLISHED, "https://example.org/7")


@pytest.mark.parametrize(
    "layout", ["<div>{}</div>", "<table><tr><td><font>{}</font></td></tr></table>", "<section>{}</section>", "{}"]
)
def test_a_story_of_bare_lines_is_told_from_its_menu(tmp_path, layout):
    menu, story = '<div><a href="/">首页</a> | <a href="/a">天气</a></div>', layout.format("<br><br>".join(BODY))
    page = f"<html><body>{menu}<h1>{HEADLINE}</h1>{story}<div>版权所有</div></body></html>"
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    assert [line for line in article(tmp_path).text.split("\n") if line] == [HEADLINE, *BODY]


def test_an_article_in_a_format_that_is_not_read_is_named_and_a_picture_is_not(tmp_path):
    for name in ("a.doc", "b.jpg", "c.txt"):
        (tmp_path / name).write_text(BODY[0], encoding="utf-8")
    [_], [unreadable] = read(tmp_path)
    assert str(unreadable).startswith("a.doc, row 1: .doc files are not read")


def test_a_page_is_dated_by_its_metadata(tmp_path):
    head = '<meta property="article:published_time" content="2018-09-17T00:30:00Z">'
    (tmp_path / "a.htm").write_text(f"{head}<p>{BODY[0]}</p>", encoding="utf-8")
    document = article(tmp_path)
    assert (document.text, document.time) == (BODY[0], PUBLISHED)


def test_a_word_file_gives_its_paragraphs_and_tables(tmp_path):
    word = docx.Document()
    for line in (HEADLINE, DATELINE, "", BODY[0]):
        word.add_paragraph(line)
    place, loss = word.add_table(1, 2).rows[0].cells
    place.text, loss.text = "东镇", "倒塌房屋3间"
    word.save(tmp_path / "a.docx")
    document = article(tmp_path)
    assert (document.text.split("\n"), document.time) == ([HEADLINE, DATELINE, BODY[0], "东镇 倒塌房屋3间"], PUBLISHED)


def test_a_page_with_no_story_is_set_aside_and_the_folder_is_read(tmp_path):
    (tmp_path / "a.html").write_text("<html><body><script>load()</script></body></html>")
    (tmp_path / "b.txt").write_text(BODY[0], encoding="utf-8")
    [document], [unreadable] = read(tmp_path)
    assert document.file == "b.txt"
    assert str(unreadable).startswith("a.html, row 1: no text was found")
