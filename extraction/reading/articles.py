"""Read a saved article, as text, a web page or a Word file, into one row."""

import io
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from extraction.reading import limits
from extraction.reading.limits import BadRowError
from extraction.reading.timestamps import read_timestamp
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from lxml.html import HtmlElement  # type: ignore[import-untyped]

Row = dict[str, object] | BadRowError

_DATE = r"(?:19|20)\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?(?:[ T]{0,2}\d\d?[:：]\d\d(?:[:：]\d\d)?)?"
# A date that stands apart says when the article came out. One in a sentence or headline says when something happened.
_DATELINE = re.compile(rf"(?:^|(?<=[\s:：|]))({_DATE})(?=$|[\s|]|来源|作者)")
_DATELINE_WITHIN, _LONGEST_DATELINE = 6, 80
_IN_FILE_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\d{4}|[-.年]\d\d?[-.月]\d\d?)(?!\d)")
_BLOCKS = ("p", "div", "table", "ul", "ol", "h1", "h2", "h3", "article", "nav", "header", "footer", "aside")
_STOPS = re.compile("[，。]")  # which a story has, and a menu has not
_NO_STORY = "no text was found in the page. Copy its story into a text file."
_PUBLISHED = (
    "//meta[contains('|article:published_time|pubdate|publishdate|PubDate|datePublished|',"
    " concat('|', @property, @name, @itemprop, '|'))]/@content | (//time[@datetime])[1]/@datetime"
)


def text_article(text: str, name: str) -> Row:
    return {"text": text, "time": _published(_datelines(text[: limits.TEXT_CHARACTERS].splitlines()), name)}


def page_article(page: str, name: str) -> Row:
    """The headline and the body, without menus, links to other stories or readers' comments."""
    with warnings.catch_warnings(action="ignore"):  # about its downloader, which is not used
        import trafilatura
        from trafilatura.settings import use_config

    tree = trafilatura.load_html(page if "<html" in page[:5000].lower() else f"<html>{page}</html>")
    if tree is None:
        return BadRowError(_NO_STORY)
    _mark_paragraphs(tree)
    settings = use_config()
    settings["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "10"  # a whole Chinese story can be shorter than its default
    body = trafilatura.extract(tree, include_comments=False, config=settings)
    if not body:
        return BadRowError(_NO_STORY)
    headline = str(tree.xpath("normalize-space((//h1)[1])") or tree.xpath("normalize-space(//title)"))
    under_headline = tree.xpath("(//h1)[1]/following::text()[normalize-space()][position() < 12]")
    dates = [*tree.xpath(_PUBLISHED), *_datelines(under_headline), *_datelines(body.splitlines())]
    return {
        "text": body if body.startswith(headline) else f"{headline}\n{body}",
        "time": _published(dates, name),
        "author": tree.xpath("string(//meta[@name='author']/@content)"),
        "url": tree.xpath("string(//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)"),
    }


def word_article(data: bytes, name: str, source: str) -> Row:
    """Paragraphs in order, and a line for each row of a table."""
    import docx
    from docx.table import Table

    lines: list[str] = []
    try:
        limits.check_unpacked_size(data, source, limits.FILE_BYTES)
        limits.check_unpacked_size(data, source, limits.ARTICLE_BYTES, (".xml", ".rels"))
        for block in docx.Document(io.BytesIO(data)).iter_inner_content():
            if isinstance(block, Table):
                # A merged cell is given once for each column that it spans.
                lines += [" ".join(cell.text for cell in dict.fromkeys(row.cells)) for row in block.rows]
            else:
                lines.append(block.text)
    except (AttributeError, KeyError, SyntaxError, *limits.ARCHIVE_ERRORS) as error:
        raise StormChainError(
            f"{source}: not a readable Word file. Open it in Word and save it again as .docx, with no password."
        ) from error
    return text_article("\n".join(filter(str.strip, lines)), name)


def _mark_paragraphs(tree: "HtmlElement") -> None:
    """The library looks for <p>. WeChat's paragraphs are sections, and older sites' are bare text between <br>."""
    for section in tree.iter("section"):
        section.tag = "div" if next(section.iterdescendants("section", "p", "div"), None) is not None else "p"
    for table in tree.xpath("//table[.//td[contains(., '。')][.//br]]"):  # it lays out the page, and holds no figures
        for part in table.iter("table", "tbody", "tr", "td"):
            part.tag = "div"
    for box in list(tree.iter("body", "div")):
        if not _STOPS.search("".join(box.xpath("text() | font/text() | span/text()"))):
            continue
        children, paragraph = list(box), box.makeelement("p")
        paragraph.text, box.text = box.text, None
        box.append(paragraph)
        for child in children:
            if next(child.iter(*_BLOCKS), None) is None:
                paragraph.append(child)
            else:
                paragraph = box.makeelement("p")
                paragraph.text, child.tail = child.tail, None
                box.extend([child, paragraph])


def _datelines(lines: Iterable[str]) -> list[str]:
    opening = islice(filter(None, map(str.strip, lines)), _DATELINE_WITHIN)
    apart = (line for line in opening if len(line) <= _LONGEST_DATELINE and not _STOPS.search(line))
    return [dateline[1] for line in apart if (dateline := _DATELINE.search(line))]


def _published(dates: list[str], name: str) -> datetime | None:
    for written in (*dates, *_IN_FILE_NAME.findall(name)):
        with suppress(ValueError):
            return read_timestamp(written)
    return None
