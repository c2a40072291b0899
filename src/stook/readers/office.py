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
# Tags are given without their namespace, which is not the same in strict and in transitional files.
_WORD_SPACES = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Each of these holds a second copy of text that is found elsewhere.
_WORD_COPIES = ("{*}Fallback", "{*}moveFrom")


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
    from lxml import etree

    content = source.read()
    if content.startswith(_COMPOUND_FILE):
        raise UnreadableError("an encrypted or old-format Word file; save it as .docx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            targets = {
                relation.get("Type", "").rpartition("/")[2]: relation.get("Target", "")
                for relation in _part(package, "_rels/.rels")
            }
            root = _part(package, targets["officeDocument"].lstrip("/"))
            if etree.QName(root).localname != "document":
                raise KeyError
    except (zipfile.BadZipFile, KeyError, etree.XMLSyntaxError) as error:
        raise UnreadableError("damaged, or not a Word document") from error
    return _document(source, _word_text(root))


def _page_texts(pdf: "PdfDocument") -> Iterator[str]:
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            yield text.get_text_range()


def _has_images(pdf: "PdfDocument") -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    return any(True for page in pdf for _ in page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))


def _part(package: zipfile.ZipFile, name: str) -> "_Element":
    from lxml import etree

    check_document_size(package.getinfo(name).file_size)
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))


def _word_text(root: "_Element") -> str:
    """All the text in the XML, so that tables, text boxes, content controls and tracked insertions are in it."""
    from lxml import etree

    word = root.tag.removesuffix("document")
    etree.strip_elements(root, *_WORD_COPIES)
    for box in list(root.iter(f"{word}txbxContent")):  # The paragraph around it goes on afterwards.
        etree.SubElement(box, f"{word}br")
    spaces = {word + tag: space for tag, space in _WORD_SPACES.items()}
    return "".join(spaces.get(node.tag) or node.text or "" for node in root.iter(f"{word}t", *spaces))


def _document(source: Source, text: str) -> Document:
    lines = "\n".join(line for raw in text.splitlines() if (line := raw.strip()))
    return Document(source.name, {"text": lines})
