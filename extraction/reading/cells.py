"""Read one cell: as text, an id, a count, a kind of verification, a region or a list of pictures."""

import re
import unicodedata
from numbers import Rational, Real

from extraction.weibo_ids import post_number

# What collectors and spreadsheets write for no value. A text is never taken for one of these.
_PLACEHOLDERS = {"", "无", "未知", "-", "--", "—", "nan", "nat", "na", "n/a", "#n/a", "null", "none", "nodata", "\\n"}
_LONGEST_PLACEHOLDER = max(map(len, _PLACEHOLDERS))
_SURROGATE = re.compile("[\ud800-\udfff]")
# pandas saves 7.0 in a column that has a gap, and people write '7 or ="7" to keep Excel's hands off.
_GUARDED_NUMBER = re.compile(r"""(?:'|="|\ufeff)?(\d+)(?:\.0+)?"?""")
_ROUNDED = re.compile(r"\d(?:\.\d+)?[eE]\+?\d\d")
_COUNT = re.compile(r"(?:转发|评论|赞)? ?\[?(\d{1,12}(?:\.\d+)?(?:e\+?0?\d)?) ?([万w亿]?)\+?\]?")
_THOUSANDS = re.compile(r",|(?<=\d)[. '](?=\d{3}(?![\d万w亿e]))")  # a count has no fraction, unless it has a scale
_SCALES = {"": 1, "万": 10**4, "w": 10**4, "亿": 10**8}
# Weibo numbers the kinds of organisation from 1 to 7.
_ORGANISATION = re.compile(
    r"蓝v|机构|官方|政府|政务|企业|(?<!自)媒体|校园|团体|^(?:[1-7](?:\.0)?|true|yes|是|official)$"
)
_NO = {"false", "0", "no", "否"}
_REGION = re.compile(r"(?:发布于|来自|IP属地)?[:：\s]*+(\D+)")  # an address in digits is not kept
_BETWEEN_PICTURES = re.compile(r"[,;|\n]|\s(?=http)")


def as_text(value: object) -> str:
    if isinstance(value, str):
        # Half a character is an emoji cut in two, and could be neither stored nor printed.
        return str(value) if value.isprintable() else _SURROGATE.sub("\ufffd", str(value))
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple):
        return "\n".join(as_text(item) for item in value if isinstance(item, str))
    if isinstance(value, Real) and not isinstance(value, Rational) and float(value).is_integer():
        return str(int(float(value)))
    # The missing values of numpy and pandas are known by how they print, which needs neither library.
    return "" if (text := str(value)) in ("None", "nan", "NaT", "<NA>") else text


def is_blank(value: object) -> bool:
    return not (value if isinstance(value, list | tuple) else as_text(value).strip())


def is_placeholder(cell: str) -> bool:
    return len(bare := cell.strip()) <= _LONGEST_PLACEHOLDER and bare.lower() in _PLACEHOLDERS


def is_rounded(identifier: str) -> bool:
    return bool(_ROUNDED.fullmatch(identifier))


def identifier(cell: str, base_62: str) -> str:
    """The id as written, unless Excel has rounded it and its base-62 form is there to restore it from."""
    if not cell:
        return cell
    if guarded := _GUARDED_NUMBER.fullmatch(cell):
        cell = guarded[1]
    number = post_number(base_62) if base_62 and (cell.endswith("0") or is_rounded(cell)) else None
    # Excel shows 4.66E+15, and keeps 15 digits of the 16.
    rounded = number and (is_rounded(cell) or (cell.endswith("0") and abs((post_number(cell) or 0) - number) < 10))
    return str(number) if rounded else cell


def count(cell: str) -> int | None:
    if not cell or (len(cell) < 10 and cell.isdecimal() and cell.isascii()):
        return int(cell) if cell else None
    match = _COUNT.fullmatch(_THOUSANDS.sub("", unicodedata.normalize("NFKC", cell).lower()))
    return min(round(float(match[1]) * _SCALES[match[2]]), 10**12) if match else None


def official(verification: str, verified: str) -> bool | None:
    """Being verified does not say as what, so alone it can only rule an organisation out."""
    if verification:
        return bool(_ORGANISATION.search(verification.lower()))
    return False if verified.lower() in _NO else None


def region(cell: str) -> str | None:
    match = cell and _REGION.fullmatch(cell)
    return match[1] if match else None


def pictures(cell: str) -> tuple[str, ...]:
    if not cell:
        return ()
    return tuple(filter(None, (picture.strip("[]'\" \r\t") for picture in _BETWEEN_PICTURES.split(cell))))
