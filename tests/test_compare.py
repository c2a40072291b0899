import csv
import json
import statistics
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread
from safetensors.numpy import save_file

import stook
from stook import StookError
from stook.cli import app
from stook.compare import compare
from stook.compare.running import METHODS
from stook.features.word_vectors import bundled_vectors

TICKETS = Path(__file__).parents[1] / "examples" / "tickets.csv"
QUICK = ["--method", "kmeans", "--repeats", 1]


@pytest.fixture(autouse=True)
def own_receipts(monkeypatch, tmp_path):
    monkeypatch.setattr("stook.model.exporting.user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def run(capsys, tmp_path):
    def output(*arguments):
        app(["compare", str(TICKETS), "-o", str(tmp_path / "out"), *map(str, arguments)], result_action="return_value")
        return capsys.readouterr()

    return output


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_run_is_what_cluster_and_evaluate_give():
    found = compare(TICKETS, ks=[6], truth="topic", repeats=1, seed=5)
    assert [each.method for each in found.runs] == list(METHODS)
    for each in found.runs:
        scores = stook.cluster(TICKETS, 6, each.method, seed=5).evaluate("topic").scores
        assert each.measures == {"clusters": 6, **scores, "seconds": each.measures["seconds"]}


def test_repeats_give_a_mean_and_a_spread():
    found = compare(TICKETS, ["lda"], [4, 8], truth="topic", repeats=3)
    assert [(each.k, each.seed) for each in found.runs] == [(k, seed) for k in (4, 8) for seed in range(3)]
    scores, result = [each.measures["nmi"] for each in found.runs[3:]], found.results[1]
    assert result.mean["nmi"] == pytest.approx(statistics.mean(scores))
    assert result.sd["nmi"] == pytest.approx(statistics.stdev(scores))
    assert result.sd["nmi"] > 0


def test_the_input_and_the_truth_are_read_once():
    rows = [each.columns for each in stook.read(TICKETS)]
    found = compare(iter(rows), ["kmeans", "pddp"], [8], truth=(row["topic"] for row in rows), repeats=1)
    assert [each.mean["nmi"] > 0.5 for each in found.results] == [True, True]


def test_an_option_goes_to_the_methods_that_take_it():
    found = compare(TICKETS, ["auto", "pddp"], [8], repeats=1, refine=True)
    refined = stook.cluster(TICKETS, 8, "pddp", refine=True).evaluate()
    assert found.runs[1].measures["silhouette"] == refined.scores["silhouette"]
    assert found.notes == ["--refine does not apply to: auto."]
    with pytest.raises(StookError, match="--refine is not an option"):
        compare(TICKETS, ["auto", "kmeans"], refine=True)


def test_an_encoder_goes_to_the_default_method(run, tmp_path):
    vectors = bundled_vectors()
    (tmp_path / "tokenizer.json").write_bytes(vectors.pieces.definition.tobytes())
    save_file({"embeddings": vectors.table[:, :32].copy()}, tmp_path / "model.safetensors")
    printed = run(*QUICK, "--method", "auto", "-k", 8, "--encoder", tmp_path, "--json")
    encoded, plain = (stook.cluster(TICKETS, 8, encoder=each).evaluate().scores for each in (tmp_path, None))
    assert json.loads(printed.out)["runs"][1]["measures"]["silhouette"] == encoded["silhouette"] != plain["silhouette"]
    assert "--encoder does not apply to: kmeans." in printed.err
    with pytest.raises(StookError, match="only with --method auto"):
        run(*QUICK, "--encoder", tmp_path)


def test_a_method_that_cannot_run_costs_only_its_own_rows():
    texts = ["the of and", "it is the", "of it and is", "and the is"]
    found = compare(texts, ["auto", "kmeans"], [2], repeats=1)
    assert [each.method for each in found.results] == ["auto"]
    assert any(note.startswith("kmeans could not run") for note in found.notes)
    with pytest.raises(StookError, match="needs terms"):
        compare(texts, ["kmeans"], [2], repeats=1)


def test_the_command_prints_and_writes_everything(run, tmp_path):
    printed = run("--truth", "topic", "--method", "kmeans", "--method", "pddp", "-k", "4:8:4,1", "--repeats", 2).out
    assert "±" in printed
    means = rows_of(tmp_path / "out" / "comparison.csv")
    assert [(row["method"], row["k"]) for row in means] == [(each, k) for each in ("kmeans", "pddp") for k in "148"]
    assert [bool(row["silhouette"]) for row in means[:2]] == [False, True]
    assert len(rows_of(tmp_path / "out" / "runs.csv")) == 12
    assert all(imread(tmp_path / "out" / name).std() > 0 for name in ("scores.png", "time.png"))


def test_without_truth_or_k_the_data_decides(run):
    found = json.loads(run(*QUICK, "--json").out)
    [result] = found["results"]
    assert (result["k"], result["sd"]) == (None, {})
    assert list(result["mean"]) == ["clusters", "silhouette", "npmi_coherence", "seconds"]
    assert [Path(each).exists() for each in found["files"]] == [True] * 4


def test_without_matplotlib_there_are_still_tables(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    printed = run(*QUICK, "-k", 4)
    assert "silhouette" in printed.out
    assert "[plots]" in printed.err
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["comparison.csv", "runs.csv"]


def test_only_stooks_own_files_are_replaced(run, tmp_path):
    run(*QUICK, "-k", 1)
    run(*QUICK, "-k", 5)
    (tmp_path / "out" / "time.png").write_text("mine")
    with pytest.raises(StookError, match=r"time\.png exists"):
        run(*QUICK, "-k", 6)
    assert (tmp_path / "out" / "time.png").read_text() == "mine"
    assert rows_of(tmp_path / "out" / "comparison.csv")[0]["k"] == "5"


@pytest.mark.parametrize("k", ["0", "ten", "9:3", "2:8:0", "2:99999999", "4,", "2.5"])
def test_a_bad_k_is_explained(run, k):
    with pytest.raises(StookError, match="5:50:5"):
        run("-k", k)


def test_a_bad_truth_is_explained(run):
    with pytest.raises(StookError, match="neither a file nor a column"):
        run(*QUICK, "--truth", "nothing")
