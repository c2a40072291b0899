"""Telling a file's format from its name and its first bytes."""

import codecs
import posixpath
import re
from enum import Enum, auto

from stook.readers import matrices, tables
from stook.readers.outcomes import Skipped
from stook.readers.tables.clues import names_text


class Format(Enum):
    TABLE = auto()
    MATRIX = auto()
    LINES = auto()
    TEXT = auto()
    MARKDOWN = auto()
    HTML = auto()
    PDF = auto()
    WORD = auto()
    WARC = auto()
    ZIP = auto()
    TAR = auto()


ROW_FORMATS = (Format.TABLE, Format.MATRIX, Format.LINES)

_LABEL_SUFFIXES = (".rclass", ".rlabel", ".clabel")

# Names that settle the matter: a table or a note may well begin with a tag.
_BY_NAME: dict[str, Format | Skipped] = {
    **dict.fromkeys(tables.SUFFIXES, Format.TABLE),
    **dict.fromkeys(matrices.SUFFIXES, Format.MATRIX),
    **dict.fromkeys([".md", ".markdown", ".mdx"], Format.MARKDOWN),
    **dict.fromkeys([".docx", ".docm"], Format.WORD),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".tiff", ".eps"], Skipped("image")),
    **dict.fromkeys([".css", ".js", ".mjs", ".map"], Skipped("style sheet or script")),
    **dict.fromkeys([".doc", ".rtf", ".odt", ".odp", ".ppt", ".pptx", ".epub"], Skipped("unsupported office file")),
    **dict.fromkeys(_LABEL_SUFFIXES, Skipped("matrix label file")),
    **dict.fromkeys([".jar", ".whl", ".apk", ".npz"], Skipped("binary file")),
}
# Names that count where no signature says otherwise, so that a damaged file is reported and not skipped.
_CLAIMED_BY_NAME = {
    ".txt": Format.TEXT,
    ".pdf": Format.PDF,
    ".zip": Format.ZIP,
    **dict.fromkeys([".html", ".htm", ".xhtml", ".shtml"], Format.HTML),
    **dict.fromkeys([".warc", ".wet", ".wat"], Format.WARC),
    **dict.fromkeys([".tar", ".tgz", ".tbz", ".tbz2", ".txz"], Format.TAR),
}
_DATA_SUFFIXES = frozenset({".xml", ".xsd", ".rdf", ".owl", ".owls", ".wsdl", ".wsml", ".ttl", ".yaml", ".yml"})
_SIGNATURES = [
    (Format.WARC, re.compile(rb"\s*WARC/\d+\.\d+\r?\n")),
    (Format.PDF, re.compile(rb"\s*%PDF-\d")),
    (Format.ZIP, re.compile(rb"PK\x03\x04")),
    (Format.TAR, re.compile(rb".{257}ustar[\0 ]", re.DOTALL)),
]
_CONTROL_BYTES = bytes([*range(8), *range(14, 26), *range(28, 32)])
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

# Lines up to a blank one, of which one is plainly from a server. Crawlers put their own remarks among them.
_HTTP_HEADERS = re.compile(
    rb"(?=(?:[^<\r\n].*\n){0,100}?(?:HTTP/\d|server:|content-type:|content-length:))"
    rb"(?:[^<\r\n].*\n){1,200}+(?:\r?\n|(?=<))",
    re.IGNORECASE,
)
_DECLARES_PAGE = re.compile(rb"^content-type:[ \t]*text/html", re.IGNORECASE | re.MULTILINE)
_PAGE_START = re.compile(
    rb"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|frameset|meta|script|h[1-6]|div|p|br)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_PAGE_TAG = re.compile(rb"<(?:html|head|body|title|h[1-6]|p|br|a\s+href|img\s+src|center|table)[\s>=]", re.IGNORECASE)


def recognise(name: str, suffix: str, head: bytes) -> Format | Skipped:
    """The format of a file that is not a service description, or why it is no document at all."""
    if suffix in _BY_NAME:
        return _BY_NAME[suffix]
    for verdict, signature in _SIGNATURES:
        if signature.match(head):
            return verdict
    if name.lower().endswith((".tar.bz2", ".tar.xz")):
        return Format.TAR
    if suffix in _CLAIMED_BY_NAME:
        return _CLAIMED_BY_NAME[suffix]
    head = head.removeprefix(codecs.BOM_UTF8)
    body = without_http_headers(head)
    if _PAGE_START.match(body) or _DECLARES_PAGE.search(head, 0, len(head) - len(body)):
        return Format.HTML
    if is_binary(head):
        return Skipped("binary file")
    if suffix in _DATA_SUFFIXES or head.startswith(b"<?xml"):
        return Skipped("data file that describes no service")
    # Old pages open with any tag at all. A text that only mentions tags does not open with one.
    return Format.HTML if body.lstrip().startswith(b"<") and _PAGE_TAG.search(body) else Format.TEXT


def text_as_collection(head: bytes) -> Format:
    """How to read a text that is the only input. Excel saves a table with tabs as `.txt`, in UTF-16 or not."""
    names = head.replace(b"\0", b"").decode(errors="ignore").partition("\n")[0].split("\t")
    is_header = len(names) > 1 and any(names_text(name) and len(name.split()) <= 2 for name in names)
    return Format.TABLE if is_header else Format.LINES


def may_be_referenced(name: str) -> bool:
    """Whether another file could lean on this one: a schema, an ontology, part of a description, a matrix's labels."""
    suffix = posixpath.splitext(name.lower())[1]
    return suffix in (".json", *_LABEL_SUFFIXES) or (suffix not in _BY_NAME and suffix not in _CLAIMED_BY_NAME)


def without_http_headers(content: bytes) -> bytes:
    """Drop saved HTTP headers, of which there is a block for each redirect."""
    start = 0
    while headers := _HTTP_HEADERS.match(content, start):
        start = headers.end()
    return content[start:]


def is_binary(head: bytes) -> bool:
    if head.startswith(_WIDE_BOMS):
        return False
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return b"\0" in head or controls > len(head) / 20
