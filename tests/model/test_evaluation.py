import pytest
from model_samples import rows

import stook

CLASSES = [row["topic"] for row in rows()]
PAIRS = "".join(f"{row['id']},{row['topic']}\n" for row in reversed(rows()))


@pytest.mark.parametrize("truth", ["TOPIC", CLASSES, {row["id"]: row["topic"] for row in rows()}], ids=type)
def test_truth_from_python(model, truth):
    found = model.evaluate(truth)
    assert (found.scored, found.scores["nmi"]) == (100, pytest.approx(1))
    assert {each.commonest_class for each in found.clusters} == set(CLASSES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"id,label\n{PAIRS}"),
        ("a.csv", f"id,department\n{PAIRS}"),
        ("a.csv", f"ticket,department\n{PAIRS}"),
        ("a.csv", "\n".join(["label", *CLASSES])),
        ("a.mat.rclass", "\n".join(CLASSES)),
        ("a.txt", "\n".join(CLASSES)),
    ],
    ids=lambda text: text[:13],
)
def test_truth_from_a_file(model, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    found = model.evaluate(tmp_path / name)
    assert (found.scored, found.scores["nmi"]) == (100, pytest.approx(1))


def test_rows_without_a_class_are_counted(model):
    found = model.evaluate({row["id"]: row["topic"] for row in rows()[:60]})
    assert (found.scored, found.notes) == (60, ["40 clustered documents have no class, and are not scored."])


def test_without_a_truth_the_clusters_own_shape_is_scored(model):
    assert model.evaluate().scores["silhouette"] > 0.3
    model.merge(1, 2, 3, 4)
    assert "at least two clusters" in model.evaluate().notes[0]


@pytest.mark.parametrize(
    ("truth", "message"),
    [("missing", "The columns are: id, topic, text"), (["a"], "100 rows, not 1"), ({"x": "a"}, "ids must be")],
)
def test_a_truth_that_does_not_fit(model, truth, message):
    with pytest.raises(stook.StookError, match=message):
        model.evaluate(truth)
