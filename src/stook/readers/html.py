"""A web page as five fields, from one parse."""

import re
from functools import cache

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from resiliparse.parse.html import ElementNode, HTMLTree

from stook.document import Document
from stook.readers.formats import without_http_headers
from stook.readers.source import Source

# Main content shorter than this, on a page with much more text, is a caption that the extractor took for the article.
_TINY_MAIN_CHARACTERS = 200

_NEVER_SHOWN = "script, style, template, noscript, iframe, svg, rt, rp"
_HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i]'
_TEMPLATE_MARKS = ", ".join(
    ["main, article, nav, header, footer, aside, [role]"]
    + [f"[{name}*={word} i]" for name in ("class", "id") for word in ("nav", "menu", "header", "footer", "sidebar")]
)

# By the WHATWG Encoding Standard, these labels mean more characters than Python's codecs of their names have.
_WIDER = {
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
    "gbk": "gb18030",
    "big5": "cp950",
}

_HARMFUL_TAG = re.compile(
    r"""<(?: /?(?:frameset|noframes)\b[^<>]*>
           | (?:script|title|textarea|iframe)\b[^<>]*/>
           | (/?)(?:summary|legend)(?=[\s>])  # blocks that the extractor would run together with their neighbours
        )""",
    re.IGNORECASE | re.VERBOSE,
)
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
    # Labels lie, and valid UTF-8 is no accident, so the label comes second, and a guess third.
    labels = (detect_encoding(content, from_html_meta=heeded, max_len=len(content)) for heeded in (True, False))
    markup: str = bytes_to_str(
        content, "utf-8", fallback_encodings=[*(_WIDER.get(each, each) for each in labels), "cp1252"]
    )
    return markup


def _repair(markup: str) -> str:
    """Undo the slips for which an HTML5 parser drops the rest of a page, as the browsers of its day did not."""
    closed, end, rest = markup.rpartition("-->")
    markup = closed + end + rest.replace("<!--", "<!")
    markup = _HARMFUL_TAG.sub(lambda tag: "" if tag[1] is None else f"<{tag[1]}div", markup)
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
