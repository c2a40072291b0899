"""Promise 3: every record has a row, and nothing is passed over in silence."""

import pytest
from model_samples import check_sound, read_csv, rows, texts, write_csv

import stook

BLANKS = ["", "   ", None, float("nan"), "NaN", "?!", "-- ***"]


@pytest.fixture
def messy(scratch):
    (folder := scratch / "in").mkdir()
    for number, text in enumerate(texts("garden", 4) + texts("space", 4)):
        (folder / f"{number}.txt").write_text(text)
    (folder / "blank.txt").write_text("\n")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    (folder / ".hidden").write_text("secret")
    return folder


def test_blank_texts_keep_their_rows():
    model = stook.cluster([*BLANKS, *texts("garden", 9), *texts("space", 9)], 2)
    check_sound(model)
    assert [each.id for each in model.assignments] == [str(number + 1) for number in range(len(BLANKS) + 18)]
    assert [each.status for each in model.assignments] == ["empty"] * len(BLANKS) + ["ok"] * 18
    assert "nan" not in {word.lower() for each in model.clusters for word in each.keywords}


def test_blank_texts_alone_can_be_assigned_and_added(model):
    assert [each.status for each in model.assign(BLANKS)] == ["empty"] * len(BLANKS)
    assert model.update(BLANKS).input.empty == len(BLANKS)
    assert model.explain("row 101").status == "empty"
    check_sound(model)


@pytest.mark.parametrize("nothing", [[], BLANKS])
def test_nothing_to_cluster_is_an_error(nothing):
    with pytest.raises(stook.StookError, match=r"no documents|No document has any"):
        stook.cluster(nothing)


def test_a_bad_file_costs_one_row(messy, scratch):
    model = stook.cluster(messy, 2)
    model.save("out", report=False)
    written = {row["id"]: row for row in read_csv(scratch / "out/assignments.csv")}
    assert list(written) == [*(f"{number}.txt" for number in range(8)), "blank.txt", "broken.pdf"]
    assert (written["blank.txt"]["status"], written["blank.txt"]["reason"]) == ("empty", "")
    assert (written["broken.pdf"]["status"], written["broken.pdf"]["cluster"]) == ("unreadable", "")
    assert written["broken.pdf"]["reason"]
    tally = model.summary.input
    assert (tally.records, tally.clustered, tally.empty, tally.unreadable) == (10, 8, 1, 1)
    assert sum(tally.skipped.values()) == 2
    assert tally.problems[0].startswith("broken.pdf: ")


def test_stooks_own_output_is_not_input(messy):
    first = stook.cluster(messy, 2)
    first.save(messy / "out", report=False)
    again = stook.cluster(messy, 2)
    assert again.assignments == first.assignments
    assert again.summary.input.skipped["Stook output folder"] == 1


def test_rows_keep_their_order_and_their_cells(scratch):
    given = [{**row, "code": f"{number:03}", "note": 'a "b",\nc'} for number, row in enumerate(reversed(rows()))]
    stook.cluster(write_csv(scratch / "in.csv", given), 4).save("out", report=False)
    written = read_csv(scratch / "out/assignments.csv")
    assert list(written[0]) == ["id", "cluster", "label", "confidence", "status", "topic", "text", "code", "note"]
    assert [{name: row[name] for name in given[0]} for row in written] == given
