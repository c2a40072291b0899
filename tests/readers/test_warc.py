import gzip
import io
import zlib

import pytest
from fastwarc.stream_io import BrotliWriter, ZstdWriter
from file_samples import DATE, outline, read_all, record, response, text_pdf, write, zipped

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


def chunked(body, trailer=b""):
    return b"%x;note\r\n%s\r\n%x\r\n%s\r\n0\r\n%s\r\n" % (4, body[:4], len(body) - 4, body[4:], trailer)


def compressed(writer, body):
    class Kept(io.BytesIO):
        def close(self):
            pass

    with writer(stored := Kept()) as stream:
        stream.write(body)
    return stored.getvalue()


PAGE = b"<p>text"
BODIES = {
    "chunked": (chunked(PAGE), "Transfer-Encoding: Chunked"),
    "with a trailer": (chunked(PAGE, b"Server-Timing: db\r\n"), "Transfer-Encoding: chunked"),
    "gzipped": (gzip.compress(PAGE), "Content-Encoding: gzip"),
    "gzipped in silence": (gzip.compress(PAGE),),
    "gzipped for the transfer": (chunked(gzip.compress(PAGE)), "Transfer-Encoding: gzip, chunked"),
    "deflated": (zlib.compress(PAGE), "Content-Encoding: deflate"),
    "deflated with no wrapper": (zlib.compress(PAGE, wbits=-15), "Content-Encoding: deflate"),
    "brotli": (chunked(compressed(BrotliWriter, PAGE)), "Transfer-Encoding: chunked", "Content-Encoding: br"),
    "zstd": (compressed(ZstdWriter, PAGE), "Content-Encoding: zstd"),
    **{
        f"neither chunked nor {coding}": (PAGE, "Transfer-Encoding: chunked", f"Content-Encoding: {coding}")
        for coding in ("gzip", "deflate", "br", "zstd")
    },
}


def test_a_body_is_read_whether_its_headers_are_true_or_not(tmp_path):
    write(
        tmp_path, {"a.warc": b"".join(response(f"http://a.test/{n}", *body) for n, body in enumerate(BODIES.values()))}
    )
    texts = [text for _, text in outline(read_all(tmp_path)[0])]
    assert dict(zip(BODIES, texts, strict=True)) == dict.fromkeys(BODIES, "text")


def test_a_body_that_cannot_be_expanded_is_reported(tmp_path):
    write(tmp_path, {"a.warc": response("http://a.test/", bytes(range(99)), "Content-Encoding: dcb")})
    assert "compressed with dcb" in read_all(tmp_path)[0][0].problem


def test_only_the_captures_in_a_wacz_are_documents(tmp_path):
    files = {
        "archive/a.warc.gz": gzip.compress(response("http://a.test/", PAGE)),
        "pages/pages.jsonl": '{"title": "A"}',
    }
    documents, findings = read_all(write(tmp_path, {"a.wacz": zipped(files)}))
    assert (outline(documents), findings.skipped) == ([("http://a.test/", "text")], {"index of a crawl": 1})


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


def test_every_page_before_damaged_gzip_data_is_read(tmp_path):
    pages = [gzip.compress(response(f"http://a.test/{page}", PAGE)) for page in range(50)]
    documents, _ = read_all(write(tmp_path, {"a.warc.gz": b"".join(pages) + b"\x1f\x8b\x08\0 damage" + pages[0]}))
    assert [each.problem is None for each in documents] == [True] * 50 + [False]
