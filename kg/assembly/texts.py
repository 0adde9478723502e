"""A source's piece: its documents, and their edges to all that they tell of."""

from collections.abc import Callable
from datetime import datetime

from extraction.records import Document
from kg.assembly.drafting import Draft, quoted, sentence_breaks
from kg.assembly.pieces import Pieces
from kg.case import Case, Told
from kg.graph import Graph
from kg.keys import content_id
from kg.sources import Record
from ontology.schema import CYCLONE

Voice = Callable[[Document], str | None]


def source_piece(case: Case, pieces: Pieces, voice: Voice) -> Graph:
    draft, source = Draft(), case.source
    key, text = source.kept.key, pieces.mask(source.kept.document.text)
    for record in (source.kept, *source.copies):
        _document(draft, record, text if record is source.kept else pieces.mask(record.document.text), pieces, voice)
        if record is not source.kept:
            draft.edge(record.key, "COPY_OF", key)
        for disaster in case.disasters:
            draft.edge(record.key, "ABOUT", disaster)
    for place in source.reading.places:
        draft.edge(key, "MENTIONS", pieces.place(place.code))
    if case.told or case.states:
        _citations(draft, case, text)
    return draft.graph()


def _document(draft: Draft, record: Record, text: str, pieces: Pieces, voice: Voice) -> None:
    document = record.document
    draft.node(
        record.key,
        ("Document",),
        id=document.id,
        time=document.time,
        text=text,
        author=document.author and pieces.mask(document.author),
        url=document.url,
        file=document.file,
        sheet=document.sheet,
        row=document.row,
        reposts=document.reposts,
        comments=document.comments,
        likes=document.likes,
        check_in=document.check_in and pieces.mask(document.check_in),
        ip_region=document.ip_region,
        truncated=document.truncated or None,
        quoted=document.quoted or None,
        emotion=None if document.quoted else record.tagging.emotion,
        voice=voice(document),
    )
    if record.parent:
        draft.edge(record.key, "REPLIES_TO", record.parent)


def _citations(draft: Draft, case: Case, text: str) -> None:
    """An edge quotes one sentence: the first that dates the event, or else the first that speaks of it."""
    key, spans, breaks = case.source.kept.key, case.source.reading.spans, sentence_breaks(text)
    cited: dict[tuple[str, str], int] = {}
    for told in sorted(case.told, key=_dated_first):
        if told.reports:
            occurred = told.happened or told.mention.kind == CYCLONE
            cited.setdefault(("REPORTS" if occurred else "STATES", told.reports), told.mention.span)
    figures = [(told.mention.span, figure) for told in case.told for figure in told.figures]
    for span, target in sorted([*figures, *case.states]):
        cited.setdefault(("STATES", target), span)
    for (kind, target), span in cited.items():
        start, end = spans[span].start, spans[span].end
        draft.edge(key, kind, target, quote=quoted(text, start, end, breaks), start=start, end=end)
    for said in case.statements:
        if not said.refusal:
            quote = quoted(text, spans[min(said.spans)].start, spans[max(said.spans)].end, breaks)
            statement = draft.node(content_id(key, said.cause, said.effect, quote), ("Statement",), quote=quote)
            draft.edge(key, "STATES", statement)
            for kind, event, span in zip(("CAUSE", "EFFECT"), (said.cause, said.effect), said.spans, strict=True):
                draft.edge(statement, kind, event, start=spans[span].start, end=spans[span].end)


def _dated_first(told: Told) -> datetime:
    dates = told.dated and told.happened and told.mention.kind != CYCLONE
    return told.period.start if told.period and dates else datetime.max
