import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from file_samples import outline, pdf, read_all, text_pdf, write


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
