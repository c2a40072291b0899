import gzip
import io
import pickle
import random
import tracemalloc
import zipfile

import pytest
from file_samples import outline, read_all, tarred, write, zipped

from stook.errors import StookError
from stook.readers import archives, source
from stook.readers.folders import distinct_inputs, walk
from stook.readers.planning import plan

FILES = {
    "a/page.html": "<p>a page",
    "b.csv.gz": gzip.compress(b"id,text\n7,the kettle will not boil\n"),
    "c.txt": "a note",
    "__MACOSX/._c.txt": "x",
}
EXPECTED = [("a/page.html", "a page"), ("7", "the kettle will not boil"), ("c.txt", "a note")]


@pytest.mark.parametrize("held_bytes", [0, 1000])
@pytest.mark.parametrize("name", ["x.zip", "x.tar", "x.tar.gz", "x.tar.bz2", "x.tar.xz"])
def test_an_archive_reads_like_a_folder(tmp_path, monkeypatch, name, held_bytes):
    monkeypatch.setattr(archives, "_HELD_BYTES", held_bytes)
    write(tmp_path, {name: zipped(FILES) if name == "x.zip" else tarred(FILES, name[len("x.tar.") :])})
    documents, findings = read_all(tmp_path / name)
    assert outline(documents) == EXPECTED
    assert findings.skipped == {"hidden file": 1}


def test_members_are_named_through_their_archives(tmp_path):
    write(tmp_path, {"x.tgz": tarred({"./in/y.zip": zipped({"b.html": "<p>two", "../a.txt": "one"})})})
    assert outline(read_all(tmp_path)[0]) == [("x.tgz/in/y.zip/a.txt", "one"), ("x.tgz/in/y.zip/b.html", "two")]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_references_resolve_inside_a_nested_archive_in_another_process(tmp_path, pack):
    write(tmp_path, {"x.zip": zipped({"y": pack({"api/a.txt": "a", "types.xsd": "types"}), "outer.xsd": "outer"})})
    _, job, _ = plan(walk(distinct_inputs([tmp_path])))
    member = pickle.loads(pickle.dumps(job.file))
    found = member.neighbour("../types.xsd")
    assert (found.name, found.read()) == ("x.zip/y/types.xsd", b"types")
    assert member.neighbour("../../outer.xsd") is None


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_member_costs_one_row(tmp_path, method):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.txt", "the first few words of the archive")
        archive.writestr("b.txt", "second")
    content = bytearray(stream.getvalue())
    content[content.index(b"a.txt") + 18] ^= 0xFF
    (bad, good), _ = read_all(write(tmp_path, {"x.zip": content}) / "x.zip")
    assert (bad.id, bool(bad.problem), good.fields) == ("a.txt", True, {"text": "second"})


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_tar_that_is_cut_keeps_its_whole_members(tmp_path, compression):
    content = tarred({"a.txt": "whole", "b.txt": random.Random(0).randbytes(200_000).hex()}, compression)
    (whole, cut), _ = read_all(write(tmp_path, {"x.tar": content[: len(content) // 2]}) / "x.tar")
    assert (whole.fields, cut.id) == ({"text": "whole"}, "x.tar")
    assert "cut short" in cut.problem


@pytest.mark.parametrize("rest", [b"b.txt", b"x" * 2048], ids=["cut", "damaged"])
def test_a_bad_header_in_a_tar_is_not_taken_for_its_end(tmp_path, rest):
    write(tmp_path, {"x.tar": tarred({"a.txt": "whole"}, "")[:1024] + rest})
    assert outline(read_all(tmp_path / "x.tar")[0]) == [("a.txt", "whole"), ("x.tar", "not a whole tar archive")]


def test_names_as_macos_and_windows_zip_them(tmp_path):
    content = zipped({"cafXX.txt": "1", "nYe.txt": "2", "in\\": "", "in\\a.txt": "3"})
    write(tmp_path, {"x.zip": content.replace(b"cafXX", "café".encode()).replace(b"nYe", "née".encode("cp437"))})
    assert outline(read_all(tmp_path / "x.zip")[0]) == [("café.txt", "1"), ("in/a.txt", "3"), ("née.txt", "2")]


def test_stooks_output_in_a_zip_is_skipped(tmp_path):
    write(tmp_path, {"x.zip": zipped({"a.txt": "kept", "out/model/model.json": "{}", "out/report.html": "<p>x"})})
    assert outline(read_all(tmp_path / "x.zip")[0]) == [("a.txt", "kept")]


def test_nesting_is_limited(tmp_path):
    content = zipped({"a.txt": "deep"})
    for _ in range(archives.MAX_NESTING):
        content = zipped({"z.zip": content})
    (document,), _ = read_all(write(tmp_path, {"x.zip": content}))
    assert document.problem == "archives are nested more than 5 deep"


def test_expansion_is_limited_across_nested_archives(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "FREE_EXPANSION_BYTES", 0)
    inner = zipped({"a.txt": "a" * 1_000_000})
    write(tmp_path, {"x.zip": zipped({"1.zip": inner, "2.zip": inner})})
    with pytest.raises(StookError, match=r"x\.zip: expands to over 200 times its size"):
        read_all(tmp_path / "x.zip")


def test_a_gzip_that_expands_too_far_is_refused_before_it_is_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "FREE_EXPANSION_BYTES", 32 << 20)
    write(tmp_path, {"a.json.gz": gzip.compress(b'["') + gzip.compress(b"a" * (1 << 20)) * 40})
    tracemalloc.start()
    try:
        with pytest.raises(StookError, match="expands to over 200 times"):
            read_all(tmp_path / "a.json.gz")
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def test_a_gzip_that_was_measured_is_read_whole(monkeypatch):
    monkeypatch.setattr(source, "FREE_EXPANSION_BYTES", 4 << 20)
    content = b"".join(bytes([letter]) * 100_000 for letter in range(65, 91))
    stored = gzip.compress(content)
    assert source.MemoryFile("a.gz", len(stored), stored).read() == content


def test_an_escaped_backslash_cannot_name_another_machine():
    assert source.local_path("%5C%5Chost%5Cshare%5Ca.xsd") is None
