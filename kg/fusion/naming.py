"""Name an event after what most of its texts call it."""

import re
from collections import Counter
from collections.abc import Iterable

from extraction.folding import fold
from extraction.word_vectors import word_vectors
from kg.sources import Evidence
from ontology.schema import EventClass

_FIGURE = re.compile(r"\d|[一二两三四五六七八九十百千万数][余多]?[人名户间棵条处辆]")
_SHORTEST, _LONGEST = 2, 12
_MOST_COMPARED = 30
_LEAST_SHARE = 0.4


def event_name(evidence: Iterable[Evidence], kind: EventClass) -> str:
    """Synonyms (强降雨, 强降水) are folded into the commoner by Word2Vec, and count together."""
    quotes = [fold(item.source.quote(item.mention.span)) for item in evidence]
    wordings = Counter(quote for quote in quotes if _SHORTEST <= len(quote) <= _LONGEST and not _FIGURE.search(quote))
    names: Counter[str] = Counter()
    for wording, count in wordings.most_common(_MOST_COMPARED):
        names[(names and word_vectors().synonym(wording, list(names))) or wording] += count
    # Where the texts do not agree, one's wording would pass a part off as the whole. A lone one may be a bad cut.
    for name, count in names.most_common(1):
        if count >= _LEAST_SHARE * len(quotes) and (count > 1 or any(wording in name for wording in kind.wordings)):
            return name
    return kind.label_zh
