"""Small files of each format, built in memory, and a way to read them."""

import io
import os
import tarfile
import zipfile

from stook.readers import Findings, ReadOptions, read
from stook.readers.source import MemoryFile


class FatalFile(MemoryFile):
    """Ends the process that reads it, as a crash in a native parser does."""

    def read(self):
        os._exit(1)


def read_all(inputs, **options):
    findings = Findings()
    return list(read(inputs, ReadOptions(**options), findings)), findings


def outline(documents):
    """Each document's id, with its problem or else its text."""
    return [(document.id, document.problem or document.fields["text"]) for document in documents]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files, compression="gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return stream.getvalue()


def pdf(drawing, trailer=""):
    """A one-page PDF. PDFium rebuilds the table of offsets that it lacks."""
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(drawing)}>> stream
{drawing}
endstream endobj
trailer <</Root 1 0 R{trailer}>>
%%EOF""".encode()


def text_pdf(*lines):
    return pdf("BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET")


DATE = "2024-05-18T01:58:10Z"


def record(kind, url, block, media_type="application/http"):
    headers = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {DATE}\r\nContent-Type: {media_type}"
    return f"WARC/1.0\r\n{headers}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(url, body, *headers, status="200 OK", media_type="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {media_type}", *headers, "", ""])
    return record("response", url, head.encode() + body)
