"""Whatever a file holds, reading it gives documents, an unreadable row or a StookError."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from readers.table_files import File, read

from stook.errors import StookError
from stook.readers.context import Findings, ReadOptions
from stook.readers.matrices import read_matrix
from stook.readers.services import assemble
from stook.readers.services.wsml import read_wsml
from stook.readers.tables.header import grid_rows

fuzz = settings(
    max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

NUMBERS = ["0", "1", "2", "3", "-1", "1.5", "1e999", "nan", "9" * 11, "9" * 30, "²", "٣", "x", "%", "\0", "\n", "\n"]
CELLS = ["", " ", "id", "text", "Title:", "# note", "007", "column 2", "text 2", "it will not boil", "水壶", "?", "\0"]
PUNCTUATION = [",", ", ", ";", "\t", "|", '"', '""', '\\"', "\n", "\r\n", "\r", "sep=", "\ufeff", "\uffff"]
WSML = """webService ontology goal capability precondition postcondition effect interface in out shared nfp endnfp
    concept relation subConceptOf subRelationOf memberOf hasValue importsOntology withGrounding transitionRules
    dc#title dc#description Book ?x _"http://a.invalid/b#c(d)" _"http://[" "words" "" _" " { } , /* */ // \\"""


def soup(pieces, separator=""):
    """Random text is refused at its first word, so the parsers get their own words in a random order."""
    return st.lists(st.sampled_from(pieces), max_size=30).map(separator.join)


@fuzz
@given(soup(WSML.split(), " "))
def test_wsml(content):
    with suppress(StookError):
        file = read_wsml(File("a.wsml", f"webService {content}"))
        ids = [document.id for document in assemble([file], ReadOptions(), Findings())]
        assert len(set(ids)) == len(file.services)


@pytest.mark.parametrize("unclosed", ["/* x ", "memberOf { x ", '\\" x '])
def test_wsml_that_opens_much_and_closes_nothing(unclosed):
    (service,) = read_wsml(File("a.wsml", 'webService Shop capability precondition "' + unclosed * 20_000)).services
    assert service.name == "Shop"


def test_a_header_that_repeats_one_name():
    (row,) = grid_rows(iter([["note"] * 20_000, ["1"] * 20_000]), "a.csv", ReadOptions(), Findings())
    assert list(row)[-1] == "note 20000"


@fuzz
@given(st.lists(st.sampled_from(NUMBERS[:4]) | st.sampled_from(NUMBERS), min_size=2, max_size=3), soup(NUMBERS, " "))
def test_cluto(sizes, body):
    with suppress(StookError):
        content = f"{' '.join(sizes)}\n{body}"
        documents = list(read_matrix(File("a.mat", content)))
        assert len(documents) == int(content.split()[0])


@pytest.mark.parametrize("layout", ["coordinate", "array"])
@fuzz
@given(
    st.sampled_from(["real", "integer", "pattern", "complex"]),
    st.sampled_from(["general", "symmetric", "skew-symmetric"]),
    st.lists(st.sampled_from([*NUMBERS[:4], "9" * 11]), min_size=3, max_size=3),
    soup(NUMBERS, " ") | soup(["1", "2", "1 1", "2 1", "1 2 3", "2 1 0.5"], "\n"),
)
def test_matrix_market(layout, field, symmetry, sizes, body):
    header = f"%%MatrixMarket matrix {layout} {field} {symmetry}\n{' '.join(sizes[: 2 if layout == 'array' else 3])}"
    with suppress(StookError):
        assert len(list(read_matrix(File("a.mtx", f"{header}\n{body}")))) == int(sizes[0])


@fuzz
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=8))
def test_the_header_finder(grid):
    findings = Findings()
    rows = list(grid_rows(iter(grid), "a.csv", ReadOptions(), findings))
    assert len(rows) + findings.skipped.total() <= len(grid)
    if any("no header" in note for note in findings.notes):
        kept = [cell for row in rows for cell in row.values() if cell.strip()]
        assert kept == [cell for cells in grid for cell in cells if cell.strip()]


@fuzz
@given(st.sampled_from(["", "id,text\n", "text\n", "sep="]), soup(CELLS + PUNCTUATION), st.binary(max_size=3))
def test_delimited_text(start, body, noise):
    with suppress(StookError):
        for document in read("a.csv", (start + body).encode() + noise):
            assert all(text in ("", document.columns.get(name)) for name, text in document.fields.items())
