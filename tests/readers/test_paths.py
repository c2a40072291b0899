import gzip
import json
import os
import subprocess
import sys

import pytest
from file_samples import outline, read_all, write, zipped

from stook.document import Document, Operation
from stook.errors import StookError
from stook.readers import source
from stook.readers.folders import distinct_inputs, walk

TABLE = "id,text\n7,the kettle will not boil\n8,my parcel never came\n"
ROWS = [("7", "the kettle will not boil"), ("8", "my parcel never came")]


def test_a_folder_is_read_in_sorted_order(tmp_path):
    write(tmp_path, {"d.txt": "last", "a/z": "first\nfile", "b.csv": TABLE, "c.txt.gz": gzip.compress(b"packed")})
    documents, _ = read_all(tmp_path)
    assert outline(documents) == [("a/z", "first\nfile"), *ROWS, ("c.txt.gz", "packed"), ("d.txt", "last")]


def test_what_is_not_a_document_is_counted(tmp_path):
    write(tmp_path, {"private.txt": "outside"})
    folder = write(
        tmp_path / "in",
        {
            "note.txt": "kept",
            ".git/config": "x",
            "~$report.docx": "x",
            "photo.JPG": "x",
            "program": b"\x7fELF\0\0",
            "pom.xml": "<project/>",
            "out/model/model.json": "{}",
            "out/assignments.csv": TABLE,
        },
    )
    (folder / "again").symlink_to(folder)
    (folder / "alias.txt").symlink_to("note.txt")
    (folder / "itself").symlink_to("itself")
    (folder / "leak.txt").symlink_to(tmp_path / "private.txt")
    os.mkfifo(folder / "pipe")
    documents, findings = read_all(folder)
    assert outline(documents) == [("note.txt", "kept")]
    assert findings.skipped == {
        "hidden file": 1,
        "Office lock file": 1,
        "image": 1,
        "binary file": 1,
        "data file that describes no service": 1,
        "Stook output folder": 1,
        "link to another part of the input": 2,
        "broken link": 1,
        "link that leads outside the input": 1,
        "special file": 1,
    }


def test_an_input_that_holds_stooks_output_keeps_its_own_files(tmp_path):
    output = {"model/model.json": "{}", "assignments.csv": TABLE, "clusters.csv": TABLE, "report.html": "<p>x"}
    files = {"clusters.txt": "mine", "more/report.html": "<p>also mine", **output}
    write(tmp_path, {"x.zip": zipped(files)})
    for path in (write(tmp_path / "in", files), tmp_path / "x.zip"):
        documents, findings = read_all(path)
        assert outline(documents) == [("clusters.txt", "mine"), ("more/report.html", "also mine")]
        assert findings.skipped == {"file of Stook's output": 4}


def test_json_that_a_service_refers_to_is_not_a_table(tmp_path):
    responses = {"200": {"$ref": "a/ok.json"}, "404": {"$ref": "z/missing.json#/reply"}}
    files = {
        "a/error.json": json.dumps({"description": "what went wrong", "type": "string"}),
        "a/ok.json": json.dumps({"description": "all is well"}),
        "b.json": json.dumps([{"id": id, "text": text} for id, text in ROWS]),
        "openapi.json": json.dumps({"openapi": "3.0.0", "paths": {"/pets": {"get": {"responses": responses}}}}),
        "z/missing.json": json.dumps({"reply": {"description": "no such pet", "schema": {"$ref": "../a/error.json"}}}),
    }
    write(tmp_path, {"x.zip": zipped(files)})
    for path in (write(tmp_path / "in", files), tmp_path / "x.zip"):
        documents, findings = read_all(path)
        assert [document.id for document in documents] == ["7", "8", "openapi.json"]
        assert findings.skipped == {"part of a service": 3}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"components": {"x": "LONG"}, "openapi": "3.0.0", "paths": {}}'),
        ("a.json", '{"tags": [{"description": "LONG"}], "swagger": "2.0", "paths": {}}'),
        ("a.json", '[{"description": "LONG", "inputSchema": {}, "name": "find"}]'),
        ("a.yaml", "components:\n  x: LONG\nopenapi: 3.0.0\npaths: {}"),
        ("api-docs", "components:\n  x: LONG\nopenapi: 3.0.0\npaths: {}"),
    ],
)
def test_a_service_is_recognised_however_late_its_telling_key(tmp_path, name, content):
    (document,), _ = read_all(write(tmp_path, {name: content.replace("LONG", "word " * 1000)}))
    assert document.kind == "service"


def test_lone_surrogates_are_replaced(tmp_path):
    def document(odd):
        return Document(odd, {odd: odd}, {odd: odd}, operations=(Operation(odd, inputs=(odd,)),), vector=b"1")

    assert read_all([document("a\ud83d")])[0] == [document("a\ufffd")]
    write(tmp_path, {"a.json": json.dumps({"openapi": "3.0.0", "info": {"title": "Pets \ud83d"}})})
    assert read_all(tmp_path)[0][0].fields["name"] == "Pets \ufffd"


def test_a_link_to_a_hidden_file_in_the_input_is_followed(tmp_path):
    write(tmp_path, {".store/3f9a": "annexed"})
    (tmp_path / "note.txt").symlink_to(".store/3f9a")
    assert outline(read_all(tmp_path)[0]) == [("note.txt", "annexed")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_stay_distinct(tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe8.txt"): "one", os.fsdecode(b"caf\xe9.txt"): "two"})
    assert outline(read_all(tmp_path)[0]) == [("caf\\xe8.txt", "one"), ("caf\\xe9.txt", "two")]


def test_several_inputs_have_distinct_ids_and_are_read_once(tmp_path):
    write(tmp_path, {"2023/notes/a.txt": "old", "2024/notes/a.txt": "new"})
    old, new = tmp_path / "2023/notes", tmp_path / "2024/notes"
    documents, _ = read_all([new, old, new / "a.txt", old])
    assert outline(documents) == [("2024/notes/a.txt", "new"), ("2023/notes/a.txt", "old")]


def test_a_text_file_is_a_list_of_texts_only_when_alone(tmp_path):
    write(tmp_path, {"a.txt": "one\ntwo", "b.md": "three\nfour"})
    assert outline(read_all(tmp_path / "a.txt")[0]) == [(None, "one"), (None, "two")]
    assert outline(read_all(tmp_path / "b.md")[0]) == [("b.md", "three\nfour")]
    assert outline(read_all(sorted(tmp_path.iterdir()))[0]) == [("a.txt", "one\ntwo"), ("b.md", "three\nfour")]


def test_strings_are_paths_only_if_they_look_it(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"docs/a.txt": "alpha", "tests/b.txt": "beta"}))

    def texts(inputs):
        return [document.fields["text"] for document in read_all(inputs)[0]]

    assert texts(["docs/", "tests/b.txt"]) == ["alpha", "beta"]
    for words in (["docs", "tests"], [".", "/", ".."], ["docs/a.txt", "it will not open", "long " * 2000]):
        assert [text.strip() for text in texts(words)] == [word.strip() for word in words]
    with pytest.raises(StookError, match=r"no file or folder called 'tests/c\.txt'"):
        texts(["docs/a.txt", "tests/c.txt"])


@pytest.mark.parametrize("inputs", ["", "absent.csv", 12, {"text": "x"}])
def test_an_input_that_is_none_is_an_error(inputs):
    with pytest.raises(StookError):
        read_all(inputs)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", "words", "damaged, or not a PDF"),
        ("a.zip", "words", "not a whole zip archive"),
        ("a.csv.gz", gzip.compress(TABLE.encode(), mtime=0)[:12], "the file is cut short"),
        ("a.xsd", "<html><body>404<br></body></html>", "an HTML page, not a service description"),
        ("a.wsdl", "<!DOCTYPE html><title>404</title>", "an HTML page, not a service description"),
    ],
)
def test_a_bad_file_is_a_row_among_others_and_an_error_alone(tmp_path, name, content, reason):
    write(tmp_path, {name: content, "b.txt": "fine"})
    (bad, good), _ = read_all(tmp_path)
    assert (bad.id, good.fields) == (name, {"text": "fine"})
    assert bad.problem.startswith(reason)
    with pytest.raises(StookError, match=f"Cannot read {name}: {reason}"):
        read_all(tmp_path / name)


def test_an_image_alone_is_an_error(tmp_path):
    with pytest.raises(StookError, match="holds no documents: image"):
        read_all(write(tmp_path, {"a.png": "x"}) / "a.png")


def test_a_document_past_the_limit_is_refused_however_well_it_packs(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_DOCUMENT_BYTES", 1 << 20)
    write(tmp_path, {"a.txt.gz": gzip.compress(b"a" * (2 << 20))})
    assert read_all(tmp_path)[0][0].problem == "larger than 1 MB, the limit for one document"


@pytest.mark.parametrize("name", ["a.csv.gz", "a.json.gz", "a.jsonl.gz", "a.mat.gz", "a.txt.gz", "a.xlsx"])
def test_a_table_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(source, "FREE_EXPANSION_BYTES", 0)
    content = b"a" * (2 << 20)
    write(tmp_path, {name: gzip.compress(content) if name.endswith(".gz") else zipped({"xl/workbook.xml": content})})
    with pytest.raises(StookError, match="expands to over 200 times its size"):
        read_all(tmp_path / name)


def test_references_stay_inside_the_input(tmp_path):
    write(tmp_path, {"in/api/a.wsdl": "", "in/my types.xsd": "types", "private.xsd": "private"})
    (tmp_path / "in/link.xsd").symlink_to(tmp_path / "private.xsd")
    file = next(walk(distinct_inputs([tmp_path / "in"])))
    found = file.neighbour("../my%20types.xsd#Book")
    assert (found.name, found.read()) == ("my types.xsd", b"types")
    for reference in ("../../private.xsd", "../link.xsd", str(tmp_path / "private.xsd"), "http://x.invalid/a.wsdl", ""):
        assert file.neighbour(reference) is None


def test_one_table_imports_no_other_parser(tmp_path):
    write(tmp_path, {"a.csv": TABLE})
    script = "import sys, stook.readers as r; list(r.read('a.csv', r.ReadOptions(), r.Findings())); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    heavy = {"lxml", "resiliparse", "warcio", "pypdfium2", "docx", "yaml_rs", "pyoxigraph", "stook.readers.workers"}
    assert not heavy & set(loaded.stdout.split())
