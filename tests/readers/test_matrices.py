import io

import numpy as np
import pytest
from file_samples import read_all, write
from readers.table_files import File
from scipy.io import mmread, mmwrite
from scipy.sparse import coo_array

from stook.errors import UnreadableError
from stook.readers.matrices import read_classes, read_matrix
from stook.readers.matrix_market import read_matrix_market

SPARSE = "3 3 3\n1 2 3 0.5\n\n2 1\n"
BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mat", SPARSE),
        ("a.mat", "3 3\r\n2 0 0.5\r\n0 0 0\r\n0 1 0\r\n\r\n"),
        ("a.mtx", BANNER + "% a comment\n3 3 3\n3 2 1\n1 3 0.5\n1 1 2\n"),
    ],
)
def test_every_layout_gives_the_same_rows(name, content):
    documents = list(read_matrix(File(name, content)))
    assert [document.fields["terms"] for document in documents] == ["term 1\t2\nterm 3\t0.5", "", "term 2\t1"]
    assert {(document.id, document.kind) for document in documents} == {(None, "matrix")}


def test_neighbours_name_rows_and_columns():
    beside = {"a.mat.clabel": "oil\nwheat\ngold\n", "a.rlabel": "x\ny\nz\n"}
    first, _, last = read_matrix(File("in/a.mat", SPARSE, beside))
    assert (first.id, first.fields, last.id) == ("x", {"terms": "oil\t2\ngold\t0.5"}, "z")


def test_labels_are_found_under_a_name_that_is_no_url(tmp_path):
    write(tmp_path, {"run#1.mat": SPARSE, "run#1.mat.rlabel": "x\ny\nz\n"})
    assert [document.id for document in read_all(tmp_path)[0]] == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (File("a.mat", "MATLAB 5.0 MAT-file"), "not a CLUTO matrix"),
        (File("a.mat", "1 3 1\n4 1\n"), "line 2 should hold pairs"),
        (File("a.mat", "1 3 1\n1 1 2\n"), "line 2 should hold pairs"),
        (File("a.mat", "1 2\n1 nan\n"), "line 2 should hold 2 numbers"),
        (File("a.mat", "2 3 1\n1 1\n"), "ends after 1 of its 2 rows"),
        (File("a.mat", "1 3 1\n1 1\n2 1\n"), "line 3 is past"),
        (File("a.mat", SPARSE, {"a.mat.clabel": "oil\n"}), "1 labels, but the matrix needs 3"),
        (File("a.mtx", BANNER + "2 2 2\n1 1 1\n"), "Matrix Market"),
        (File("a.mtx", BANNER + "2 2 1\n1 1 1,5\n"), "'1,5'"),
        (File("a.mtx", BANNER + "2 2 1\n3 1 1\n"), "not in one of its 2 rows"),
        (File("a.mtx", BANNER + "2 2 90000000000\n1 1 1\n"), "declares 90,000,000,000 entries, but it has 1"),
        (File("a.mtx", BANNER + "2000000000 2 1\n1 1 1\n"), "over 1,000,000 are empty"),
        (File("a.mat", "9" * 5000 + " 2\n"), "not a CLUTO matrix"),
        (File("a.mtx", "hello\n"), "Matrix Market"),
    ],
)
def test_damage_is_named(file, reason):
    with pytest.raises(UnreadableError, match=reason):
        list(read_matrix(file))


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize(("layout", "field"), [(np.array, "real"), (coo_array, "integer"), (coo_array, "pattern")])
def test_matrix_market_is_read_as_scipy_reads_it(layout, field, symmetry):
    square = np.arange(16).reshape(4, 4) ** 2 % 7
    matrix = {"general": square[:3], "symmetric": square + square.T, "skew-symmetric": square - square.T}[symmetry]
    mmwrite(stream := io.BytesIO(), layout(matrix), field=field, symmetry=symmetry)
    expected = coo_array(mmread(io.BytesIO(stream.getvalue()))).toarray()
    assert read_matrix_market(File("a.mtx", stream.getvalue())).toarray().tolist() == expected.tolist()


def test_classes(tmp_path):
    (tmp_path / "a.rclass").write_bytes(b"grain\r\ncrude oil \r\n\r\n")
    assert read_classes(tmp_path / "a.rclass") == ["grain", "crude oil"]


def test_a_public_matrix(corpus):
    path = corpus("cluto") / "re0.mat"
    documents = list(read_matrix(File(path.name, path.read_bytes())))
    assert len(documents) == len(read_classes(path.with_suffix(".mat.rclass"))) == 1504
    assert sum(document.fields["terms"].count("\t") for document in documents) == 77808
