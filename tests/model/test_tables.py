"""The tables that a model writes."""

import json

import openpyxl
import pytest
from model_samples import read_csv, rows
from pyarrow import parquet

import stook
from stook.model import tables

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", '=HYPERLINK("x")']
NUMBERS = ["-5", "+3.5", "-1,200.50", "-1e-3", "-12%", "-"]


def sheets(path):
    return [[[cell.value for cell in row] for row in sheet] for sheet in openpyxl.load_workbook(path)]


def read_back(path):
    if path.suffix == ".xlsx":
        [[header, *body]] = sheets(path)
        return [dict(zip(header, row, strict=True)) for row in body]
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    return parquet.read_table(path).to_pylist()


def written(path, **columns):
    table = tables.Table.of({name: (str, own) for name, own in columns.items()})
    tables.write_table(table, tables.format_of(path), path)
    return path


@pytest.mark.parametrize("format", ["xlsx", "jsonl", "parquet"])
def test_every_format_holds_the_same_results_and_lasts_through_edits(model, scratch, format):
    model.update([""])
    model.save("out", format=format)
    with stook.edit("out") as model:
        model.rename(1, "Größe 大小")
    assert sorted(path.name for path in (scratch / "out").iterdir()) == [
        f"assignments.{format}",
        f"clusters.{format}",
        "model",
    ]
    found = [(row["id"], row["cluster"], row["confidence"]) for row in read_back(scratch / f"out/assignments.{format}")]
    assert found == [(each.id, each.cluster, each.confidence) for each in model.assignments]
    first = read_back(scratch / f"out/clusters.{format}")[0]
    assert (first["cluster"], first["label"], first["size"], first["share"]) == (1, "Größe 大小", 25, 0.25)


def test_the_users_columns_make_way_for_stooks(scratch):
    clashing = {"cluster": "a", "Label": "b", "input_cluster": "c", "status": "d", "confidence": "e"}
    given = [{**row, "key": f"k{number}", **clashing} for number, row in enumerate(rows())]
    stook.cluster(given, 4, id="key").save("out", report=False)
    first = read_csv(scratch / "out/assignments.csv")[0]
    assert (first["id"], first["input_id"], first["status"]) == ("k0", given[0]["id"], "ok")
    renamed = ["input_input_cluster", "input_Label", "input_cluster", "input_status", "input_confidence"]
    assert [first[name] for name in renamed] == list(clashing.values())


def test_an_id_column_is_kept_once_other_rows_have_ids_from_elsewhere(model, scratch):
    model.update([{"id": "theirs", "key": "k1", "text": "late parcel"}], id="key")
    model.save("out")
    last = read_csv(scratch / "out/assignments.csv")[-1]
    assert (last["id"], last["input_id"]) == ("k1", "theirs")


def test_csv_disarms_formulas_and_spares_numbers(tmp_path):
    found = read_csv(written(tmp_path / "a.csv", **{"=name": FORMULAS, "numbers": NUMBERS}))
    assert [row["'=name"] for row in found] == [f"'{each}" for each in FORMULAS]
    assert [row["numbers"] for row in found] == NUMBERS


def test_a_label_is_disarmed_in_both_tables(model, scratch):
    model.rename(1, "=1+1")
    model.save("out")
    for name in ("assignments", "clusters"):
        assert {row["label"] for row in read_csv(scratch / f"out/{name}.csv") if row["cluster"] == "1"} == {"'=1+1"}


def test_excel_keeps_text_as_text(tmp_path):
    cells = [*FORMULAS, "{=A1}", "http://example.invalid", "<r><t>a & b</r>", "<r>a</r>"]
    [sheet] = openpyxl.load_workbook(written(tmp_path / "a.xlsx", text=cells))
    assert [(cell.value, cell.data_type, cell.hyperlink) for [cell] in sheet][1:] == [
        (each, "s", None) for each in cells
    ]


def test_excel_gets_numbers_only_where_they_would_look_the_same(tmp_path):
    columns = {"plain": ["-5", "0.25", ""], "code": ["007", "12", "3"], "long": ["1" * 16, "1", "2"], "v": ["1.10"] * 3}
    [[_, *body]] = sheets(written(tmp_path / "a.xlsx", **columns))
    assert body == [[-5, "007", "1" * 16, "1.10"], [0.25, "12", "1", "1.10"], [None, "3", "2", "1.10"]]


def test_excel_loses_nothing_past_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_EXCEL_ROWS", 3)
    first, second = sheets(written(tmp_path / "a.xlsx", text=["x" * 40_000, "b", "c"]))
    assert first == [["text", "text (2)"], ["x" * 32_767, "x" * 7233], ["b", None]]
    assert second == [["text", "text (2)"], ["c", None]]
