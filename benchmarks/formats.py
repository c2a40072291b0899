"""Some texts, saved in each format that Stook reads. A writer takes a path and pairs of a title and a body."""

import csv
import gzip
import io
import json
import zipfile
from html import escape

import docx
import pyarrow
import yaml
from pyarrow import parquet
from warcio import StatusAndHeaders, WARCWriter
from xlsxwriter import Workbook

_OWL_S = "http://www.daml.org/services/owl-s/1.1"
_WORD = docx.oxml.ns.nsdecls("w")


def as_records(texts, first_id=0):
    return [{"id": at, "title": title, "text": body} for at, (title, body) in enumerate(texts, first_id)]


def as_lines(texts, first_id=0):
    return "".join(json.dumps(record) + "\n" for record in as_records(texts, first_id)).encode()


def write_csv(path, texts):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("title", "text"), *texts])


def write_excel(path, texts):
    with Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("title", "text"), *texts]):
            sheet.write_row(at, 0, row)


def write_crawl(path, texts):
    with path.open("wb") as file:
        writer, headers = WARCWriter(file), StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        for at, text in enumerate(texts):
            body = io.BytesIO(page(*text).encode())
            writer.write_record(
                writer.create_warc_record(f"http://a.test/{at}", "response", body, http_headers=headers)
            )


def write_zip(path, texts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for at, text in enumerate(texts):
            archive.writestr(f"{at}.html", page(*text))


def write_links(path, texts):
    path.write_text(
        "<html><nav></nav>" + "".join(f"<a href='/'>{escape(title)}</a><br>" for title, _ in texts), "utf-8"
    )


def write_word(path, texts):
    document = docx.Document()
    for title, _ in texts:
        document.element.body.append(docx.oxml.parse_xml(f"<w:p {_WORD}><w:r><w:t>{escape(title)}</w:t></w:r></w:p>"))
    document.save(path)


def page(title, body):
    return f"<html><title>{escape(title)}</title><nav><a href='/'>Home</a></nav><p>{escape(body)}</p></html>"


def pdf(title, _):
    """The least that PDFium opens: it rebuilds the table of offsets."""
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 999 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font"
        "/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<<>>stream\n"
        f"BT/F 9 Tf 9 9 Td<{title.encode().hex()}>Tj ET\nendstream endobj trailer<</Root 1 0 R>>"
    )


def api(*texts):
    paths = {
        f"/things{at}": {"get": {"summary": title, "description": body, "parameters": [{"name": "id", "in": "query"}]}}
        for at, (title, body) in enumerate(texts)
    }
    return {"openapi": "3.0.0", "info": {"title": texts[0][0]}, "paths": paths}


def wsdl(title, body):
    return (
        f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" name="{escape(title)}">'
        f'<documentation>{escape(body)}</documentation><message name="In"><part name="book" type="string"/></message>'
        '<portType name="Port"><operation name="find"><input message="In"/></operation></portType></definitions>'
    )


def owl_s(title, body):
    return (
        f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:p="{_OWL_S}/Profile.owl#">'
        f'<p:Profile r:ID="profile"><p:serviceName>{escape(title)}</p:serviceName>'
        f"<p:textDescription>{escape(body)}</p:textDescription></p:Profile></r:RDF>"
    )


def folder_of(suffix, content):
    def write(path, texts):
        path.mkdir()
        for at, text in enumerate(texts):
            (path / f"{at}{suffix}").write_text(content(*text), "utf-8")

    return write


def tools(texts):
    return [{"name": f"tool{at}", "description": body, "inputSchema": {}} for at, (_, body) in enumerate(texts)]


WRITERS = {
    "rows.csv": write_csv,
    "rows.jsonl": lambda path, texts: path.write_bytes(as_lines(texts)),
    "rows.jsonl.gz": lambda path, texts: path.write_bytes(gzip.compress(as_lines(texts), 1)),
    "rows.json": lambda path, texts: path.write_text(json.dumps(as_records(texts))),
    "rows.xlsx": write_excel,
    "rows.parquet": lambda path, texts: parquet.write_table(pyarrow.Table.from_pylist(as_records(texts)), path),
    "texts": folder_of(".txt", "{}\n{}".format),
    "markdown": folder_of(".md", "# {}\n\n{}".format),
    "pages": folder_of(".html", page),
    "pages.zip": write_zip,
    "pages.warc.gz": write_crawl,
    "links.html": write_links,
    "pdfs": folder_of(".pdf", pdf),
    "paragraphs.docx": write_word,
    "apis": folder_of(".json", lambda *text: json.dumps(api(text))),
    "operations.yaml": lambda path, texts: path.write_text(yaml.dump(api(*texts), Dumper=yaml.CSafeDumper)),
    "tools.json": lambda path, texts: path.write_text(json.dumps({"tools": tools(texts)})),
    "wsdl": folder_of(".wsdl", wsdl),
    "owl-s": folder_of(".owls", owl_s),
}
