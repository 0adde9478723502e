"""A post's sentence with its spans highlighted, and where it comes from."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from app import wording
from app.blocks.basics import quiet
from app.language import _, term
from app.markup import Content, fragment, tag
from kg.views.evidence import Post, Sentence

_WEB = re.compile(r"https?://([^/\s]+)\S*", re.IGNORECASE)
_STOPS = "。！？!?；;…”】）# \n"


def highlighted(text: str, spans: Iterable[tuple[int, int, str]], start: int = 0, end: int | None = None) -> Markup:
    """A stretch of the text, with each span in the colour of its lane or element."""
    end = len(text) if end is None else end
    parts: list[Content] = []
    for first, last, look in sorted(spans):
        if start <= first and last <= end:
            parts += [text[start:first], tag("mark", text[first:last], class_=look, title=term(look))]
            start = last
    return fragment(parts, text[start:end])


def quoted(sentence: Sentence, lanes: Mapping[str, str]) -> Markup:
    """`lanes` gives the lane of each event that may be marked. An ellipsis shows where a long sentence is cut."""
    spans = ((mark.start, mark.end, lanes.get(mark.about, "found")) for mark in sentence.marks)
    text, start, end = sentence.post.text, sentence.start, sentence.end
    cut_before, cut_after = (0 < at < len(text) and text[at - 1] not in _STOPS for at in (start, end))
    return fragment("…" * cut_before, highlighted(text, spans, start, end), "…" * cut_after)


def citation(post: Post) -> Markup:
    facts = wording.joined(post.author, f"{post.time:%Y-%m-%d %H:%M}" if post.time else term("undated"), _origin(post))
    return quiet(
        facts,
        (site := _site(post)) and [" · ", tag("a", site, href=post.url, target="_blank", rel="noopener noreferrer")],
    )


def source_name(post: Post | None) -> str | None:
    return (post.author or _site(post) or _origin(post)) if post else None


def card(sentence: Sentence, lanes: Mapping[str, str], *, about: Content = None) -> Markup:
    post = sentence.post
    whole = tag("details", tag("summary", _("Whole text")), tag("p", post.text))
    return tag(
        "blockquote",
        tag("p", quoted(sentence, lanes)),
        tag("footer", about, citation(post), quiet(f" · {term(post.emotion)}") if post.emotion else None),
        whole if sentence.end - sentence.start < len(post.text.strip()) else None,
    )


def _site(post: Post) -> str | None:
    """Only a web address becomes a link."""
    return web[1] if (web := _WEB.fullmatch(post.url or "")) else None


def _origin(post: Post) -> str | None:
    return _("{file}, row {row}", file=post.file, row=post.row) if post.file and post.row else post.file
