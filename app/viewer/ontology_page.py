"""The ontology: read it, see what it turned away and lacks, and adopt an edit."""

import streamlit as st

from app.blocks import ontology
from app.blocks.reading import built
from app.language import _
from app.reader import Reader
from app.viewer import address
from app.viewer.panel import download, show
from app.viewer.session import asked_for, carry_out, may_change, remembered


def ontology_page(reader: Reader) -> None:
    governing, schema = reader.workspace.ontology, reader.schema
    tabs = {
        "classes": _("Classes"),
        "links": _("Allowed links"),
        "rejects": _("Rejections"),
        "suggestions": _("Suggestions"),
        "edit": _("Adopt an edit"),
    }
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        tab = address.tabs(tabs)
        download(_("Ontology file"), governing.rdf_xml, "ontology.owl")
    if tab == "classes":
        show("classes", ontology.class_tree(governing.classes()))
    elif tab == "links":
        show("links", ontology.allowed_links(governing.links(), schema))
    elif tab == "rejects":
        show("rejects", ontology.rejections(governing.rejects(), schema))
    elif tab == "suggestions":
        _suggestions(reader)
    elif may_change():
        _edit(reader)


def _suggestions(reader: Reader) -> None:
    governing = reader.workspace.ontology
    wordings = not reader.is_large or asked_for(
        _("Look for wordings too (takes a while)"), _("Only links are suggested so far."), "wordings"
    )
    if suggested := remembered("suggestions", lambda: governing.suggestions(wordings=wordings), wordings):
        download(_("Suggestions as OWL"), lambda: governing.fragment(suggested), "suggestions.ttl")
    if suggested or wordings:
        show("suggestions", ontology.suggestions(suggested, reader.schema))


def _edit(reader: Reader) -> None:
    workspace, adopted = reader.workspace, st.session_state.setdefault("adopted", {})
    if not (file := st.file_uploader(_("An ontology that you have edited, as Protégé saves it"))):
        return
    if file.file_id in adopted:
        show("adopted", built(adopted[file.file_id]))
        return
    content = file.getvalue()
    difference, slow = None, _("This workspace is large, so comparing or adopting takes a while.")
    if not reader.is_large or asked_for(_("Show its effect"), slow, file.file_id):
        difference = remembered("difference", lambda: workspace.ontology.diff(content), file.file_id)
    if st.button(_("Adopt"), type="primary"):
        adopted[file.file_id] = carry_out(
            lambda progress: workspace.add(ontology=workspace.ontology.accept(content), progress=progress)
        )
        st.rerun()
    if difference:
        show("difference", ontology.difference(difference))
