"""The script that Streamlit runs. Posts reach a page only through widgets that do not read Markdown or HTML."""

import os

import streamlit as st

from app.viewer.chain_page import chain_page
from app.viewer.query_page import query_page
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

st.set_page_config("StormChain", layout="wide")
workspace = Workspace(os.environ["STORMCHAIN_WORKSPACE"])
pages = [
    st.Page(lambda: chain_page(workspace), title="灾害链 Chain", url_path="chain", default=True),
    st.Page(lambda: query_page(workspace), title="查询 Query", url_path="query"),
]
try:
    st.navigation(pages, position="top").run()
except StormChainError as error:
    st.code(str(error), language=None, wrap_lines=True)
