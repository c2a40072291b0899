"""The text of PDF and Word files.

The title in their metadata is left out: too often it is a file name, or that of the template.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.source import Source, check_document_size

if TYPE_CHECKING:
    from lxml.etree import _Element
    from pypdfium2 import PdfDocument

# Word keeps an encrypted document, like one in its old format, in a compound file and not in a zip.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SPACES = {
    f"{_WORD}p": "\n",
    f"{_WORD}br": "\n",
    f"{_WORD}cr": "\n",
    f"{_WORD}tab": " ",
    f"{_WORD}noBreakHyphen": "-",
}
# Each of these holds a second copy of text that is found elsewhere.
_WORD_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{_WORD}moveFrom")


def read_pdf(source: Source) -> Document:
    """PDFium is not thread-safe, so this belongs in a worker process."""
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(source.read())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("an encrypted PDF; save a copy without its password") from error
        raise UnreadableError("damaged, or not a PDF") from error
    with closing(pdf):
        # PDFium marks a word that is hyphenated at the end of a line with U+FFFE.
        text = "\n".join(_page_texts(pdf)).replace("\ufffe", "")
        if not text.strip() and _has_images(pdf):
            raise UnreadableError("a scanned PDF, with no text layer; run OCR on it first")
        return _document(source, text)


def read_word(source: Source) -> Document:
    import docx
    from lxml import etree

    content = source.read()
    if content.startswith(_COMPOUND_FILE):
        raise UnreadableError("an encrypted or old-format Word file; save it as .docx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            check_document_size(sum(part.file_size for part in package.infolist()))
        word = docx.Document(io.BytesIO(content))
    except (zipfile.BadZipFile, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise UnreadableError("damaged, or not a Word document") from error
    body = word.element.body
    etree.strip_elements(body, *_WORD_COPIES)
    return _document(source, _word_text(body))


def _page_texts(pdf: "PdfDocument") -> Iterator[str]:
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            yield text.get_text_range()


def _has_images(pdf: "PdfDocument") -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    return any(True for page in pdf for _ in page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))


def _word_text(body: "_Element") -> str:
    """Walk the XML: python-docx's paragraphs omit tables, text boxes, content controls and tracked insertions."""
    return "".join(_WORD_SPACES.get(node.tag) or node.text or "" for node in body.iter(f"{_WORD}t", *_WORD_SPACES))


def _document(source: Source, text: str) -> Document:
    lines = "\n".join(line for raw in text.splitlines() if (line := raw.strip()))
    return Document(source.name, {"text": lines})
