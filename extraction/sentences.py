"""Find sentences, and cut long texts into pieces that a model can take."""

import re

# Another writer's words start at //@, whether or not a full stop comes first.
_SENTENCE = re.compile(r"(?:// ?@)?(?:[^。！？!?\n/]++|/(?!/ ?@))*+(?:[。！？!?\n]+[”’」』）)】]*)?")
# Where to cut, best first: after a sentence, after a clause, after any pause.
_CUTS = [re.compile(rf"(?s).*[{marks}]") for marks in ("。！？!?\n", "；;】", "，,、 #")]


def sentences(text: str) -> list[tuple[int, int]]:
    """The offsets of each sentence. Together they cover the text."""
    return [match.span() for match in _SENTENCE.finditer(text) if match.group()]


def pieces(text: str, limit: int) -> list[tuple[int, int]]:
    """The offsets of runs of sentences, each at most `limit` long. Together they cover the text."""
    found, start = [], 0
    while len(text) - start > limit:
        matches = (cut.match(text, start + limit // 4, start + limit) for cut in _CUTS)
        end = next((match.end() for match in matches if match), start + limit)
        found.append((start, end))
        start = end
    return [*found, (start, len(text))]
