import datetime
import io
import json
import subprocess
import sys
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from file_samples import read_all
from readers.table_files import cells, read, texts

from stook.errors import UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.tables import read_frame, read_items

COLUMNS = {"id": [12, 13, 14], "text": ["My parcel is late", None, "Card was charged twice"], "stars": [1.5, None, 4.0]}
FRAME = pd.DataFrame(COLUMNS)
RECORDS = FRAME.to_dict("records")
CLEAN = [
    {"id": "12", "text": "My parcel is late", "stars": "1.5"},
    {"id": "13", "text": "", "stars": ""},
    {"id": "14", "text": "Card was charged twice", "stars": "4"},
]
SHAPES = {
    **{shape: FRAME.to_json(orient=shape) for shape in ("records", "columns", "split")},
    "table": FRAME.to_json(orient="table", index=False),
    "lines": FRAME.to_json(orient="records", lines=True),
    "by id": FRAME.set_index("id").to_json(orient="index"),
    "split by id": FRAME.set_index("id").to_json(orient="split"),
    "grid": json.dumps({"range": "A1:C4", "values": [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]}),
    "pages": f"{json.dumps(RECORDS[:1])}\n{json.dumps(RECORDS[1:])}",
    "parts": json.dumps({"train": RECORDS[:2], "test": RECORDS[2:], "links": [{"rel": "next"}]}),
    "joined files": "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS),
    "lists": json.dumps(COLUMNS),
    "wrapped": json.dumps({"title": "Export", "errors": [], "result": {"count": 3, "items": RECORDS}}, indent=1),
    "jq": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "utf-16": json.dumps(RECORDS, indent=1).encode("utf-16"),
    "bom": "\n\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_json_shape_is_the_same_table(shape):
    assert cells(read("a.json", SHAPES[shape])) == CLEAN


@pytest.mark.parametrize("shape", ["lines", "records", "jq", "utf-16"])
def test_json_saved_as_json_lines(shape):
    assert cells(read("a.jsonl", SHAPES[shape])) == CLEAN


@pytest.mark.parametrize("content", ['["late", null, "lost"]', '{"texts": ["late", null, "lost"]}'])
def test_an_array_of_strings(content):
    assert cells(read("a.json", content)) == [{"text": "late"}, {"text": ""}, {"text": "lost"}]


def test_an_object_with_text_is_one_document():
    content = json.dumps({"title": "Late", "body": "It never came", "tags": ["a", "b"], "user": {"name": "Ann"}})
    (document,) = read("a.json", content)
    assert document.fields == {"title": "Late", "body": "It never came"}
    assert document.columns == document.fields | {"tags": "a; b", "user.name": "Ann"}


def test_a_broken_line_costs_one_row():
    documents = read("a.jsonl", b'{"text": "cut\n\n{"text": "fine"}\n{"text": "caf\xe9"}\n')
    assert texts(documents) == ["", "fine", ""]
    assert documents[0].problem.startswith("line 1 is not valid JSON")
    assert documents[2].problem.startswith("line 4 is not UTF-8")


@pytest.mark.parametrize(("name", "frame"), [("a.jsonl", "%s"), ("a.json", "[%s]")])
def test_lone_surrogates_are_replaced(name, frame):
    documents = read(name, frame % r'{"text": "cut \ud83d", "\udc00": [1, "\ud83d"]}')
    assert cells(documents) == [{"text": "cut \ufffd", "\ufffd": '[1, "\ufffd"]'}]


def test_a_key_that_first_appears_late():
    content = "".join(f'{{"text": "note number {row}"}}\n' for row in range(26_000)) + '{"text": "x", "late": "y"}'
    assert read("a.jsonl", content)[-1].columns == {"text": "x", "late": "y"}
    assert read("a.jsonl", content, text=("late",))[-1].fields == {"late": "y"}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.json", '[\n{"text": "cut', "line 2"),
        ("a.json", '{"debug": true}', "no table"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xlsx", "not a workbook", "spreadsheet"),
        ("a.parquet", "not Parquet", "Parquet"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    ],
    ids=["cut", "settings", "deep", "xlsx", "parquet", "binary"],
)
def test_unreadable_files(name, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(name, content)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_excel_cells_read_as_they_are_shown():
    rows = [
        [None, "Tickets"],
        [],
        [None, "id", "opened", "share", "text"],
        [None, 12, datetime.date(2024, 3, 1), None, "My parcel is late"],
        [None, "007", datetime.datetime(2024, 3, 2, 9, 30), 0.1 + 0.2, None],
    ]
    assert cells(read("a.xlsx", workbook(tickets=rows))) == [
        {"id": "12", "opened": "2024-03-01", "share": "", "text": "My parcel is late"},
        {"id": "007", "opened": "2024-03-02 09:30:00", "share": "0.3", "text": ""},
    ]


def test_sheets_with_the_text_column_are_joined_and_the_others_noted():
    content = workbook(
        codes=[["code", "meaning"], ["A1", "sent by post"]],
        march=[["id", "text"], [1, "My parcel is late"]],
        april=[["text", "id"], ["Card was charged twice", 2]],
        hidden=[["id", "text"], [3, "An old draft"]],
    )
    findings = Findings()
    assert cells(read("a.xlsx", content, findings)) == [
        {"id": "1", "text": "My parcel is late", "sheet": "march"},
        {"id": "2", "text": "Card was charged twice", "sheet": "april"},
    ]
    assert any("'codes'" in note for note in findings.notes)
    assert texts(read("a.xlsx", content, text=("meaning",))) == ["sent by post"]


def test_a_huge_number_that_is_formatted_as_a_time():
    book = openpyxl.Workbook()
    book.active.cell(1, 1, 4915112345678).number_format = "[h]:mm"
    book.save(file := io.BytesIO())
    with pytest.raises(UnreadableError, match="saving it as CSV"):
        read("a.xlsx", file.getvalue())


@pytest.mark.parametrize(
    "frame",
    [FRAME, FRAME.set_axis([9, 2, 5]), FRAME.drop(columns="id").set_axis(pd.RangeIndex(12, 15, name="id"))],
    ids=["plain", "unnamed index", "named range"],
)
def test_parquet(frame):
    assert cells(read("a.parquet", frame.to_parquet())) == CLEAN


def test_nanoseconds_in_parquet_need_no_pandas(tmp_path):
    pd.DataFrame({"text": ["late"], "at": pd.to_datetime([1001], unit="ns")}).to_parquet(tmp_path / "a.parquet")
    (tmp_path / "pandas.py").write_text("raise ImportError")
    script = "from stook.readers import *; print(next(read('a.parquet', ReadOptions(), Findings())).columns['at'])"
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert shown == "1970-01-01 00:00:00.000001001\n"


@pytest.mark.parametrize("frame", [FRAME, FRAME.convert_dtypes(), FRAME.set_index("id"), pl.DataFrame(COLUMNS)])
def test_data_frames(frame):
    documents = list(read_frame(frame, ReadOptions(), Findings()))
    assert cells(documents) == CLEAN
    assert [document.id for document in documents] == ["12", "13", "14"]


@pytest.mark.parametrize("series", [pd.Series, pl.Series])
def test_series(series):
    documents = read_frame(series(["late", None]), ReadOptions(), Findings())
    assert [document.fields for document in documents] == [{"text": "late"}, {"text": ""}]


def test_items():
    documents = list(read_items(iter([np.str_("42"), None, np.nan, pd.NA]), ReadOptions(), Findings()))
    assert [document.fields for document in documents] == cells(documents) == [{"text": "42"}] + [{"text": ""}] * 3
    assert cells(read_items(RECORDS, ReadOptions(), Findings())) == CLEAN


def test_decimals_have_no_exponent():
    assert cells(read_all([{"text": "late", "due": Decimal("0E-8")}])[0]) == [{"text": "late", "due": "0.00000000"}]


@pytest.mark.parametrize("kind", [pd.array, pd.Categorical, pd.Index, np.array])
def test_arrays_of_texts(kind):
    assert texts(read_all(kind(["late", "lost"]))[0]) == ["late", "lost"]


def test_rows_taken_from_a_data_frame():
    assert cells(read_all(FRAME.itertuples(index=False))[0]) == CLEAN
    assert texts(read_all(FRAME.to_numpy())[0]) == [row["text"] for row in CLEAN]
