"""One workspace, from before it exists. The tests share it, and none relies on another's changes."""

import pytest
from pandas import DataFrame
from playwright.sync_api import expect

from kg.workspace.folder import Folder
from ontology.files import SHIPPED
from stormchain import Workspace
from tests.browser import Visitor, serving

POST = {"time": "2024-09-07 08:00", "text": "台风摩羯带来暴雨，昨天暴雨致文昌市3万户停电"}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("viewer") / "workspace")


@pytest.fixture(scope="module")
def address(workspace):
    with serving(workspace.path) as address:
        yield address


def upload(visitor, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    visitor.page.locator("input[type=file]").set_input_files(file)


def test_the_example_gives_way_to_an_empty_workspace_and_then_to_an_uploaded_file(visitor, workspace):
    page = visitor.page
    visitor.open()
    if not workspace.has_graph():
        expect(page.get_by_text("Written examples")).to_be_visible()
        workspace.add()
        expect(page.get_by_text("No disaster yet")).to_be_visible()
    visitor.press("Add data")
    upload(visitor, "posts.csv", "时间,见闻\n2023-07-31 09:00,暴雨导致门头沟区道路塌方\n".encode())
    expect(page.locator(".told.wrong")).to_contain_text("见闻")
    visitor.write("Column for text", "见闻")
    expect(page.locator(".chip.used")).to_have_text(["时间 → time", "见闻 → text"])
    visitor.press("Add to the workspace")
    expect(page.locator('.tile:has-text("rows read")')).to_contain_text("1")
    assert "posts.csv" in workspace.files()
    with Folder(workspace.path).writing() as records, records.transaction():  # as during a build
        records.set("masked", True)
        visitor.press("Overview")
        expect(page.locator('.card:has-text("北京")')).to_be_visible()


def test_a_link_is_rejected_and_restored_and_a_figure_corrected(visitor, workspace):
    page, link = visitor.page, '[data-ends="Rainstorm PowerOutage"]'
    workspace.add(DataFrame([POST]))
    visitor.open(page="chain", disaster="摩羯-2024")
    visitor.pick(link)
    page.get_by_text("Correct this").click()
    visitor.press("Reject this link")
    expect(page.locator(link)).to_have_count(0)
    page.get_by_text("Corrections (1)").click()
    visitor.press("Undo")
    expect(page.locator(link)).to_have_count(1)

    visitor.pick('[data-node="PowerOutage"]')
    page.get_by_text("Correct this").click()
    page.get_by_role("dialog").get_by_role("spinbutton").fill("31000")
    visitor.press("Save")
    expect(page.locator('tr:has-text("Power outage")').first).to_contain_text("31,000")


def add_outages(workspace, storm, *counties):
    texts = [f"台风{storm}带来暴雨，昨天暴雨致{county}{n + 2}万户停电" for n, county in enumerate(counties)]
    workspace.add(DataFrame([{"time": "2014-07-19 08:00", "text": text} for text in texts]))


def test_a_page_follows_builds_and_keeps_its_subject_its_filter_and_its_scroll(visitor, workspace):
    page = visitor.page
    add_outages(workspace, "威马逊", "文昌市", "徐闻县", "澄迈县", "临高县")
    visitor.open(page="chain", basis="stated")
    main = page.get_by_test_id("stMain")
    expect(page.get_by_text("Best attested events")).to_be_visible()
    # The page cannot scroll until enough of it is drawn.
    page.wait_for_function("main => (main.scrollTo(0, 200), main.scrollTop >= 160)", arg=main.element_handle())
    add_outages(workspace, "麦德姆", "福清市", "平潭县", "连江县", "罗源县", "霞浦县", "福鼎市")
    add_outages(workspace, "威马逊", "合浦县")
    expect(page.locator('td:has-text("合浦县")').first).to_be_attached()
    assert main.evaluate("main => main.scrollTop") == pytest.approx(200, abs=40)  # the chart above may have grown
    assert "basis=stated" in page.url


def test_a_page_waits_while_the_visitor_types_or_reads_sentences(visitor, workspace):
    page, offer = visitor.page, visitor.page.get_by_role("button", name="Show new data", include_hidden=True)
    workspace.add(DataFrame([POST]))
    visitor.open()
    page.get_by_role("textbox").press_sequentially("停")
    add_outages(workspace, "海鸥", "湛江市")
    expect(offer).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_value("停")

    visitor.open(page="chain", disaster="海鸥-2014")
    visitor.pick('[data-node="PowerOutage"]')
    page.get_by_text("Correct this").click()
    page.get_by_role("dialog").get_by_label("Place").fill("雷州")
    add_outages(workspace, "海鸥", "吴川市")
    expect(offer).to_be_visible()
    expect(page.get_by_role("dialog").get_by_label("Place")).to_have_value("雷州")
    visitor.close_drawer()
    expect(page.locator('td:has-text("吴川市")').first).to_be_attached()
    expect(offer).to_be_hidden()


def test_an_edited_ontology_is_compared_and_adopted(visitor, workspace):
    workspace.add(DataFrame([POST]))
    visitor.open(page="ontology", tab="edit")
    upload(visitor, "edited.owl", SHIPPED.read_bytes().replace(b">Power outage<", b">Blackout<"))
    expect(visitor.page.locator('tr:has-text("Blackout")')).to_be_visible()
    visitor.press("Adopt")
    expect(visitor.page.get_by_text("The workspace now")).to_be_visible()
    visitor.press("Classes")
    expect(visitor.page.locator('td:has-text("Blackout")')).to_be_visible()
    workspace.add(ontology=SHIPPED)


def test_on_another_host_nothing_can_be_changed(browser, copied_example):
    with serving(copied_example, "--host", "0.0.0.0") as address:
        visitor = Visitor(browser, address)
        for view in ({"page": "add"}, {"page": "ontology", "tab": "edit"}, {"page": "chain"}):
            visitor.open(**view)
            expect(visitor.page.get_by_text("read-only")).to_have_count(1)
            expect(visitor.page.locator("input[type=file], [data-testid=stForm]")).to_have_count(0)
        visitor.pick('[data-node="Typhoon"]')
        expect(visitor.page.get_by_role("dialog").get_by_text("read-only")).to_have_count(1)
        expect(visitor.page.get_by_test_id("stForm")).to_have_count(0)
        visitor.page.close()
