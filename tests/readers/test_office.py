import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from file_samples import outline, pdf, read_all, text_pdf, write, zipped


def test_pdfs(tmp_path):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    files = {
        "blank.pdf": pdf(""),
        "locked.pdf": pdf("", lock),
        "paper": text_pdf("The barley har-", "vest came late.", "It rained."),
        "scan.pdf": pdf("600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"),
    }
    assert outline(read_all(write(tmp_path, files))[0]) == [
        ("blank.pdf", ""),
        ("locked.pdf", "an encrypted PDF; save a copy without its password"),
        ("paper", "The barley harvest came late.\nIt rained."),
        ("scan.pdf", "a scanned PDF, with no text layer; run OCR on it first"),
    ]


def test_word_with_tables_and_tracked_changes(tmp_path):
    word = docx.Document()
    word.add_heading("Harvest")
    table = word.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Yields"
    table.cell(1, 0).text, table.cell(1, 1).text = "barley", "7 tonnes"
    changed = word.add_paragraph("It\twas ")._p
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>early</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>late</w:t></w:r></w:ins>"))
    word.save(content := io.BytesIO())
    write(tmp_path, {"a.docx": content.getvalue(), "b.docx": b"\xd0\xcf\x11\xe0", "c.docx": content.getvalue()[:99]})
    assert outline(read_all(tmp_path)[0]) == [
        ("a.docx", "Harvest\nYields\nbarley\n7 tonnes\nIt was late"),
        ("b.docx", "an encrypted or old-format Word file; save it as .docx without a password"),
        ("c.docx", "damaged, or not a Word document"),
    ]


def test_strict_word_with_a_text_box_and_another_name_for_its_body(tmp_path):
    word = docx.Document()
    paragraph = word.add_paragraph("before")._p
    box = "<w:pict><w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent></w:pict>"
    paragraph.append(parse_xml(f"<w:r {nsdecls('w')}>{box}<w:t>left</w:t><w:ptab/><w:t>right</w:t></w:r>"))
    word.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as package:
        body, relations = package.read("word/document.xml"), package.read("_rels/.rels")
    parts = {
        "_rels/.rels": relations.replace(b"word/document.xml", b"/word/document2.xml"),
        "word/document2.xml": body.replace(
            b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
        ),
    }
    assert outline(read_all(write(tmp_path, {"a.docx": zipped(parts)}))[0]) == [("a.docx", "before\nbox\nleft right")]
