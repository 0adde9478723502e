"""HTML and SVG elements. Whatever is not itself an element is escaped, so users' text always stays text."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec
from markupsafe import Markup, escape

Content: TypeAlias = "str | Iterable[Content] | None"

# XML forbids most of these, and the rest reorder the text around them.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def tag(name: str, /, *children: Content, **attributes: object) -> Markup:
    """`class_` and `stroke_width` are written `class` and `stroke-width`. An attribute that is None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_text(round(value, 2) if isinstance(value, float) else value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{fragment(*children)}</{name}>")


def fragment(*children: Content) -> Markup:
    return Markup(
        "".join(_text(child) if isinstance(child, str) else fragment(*child) for child in children if child is not None)
    )


def on_click(choice: object) -> dict[str, Any]:
    """The attributes with which an element hands `choice`, as JSON, to the page that shows it."""
    return {"data_pick": msgspec.json.encode(choice).decode(), "tabindex": "0", "role": "button"}


def _text(value: object) -> str:
    return value if isinstance(value, Markup) else escape(_CONTROL.sub("", str(value)))
