import io
import sys
import time

import pytest
from model_samples import TICKETS, check_in_step, files_in, read_csv, rows, write_csv

import stook
from stook.cli import output, watching
from stook.progress import stage

ESCAPES = "\x1b]0;title\x07\x1b[31m\x9b2J\u202e[bold]"


@pytest.fixture
def more(scratch):
    return write_csv(scratch / "more.csv", [*rows(["garden"], 30, seed=1), {"id": "blank", "topic": "x", "text": ""}])


def test_cluster_says_what_it_read_found_and_wrote(run, scratch):
    result = run("cluster", TICKETS, "-o", "new", "-k", 8, "--no-report")
    assert result.status == 0
    for expected in ("Read 320 records", "Text from: subject, message. Ids from: id.", "Found 8 clusters", "Wrote"):
        assert expected in result.out
    assert all(each.label in result.out for each in stook.load("new").clusters)
    check_in_step(scratch / "new")


def test_notes_go_to_stderr_and_leave_json_whole(run, scratch, more):
    (scratch / "topics.yaml").write_text("Plants: [roses, compost]\nKnitting: [yarn, wool]")
    result = run(
        "cluster", TICKETS, more, "-o", "new", "--topics", "topics.yaml", "--format", "xlsx", "--no-report", "--json"
    )
    assert "Plants" in [each["label"] for each in result.json["clusters"]]
    assert all((scratch / name).is_file() for name in result.json["files"])
    assert "'Knitting' matches no documents" in result.err


def test_cluster_needs_force_to_replace_edits(run, out, more):
    run("edit", out, "rename", 1, "Mine")
    refusal = run("cluster", more, "-o", out, "--no-report")
    assert (refusal.status, "--force" in refusal.err) == (1, True)
    assert run("cluster", more, "-o", out, "--no-report", "--force", "--json").json["input"]["records"] == 31


def test_show(run, out, model):
    first = model.clusters[0]
    assert all(each.label in run("show", out).out for each in model.clusters)
    assert [each["size"] for each in run("show", out, "--json").json["clusters"]] == [25] * 4
    assert first.examples[0] in run("show", out, first.label.upper()).out
    shown = run("show", out, 1, "--json").json
    assert [each["id"] for each in shown.pop("documents")] == list(first.examples)
    assert shown == run("show", out, "--json").json["clusters"][0]
    assert "Placed by: " in run("show", out, "--doc", first.examples[0]).out
    assert run("show", out, "--doc", first.examples[0], "--json").json["cluster"] == 1


def test_show_reads_the_tree_coarse_or_fine(run, out):
    run("edit", out, "split", 1)
    assert "└─" in run("show", out).out
    coarse = run("show", out, "--depth", 1).out
    assert ("└─" in coarse, "(2 clusters)" in coarse, "split 1 into 5, 6" in coarse) == (False, True, True)


def test_assign_prints_or_writes_and_leaves_the_model_alone(run, out, more, scratch):
    before = files_in(out)
    assert run("assign", out, more).out.splitlines()[-1].split() == ["blank", "(empty)"]
    printed = run("assign", out, more, "--json").json["assignments"]
    assert run("assign", out, more, "-o", "to/placed.csv", "--json").json["clusters"][0]["rows"] == 30
    written = read_csv(scratch / "to/placed.csv")
    assert list(written[0]) == list(read_csv(out / "assignments.csv")[0])
    assert [(row["id"], row["label"]) for row in written] == [(each["id"], each["label"]) for each in printed]
    assert files_in(out) == before


def test_assign_replaces_only_its_own_untouched_file(run, out, more, scratch):
    assert [run("assign", out, more, "-o", "placed.csv").status for _ in range(2)] == [0, 0]
    (scratch / "placed.csv").write_text("corrected by hand")
    before = files_in(scratch)
    for target in ("placed.csv", more, out / "assignments.csv", out / "model/new.csv", "placed.txt"):
        assert run("assign", out, more, "-o", target).status == 1
    assert files_in(scratch) == before


def test_update(run, out, more):
    printed = run("update", out, more).out
    assert "Added 31, replaced 0 and skipped 0 unchanged." in printed
    assert ("growing" in printed, "fading" in printed) == (True, True)
    check_in_step(out)
    assert run("update", out, more, "--json").json["unchanged"] == 31


def test_each_edit_keeps_the_tables_in_step(run, out):
    original = (out / "assignments.csv").read_bytes()
    edits = {
        ("rename", 1, "First one"): [1],
        ("merge", 2, "first one", "--label", "Both"): [2],
        ("split", "both", "-k", 3): [5, 6, 7],
    }
    for arguments, changed in edits.items():
        assert [each["id"] for each in run("edit", out, *arguments, "--json").json["clusters"]] == changed
        check_in_step(out)
    assert run("edit", out, "move", "garden-0-0", "login-0-0", 5).out.startswith("Moved 2 documents to 5.")
    assert run("edit", out, "move", "garden-0-0", 6).out.startswith("Moved 'garden-0-0' to 6.")
    assert all(run("edit", out, "undo").out.startswith("Undid: ") for _ in range(5))
    assert (out / "assignments.csv").read_bytes() == original


def test_evaluate(run, out):
    assert run("evaluate", out, "--truth", "topic", "--json").json["nmi"] == pytest.approx(1)
    assert "commonest class" in run("evaluate", out, "--truth", "topic").out
    assert "silhouette" in run("evaluate", out).out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster nowhere -o new", "no file or folder called 'nowhere'"),
        ("cluster more.csv -o more.csv/new", "more.csv is a file"),
        ("cluster more.csv -o new -k 0", "from 1 to 5,000"),
        ("cluster more.csv -o new --text nope", "no column 'nope'"),
        ("cluster more.csv -o new --topics nope.yaml", "No such file"),
        ("cluster more.csv", "--out"),
        ("assign more.csv out", "holds no model"),
        ("update new more.csv", "holds no model"),
        ("show out 9", "no cluster '9'"),
        ("show out --doc nobody", "No document"),
        ("show out 1 --doc garden-0-0", "not both"),
        ("edit out rename 1 two words", "rename CLUSTER 'NEW LABEL'"),
        ("edit out move 1", "move DOCUMENT... CLUSTER"),
        ("edit out split 1 --label x", "split CLUSTER"),
        ("edit out undo", "nothing to undo"),
        ("evaluate out --truth nope", "neither a file nor a column"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(run, out, more, scratch, line, message):
    before = stook.load(out).assignments
    result = run(*line.split())
    assert (bool(result.status), result.out) == (True, "")
    assert message in result.err
    assert not (scratch / "new").exists()
    assert stook.load(out).assignments == before


def test_help_shows_how_to_write_each_edit(run):
    assert "stook edit OUT merge CLUSTER CLUSTER..." in run("edit", "--help").out


def test_users_text_never_drives_the_terminal(run, out, scratch):
    name = f"id{ESCAPES}"
    write_csv(scratch / "odd.csv", [{"id": name, f"column{ESCAPES}": f"parcel {ESCAPES} courier", "topic": ESCAPES}])
    commands = [
        ("edit", out, "rename", 1, ESCAPES),
        ("update", out, "odd.csv"),
        ("edit", out, "move", name, 1),
        ("assign", out, "odd.csv"),
        ("show", out),
        ("show", out, 1),
        ("show", out, "--doc", name),
        ("evaluate", out, "--truth", "topic"),
        ("evaluate", out, "--truth", "nope"),
        ("cluster", "odd.csv", "-o", "new", "--no-report"),
    ]
    printed = "".join("".join(run(*each, *flag)[1:]) for each in commands for flag in ([], ["--json"]))
    assert "[bold]" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_a_terminal_without_unicode_still_gets_output(monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    output.say("└─ 足球")
    assert stream.buffer.getvalue().strip() == b"?? ??"


def test_wide_characters_keep_columns_straight(capsys):
    output.print_table(["label", "size"], [["足球", 1200], ["ball", 5]])
    assert {output.width_of(line) for line in capsys.readouterr().out.splitlines()} == {12}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_step_shows_progress_on_stderr(monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())  # capsys empties its buffer under the other thread.
    screen.isatty = lambda: is_terminal
    monkeypatch.setenv("TERM", "xterm")
    for name in ("_PATIENCE", "_REFRESH", "_LOG_EVERY"):
        monkeypatch.setattr(watching, name, 0.01)
    deadline = time.monotonic() + 120
    with watching.watching(), stage("Counting", 2000) as advance:
        advance(1200)
        while "1,200 of 2,000" not in screen.getvalue() and time.monotonic() < deadline:
            time.sleep(0.02)
    assert "Counting" in screen.getvalue()
    assert "1,200 of 2,000" in screen.getvalue()
