from importlib.resources import files

import pytest
from streamlit.testing.v1 import AppTest

from stormchain import Workspace


def opened(workspace, monkeypatch):
    monkeypatch.setenv("STORMCHAIN_WORKSPACE", str(workspace.path))
    page = AppTest.from_file(str(files("app.viewer") / "main.py"), default_timeout=60).run()
    assert not page.exception
    return page


def test_the_chain_page_shows_the_chosen_disaster(example_workspace, monkeypatch):
    page = opened(example_workspace, monkeypatch)
    assert page.selectbox[0].value == "山竹-2018"
    assert '"Typhoon" -> "Gale"' in page.get("graphviz_chart")[0].proto.spec
    page.selectbox[0].select(example_workspace.chain("北京").disaster.id).run()
    assert any("fatalities 33人" in text.value for text in page.text)
    assert "门头沟区" in set(page.dataframe[0].value["place"])


def test_an_empty_workspace_gets_a_helpful_line(tmp_path, monkeypatch):
    Workspace(tmp_path).add()
    assert "No disaster yet" in opened(Workspace(tmp_path), monkeypatch).info[0].value


@pytest.mark.parametrize(("cypher", "shown"), [("RETURN 1 AS n", 1), ("RETURN [1, 'a'] AS n", '[1,"a"]')])
def test_the_query_page_shows_any_answer_as_a_table(cypher, shown, example_workspace):
    def script(workspace):
        from app.viewer.query_page import query_page

        query_page(workspace)

    page = AppTest.from_function(script, args=(example_workspace,), default_timeout=60).run()
    assert "Typhoon" in set(page.dataframe[0].value["cause"])
    page.text_area[0].set_value(cypher)
    page.button[0].click().run()
    assert list(page.dataframe[0].value["n"]) == [shown]
