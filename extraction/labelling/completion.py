"""Give bare spans what rules and BIO files lack: a class by the ontology's wordings, a status and causes by cues."""

from collections.abc import Sequence

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.cues import cued_causes, cued_status
from extraction.labelling.labelled import Labelled
from extraction.records import Span
from extraction.tagging.scheme import EFFECTS, WITH_STATUS
from ontology.schema import Schema


class Completer:
    def __init__(self, schema: Schema) -> None:
        self._classes = {fold(wording): kind for kind in schema.classes.values() for wording in kind.wordings}
        self._wordings = AhoCorasick(list(self._classes), matchkind=MatchKind.LeftmostLongest)

    def complete(self, text: str, spans: Sequence[Span]) -> Labelled:
        """An event that holds no wording keeps no class, and then teaches only its extent."""
        folded = fold(text)
        spans = [self._completed(span, folded) if span.element in WITH_STATUS else span for span in spans]
        effects = (n for n, span in enumerate(spans) if span.element in EFFECTS)
        causes = [(cause, effect) for effect in effects for cause in cued_causes(folded, spans, effect)]
        return Labelled(text, True, tuple(spans), tuple(causes))

    def _completed(self, span: Span, folded: str) -> Span:
        named = map(self._classes.__getitem__, self._wordings.find_matches_as_strings(folded[span.start : span.end]))
        kinds = [kind.name for kind in named if kind.element == span.element]
        return replace(span, kind=span.kind or (kinds[-1] if kinds else None), status=cued_status(folded, span))
