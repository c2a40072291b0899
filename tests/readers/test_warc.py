import gzip

import pytest
from file_samples import outline, read_all, text_pdf, write

DATE = "2024-05-18T01:58:10Z"


def record(kind, url, block, media_type="application/http"):
    headers = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {DATE}\r\nContent-Type: {media_type}"
    return f"WARC/1.0\r\n{headers}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(url, body, *headers, status="200 OK", media_type="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {media_type}", *headers, "", ""])
    return record("response", url, head.encode() + body)


PACKINGS = {
    "plain": b"".join,
    "gzipped by record": lambda records: b"".join(map(gzip.compress, records)),
    "gzipped whole": lambda records: gzip.compress(b"".join(records)),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_documents_are_read_and_other_records_counted(tmp_path, packing):
    records = [
        record("request", "http://a.test/", b"GET / HTTP/1.1\r\n\r\n"),
        response("<http://a.test/>", b"<p>front page"),
        record("revisit", "http://a.test/", b""),
        response("http://a.test/old", b"<p>Moved", status="301 Moved"),
        response("http://a.test/logo", b"GIF89a", media_type="image/gif"),
        response("http://a.test/paper", text_pdf("a paper"), media_type="application/octet-stream"),
        record("conversion", "http://a.test/wet", b"extracted text", "text/plain"),
    ]
    documents, findings = read_all(write(tmp_path, {"crawl": PACKINGS[packing](records)}) / "crawl")
    assert outline(documents) == [
        ("http://a.test/", "front page"),
        ("http://a.test/paper", "a paper"),
        ("http://a.test/wet", "extracted text"),
    ]
    assert [document.columns for document in documents] == [{"date": DATE}] * 3
    assert findings.skipped == {
        "WARC request record": 1,
        "WARC revisit record": 1,
        "captured redirect or error page": 1,
        "captured file that is not a document": 1,
    }


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"4\r\n<p>t\r\n3\r\next\r\n0\r\n\r\n", ["Transfer-Encoding: chunked"]),
        (gzip.compress(b"<p>text"), ["Content-Encoding: gzip"]),
        (gzip.compress(b"<p>text"), []),
        (b"<p>text", ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
    ],
    ids=["chunked", "gzipped", "gzipped in silence", "neither, whatever it says"],
)
def test_a_body_is_read_whether_its_headers_are_true_or_not(tmp_path, body, headers):
    write(tmp_path, {"a.warc": response("http://a.test/", body, *headers)})
    assert outline(read_all(tmp_path)[0]) == [("http://a.test/", "text")]


@pytest.mark.parametrize("packing", ["plain", "gzipped by record"])
def test_a_cut_anywhere_in_the_last_record_is_reported_with_its_offset(tmp_path, packing):
    first = record("conversion", "http://a.test/1", b"whole", "text/plain")
    last = response("http://a.test/2", b"the last page of the crawl", media_type="text/plain")
    start, content = len(PACKINGS[packing]([first])), PACKINGS[packing]([first, last])
    for end in range(start + 2, len(content) - 16):
        documents, _ = read_all(write(tmp_path, {"a.warc": content[:end]}) / "a.warc")
        assert outline(documents) == [
            ("http://a.test/1", "whole"),
            ("a.warc", f"cut short or damaged in the record at byte {len(first)}"),
        ]


def test_real_crawls(corpus):
    documents, _ = read_all(corpus("warc") / "files")
    assert len(documents) == 25
    assert all(document.id.startswith("http") and document.fields["text"] for document in documents)
