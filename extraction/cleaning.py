"""Take markup and invisible characters out of a text, and trace what is left back to where it was written."""

import html
import re

# Only real tag names, since posts also put words between angle brackets: <Mangkhut>.
_BLOCKS = (
    "p|div|section|article|header|footer|blockquote|center|pre|figure|figcaption|h[1-6]|hr|[uod]l|li|d[dt]|"
    "table|thead|tbody|tr|html|head|title|body"
)
_INLINE = "a|span|img|b|i|u|s|e|em|strong|font|mark|small|big|sub|sup|code|wbr|o:p|video|source|iframe|meta|link"
# No part of a pattern reads past the start of the next thing like it, which keeps the search linear.
_ATTRIBUTES = r"""(?:[\s/](?:"[^"<]*+"|[^<>])*+)?>"""
_SUSPECTS = r"<&_\x00-\x1f\x7f\xad\u200b-\u206f\ufeff"
_SUSPECT = re.compile(f"[{_SUSPECTS}]")  # most texts have none, and this is far quicker to look for
_NOISE = re.compile(
    rf"""(?=[转{_SUSPECTS}])(?:
        # weiboSpider's way of writing a repost becomes Weibo's own.
        (?P<repost>(?:\r?\n原始用户:\ ?(?P<author>[^\r\n]{{0,40}}))?\r?\n转发内容:\ ?)
      | \A转发理由:
      | (?P<line>\r\n?|<br{_ATTRIBUTES}|(?:</?(?:{_BLOCKS}){_ATTRIBUTES}\s*+)++)
      | (?P<cell></?t[dh]{_ATTRIBUTES})
      | (?P<tag></?(?:{_INLINE}|!doctype){_ATTRIBUTES})
      | <(?P<code>script|style)\b(?:(?!</?(?P=code)).)*+</(?P=code)>
      | <!--(?:(?!<!--|-->).)*+-->
      | &(?:amp;)*(?P<entity>\#\d{{1,7}};|\#x[\da-f]{{1,6}};|[a-z][a-z\d]{{1,30}};)
      | _x000D_
      | [\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]
      | \u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])  # a joiner inside an emoji is part of it
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_EMOTICON = re.compile(r"""alt=["']?(\[[^\[\]]{1,12}\])""")


def clean(written: str) -> str:
    """The text as a reader of the page saw it."""
    noisy = _SUSPECT.search(written) or written.startswith("转")
    return (_NOISE.sub(_plain, written) if noisy else written).strip()


def origins(written: str) -> list[tuple[int, int]]:
    """For each character of the clean text, the offsets of what stood for it in the written one."""
    text, found, end = [], [], 0
    for noise in _NOISE.finditer(written):
        plain = _plain(noise)
        text += [written[end : noise.start()], plain]
        found += [(at, at + 1) for at in range(end, noise.start())] + [noise.span()] * len(plain)
        end = noise.end()
    found += [(at, at + 1) for at in range(end, len(written))]
    whole = "".join([*text, written[end:]])
    return found[len(whole) - len(whole.lstrip()) : len(whole.rstrip())]


def _plain(noise: re.Match[str]) -> str:
    if noise["line"]:
        return "\n"
    if noise["cell"]:
        return " "
    if noise["entity"]:
        character = html.unescape(f"&{noise['entity']}").replace("\xa0", " ")
        return _NOISE.sub(_plain, character) if len(character) == 1 else character
    if noise["repost"]:
        return f"//@{(noise['author'] or '').strip()}:"
    emoticon = _EMOTICON.search(noise["tag"] or "")
    return emoticon[1] if emoticon else ""
