"""A web page as five fields, from one parse."""

import re
from functools import cache

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import ElementNode, HTMLTree

from stook.document import Document
from stook.readers.formats import without_http_headers
from stook.readers.source import Source
from stook.readers.text import encoding_of

# Main content shorter than this, on a page with much more text, is a caption that the extractor took for the article.
_TINY_MAIN_CHARACTERS = 200

_NEVER_SHOWN = "script, style, template, noscript, iframe, svg, rt, rp"
_HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i]'
_TEMPLATE_MARKS = ", ".join(
    ["main, article, nav, header, footer, aside, [role]"]
    + [f"[{name}*={word} i]" for name in ("class", "id") for word in ("nav", "menu", "header", "footer", "sidebar")]
)

# Blocks that the extractor runs together with their neighbours.
_UNKNOWN_BLOCK = re.compile(r"(</?)(?:summary|legend)(?=[\s>])", re.IGNORECASE)
_FRAME_TAG = re.compile(r"</?(?:frameset|noframes)\b[^<>]*>", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(?:script|title|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_TITLE = re.compile(r"<title\b[^<>]*>[^<]*", re.IGNORECASE)
_TITLE_END = re.compile(r"</title", re.IGNORECASE)


def read_page(source: Source, *, sections: bool = True) -> Document:
    """Without `sections`, a page has only its title and its main content."""
    tree = HTMLTree.parse(_repair(_decode(without_http_headers(source.read()))))
    fields = {"title": " ".join((tree.title or "").split())}
    _remove_invisible(tree)
    _free_from_figures(tree)
    text = cache(lambda: _lines(tree, main_content=False))
    if sections:
        bold, links = _phrases(tree, ":is(b, strong):not(:is(b, strong) *)"), _phrases(tree, "a[href]")
        fields |= {"text": text(), "bold": bold, "links": links}
    # With no template to go by, the extractor can only guess, and drops lists of links that are the page's content.
    main = _lines(tree, main_content=True) if tree.document.query_selector(_TEMPLATE_MARKS) else text()
    fields["main"] = text() if len(main) < _TINY_MAIN_CHARACTERS and len(main) < len(text()) / 2 else main
    return Document(source.name, fields, kind="page")


def _decode(content: bytes) -> str:
    """A page is a page even if it has bytes that pass for binary data."""
    return content.decode(encoding_of(content) or "cp1252", errors="replace")


def _repair(markup: str) -> str:
    """Undo the slips for which an HTML5 parser drops the rest of a page, as the browsers of its day did not."""
    closed, end, rest = markup.rpartition("-->")
    markup = closed + end + rest.replace("<!--", "<!")
    markup = _UNKNOWN_BLOCK.sub(r"\1div", _SELF_CLOSED.sub("", _FRAME_TAG.sub("", markup)))
    return markup if _TITLE_END.search(markup) else _TITLE.sub(r"\g<0></title>", markup, count=1)


def _select(tree: HTMLTree, selector: str) -> list[ElementNode]:
    # Plain iteration over a node list is quadratic.
    return list(tree.document.query_selector_all(selector).values())


def _remove_invisible(tree: HTMLTree) -> None:
    for element in _select(tree, _NEVER_SHOWN):
        element.remove()
    if hidden := _select(tree, _HIDDEN):
        # An element that hides most of the page is only waiting for a script to show it.
        most = len(tree.body.text) / 2
        for element in hidden:
            if len(element.text) < most:
                element.remove()


def _free_from_figures(tree: HTMLTree) -> None:
    """The extractor takes every figure for a picture, but blogs wrap their tables, code and quotations in one."""
    for figure in _select(tree, "figure"):
        for element in figure.query_selector_all("table, pre, blockquote").values():
            figure.parent_node.insert_before(element, figure)


def _lines(tree: HTMLTree, *, main_content: bool) -> str:
    """The text, with a line for each block."""
    text = extract_plain_text(tree, main_content=main_content, list_bullets=False, alt_texts=False)
    return "\n".join(line for raw in text.split("\n") if (line := " ".join(raw.split())))


def _phrases(tree: HTMLTree, selector: str) -> str:
    """The text of each matching element, one to a line."""
    elements = _select(tree, selector)
    return "\n".join(phrase for element in elements if (phrase := " ".join(element.inner_text.split())))
