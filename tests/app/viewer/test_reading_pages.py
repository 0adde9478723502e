import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from pandas import DataFrame
from playwright.sync_api import expect

from stormchain import Workspace
from tests.browser import serving

MARKUP = "=1+1 **粗** $x^2$ ![图](/missing.png) :red[红] <svg onload=alert(1)"
POST = {
    "time": "2018-09-16 20:00",
    "text": f"{MARKUP} 台风山竹导致斗门区鹅卵村停电，求助电话13812345678",
    "author": "**某人**",
    "url": "javascript:alert(1)",
}
# What each page and tab must draw.
VIEWS = {
    "Chain": 'svg[aria-label="Timeline"] [data-node]',
    "Map": 'svg[aria-label="Map"] [data-pick]',
    "Opinion": 'svg[aria-label="Heat"]',
    "By place and class": 'h2:text("Emotions by district")',
    "Themes": 'h2:text("Themes by phase")',
    "Place clouds": 'svg[aria-label="Gale"] text',
    "Bursts": 'h2:text("Bursts")',
    "Polarity": 'svg[aria-label="Polarity by day"]',
    "Compare": 'h3:has-text("In both")',
    "Query": '[data-testid="stDataFrame"]',
    "Ontology": 'td:has-text("Power outage")',
    "Allowed links": 'th:text("May lead to")',
    "Rejections": '.blocks :text-matches("Reason|No stated link")',
    "Suggestions": '.blocks :text-matches("Sentence|suggest nothing")',
    "Adopt an edit": ':text("read-only")',
    "Add data": ':text("read-only")',
    "Overview": '.tile:has-text("Fatalities"):has-text("as of")',
    "中文": '.tile:has-text("死亡人数"):has-text("截至")',
    "灾害链": 'svg[aria-label="时间线"]',
    "地图": 'text:text("区域中心，非实际位置")',
}


@pytest.fixture(scope="module")
def address(copied_example):
    Workspace(copied_example).add(DataFrame([POST]))
    with serving(copied_example, "--read-only") as address:
        yield address


def test_every_page_draws(visitor):
    visitor.open()
    for name, drawn in VIEWS.items():
        visitor.press(name)
        expect(visitor.page.locator(drawn).first).to_be_visible()


def test_a_click_on_a_link_shows_its_sentence_with_cause_and_effect_marked(visitor):
    visitor.open()
    visitor.pick('.card h2:has-text("山竹")')
    visitor.pick('[data-ends="Gale TreeFall"]')
    sentence = visitor.page.get_by_role("dialog").locator("blockquote").first
    expect(sentence.locator("mark.hazard")).to_contain_text("风")
    expect(sentence.locator("mark.impact")).to_contain_text(re.compile("树|连根拔起"))
    expect(sentence).to_contain_text("2018-09-")
    visitor.close_drawer()
    visitor.pick('.tile:has-text("Fatalities")')
    expect(visitor.page.get_by_role("dialog")).to_contain_text("Figures over time")


def test_an_address_reopens_its_view_in_beijing_time(visitor):
    page = visitor.page
    visitor.open(page="chain")
    expect(page.locator('[data-node="Flood"]')).to_be_visible()
    visitor.choose("Place", "台山市")
    assert parse_qs(urlsplit(page.url).query)["place"] == ["440781"]
    page.reload()
    expect(page.locator('text:text("landfall · 台山市 · 09-16 17:00")')).to_be_visible()
    expect(page.locator('[data-node="Flood"]')).to_have_count(0)
    page.go_back()
    expect(page.locator('[data-node="Flood"]')).to_be_visible()


def test_filters_that_leave_part_or_nothing(visitor):
    visitor.open(page="chain", days="2018-09-15..2018-09-17", **{"class": ["TreeFall", "Rescue", "Nonsense"]})
    expect(visitor.page.locator('svg[aria-label="Chain by class"] [data-node]')).to_have_count(2)
    visitor.choose("Sources of an event", "≥ 20")
    expect(visitor.page.get_by_text("No event fits")).to_be_visible()


def test_a_post_is_shown_as_text_with_its_phone_number_masked(visitor):
    visitor.open(q="粗 鹅卵村")
    post = visitor.page.locator("blockquote")
    for words in (MARKUP, "求助电话***********", "**某人**"):
        expect(post).to_contain_text(words)
    expect(post.locator("svg, img, strong, a[href]")).to_have_count(0)


def test_an_answer_downloads_as_text_and_its_graph_is_fitted_when_first_seen(visitor):
    page = visitor.page
    cypher = "MATCH (d:Document)-[r:REPORTS]->(e) WHERE d.text CONTAINS '鹅卵村' RETURN d.text AS text, d, r, e"
    visitor.open(page="query", tab="cypher", cypher=cypher)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "'=1+1" in Path(download.value.path()).read_text(encoding="utf-8-sig")
    visitor.press("Graph")
    frame = page.locator('svg[aria-label="Graph"]').bounding_box()
    lefts = [node.bounding_box()["x"] - frame["x"] for node in page.locator("circle[data-node]").all()]
    assert 0 < min(lefts) < frame["width"] * 0.1 and frame["width"] * 0.9 < max(lefts) < frame["width"]
    visitor.write("Read-only Cypher", "MATCH (n) DETACH DELETE n")
    expect(page.locator(".told.wrong")).to_be_visible()


def test_a_pasted_text_is_read(visitor):
    visitor.open(page="add", tab="text")
    visitor.write("A post or a paragraph of news. Nothing is stored.", "暴雨致文昌市3万户停电")
    expect(visitor.page.locator('tr:has-text("Power outage")')).to_contain_text("30,000")
