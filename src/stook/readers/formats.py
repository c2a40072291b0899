"""Telling a file's format from its name and its first bytes."""

import codecs
import posixpath
import re
from enum import Enum, auto

from stook.readers import matrices, tables
from stook.readers.outcomes import Skipped


class Format(Enum):
    TABLE = auto()
    MATRIX = auto()
    TEXT = auto()
    HTML = auto()
    PDF = auto()
    WORD = auto()
    WARC = auto()
    ZIP = auto()
    TAR = auto()


MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})

# Names that settle the matter: a table or a note may well begin with a tag.
_BY_NAME: dict[str, Format | Skipped] = {
    suffix: verdict
    for verdict, suffixes in [
        (Format.TABLE, tables.SUFFIXES),
        (Format.MATRIX, matrices.SUFFIXES),
        (Format.TEXT, MARKDOWN_SUFFIXES),
        (Format.WORD, (".docx",)),
        (Skipped("image"), (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".ico", ".tif", ".tiff", ".eps")),
        (Skipped("style sheet or script"), (".css", ".js", ".mjs", ".map")),
        (Skipped("office file of an unsupported format"), (".doc", ".rtf", ".odt", ".odp", ".ppt", ".pptx", ".epub")),
        (Skipped("matrix label file"), (".rclass", ".rlabel", ".clabel")),
        (Skipped("binary file"), (".jar", ".whl", ".apk", ".npz")),
    ]
    for suffix in suffixes
}

# Names that count where the content says nothing, so that a damaged file is reported and not skipped.
_CLAIMED_BY_NAME = {
    suffix: verdict
    for verdict, suffixes in [
        (Format.HTML, (".html", ".htm", ".xhtml", ".shtml")),
        (Format.PDF, (".pdf",)),
        (Format.WARC, (".warc", ".wet", ".wat")),
        (Format.ZIP, (".zip",)),
        (Format.TAR, (".tar", ".tgz", ".tbz2", ".txz")),
    ]
    for suffix in suffixes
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

# A block of header lines counts as saved HTTP headers if it opens with a status line or declares a page.
HTTP_HEADERS = re.compile(
    rb"(?=HTTP/\d|(?:[^\r\n]+\r?\n)*?content-type:[ \t]*text/html)"
    rb"(?:HTTP/\d[^\n]*\n)?(?:[\w-]+:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*)*\r?\n",
    re.IGNORECASE,
)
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
    if is_binary(head):
        return Skipped("binary file")
    if suffix == ".txt":
        return Format.TEXT
    if opens_as_page(head):
        return Format.HTML
    if suffix in _DATA_SUFFIXES or head.removeprefix(codecs.BOM_UTF8).startswith(b"<?xml"):
        return Skipped("data file that describes no service")
    return Format.HTML if _is_tag_soup(head) else Format.TEXT


def may_be_referenced(name: str) -> bool:
    """Whether a file could be what a service description imports: a schema, an ontology or another part of it."""
    suffix = posixpath.splitext(name.lower())[1]
    return suffix == ".json" or (suffix not in _BY_NAME and suffix not in _CLAIMED_BY_NAME)


def opens_as_page(head: bytes) -> bool:
    head = head.removeprefix(codecs.BOM_UTF8)
    return bool(_PAGE_START.match(head) or HTTP_HEADERS.match(head))


def _is_tag_soup(head: bytes) -> bool:
    """Old pages open with any tag at all. A text that only mentions tags does not open with one."""
    return head.lstrip().startswith(b"<") and bool(_PAGE_TAG.search(head))


def is_binary(head: bytes) -> bool:
    if head.startswith(_WIDE_BOMS):
        return False
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return b"\0" in head or controls > len(head) / 20
