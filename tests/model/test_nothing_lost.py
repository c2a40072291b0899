"""Promise 4: a write is complete or absent, and only Stook's own files are ever replaced."""

import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from model_samples import check_in_step, files_in, rows

import stook
from stook.model import state
from stook.model.manifest import read_manifest
from stook.model.store import Store


def labels(folder):
    return [each.label for each in stook.load(folder).clusters]


@pytest.mark.parametrize("name", ["assignments.csv", "clusters.csv", "model", "model/model.json"])
def test_a_file_of_the_users_is_not_replaced_even_by_force(model, scratch, name):
    (scratch / name).parent.mkdir(exist_ok=True)
    (scratch / name).write_text('{"mine": true}')
    before = files_in(scratch)
    with pytest.raises(stook.StookError, match=Path(name).name):
        model.save(scratch, force=True)
    assert files_in(scratch) == before


def test_a_table_that_the_user_changed_is_theirs(out):
    with (out / "assignments.csv").open("a") as file:
        file.write("my own line\n")
    before = files_in(out)
    with pytest.raises(stook.StookError, match="changed after"), stook.edit(out) as model:
        model.rename(1, "New")
    assert files_in(out) == before

    (out / "assignments.csv").rename(out / "mine.csv")
    with stook.edit(out) as model:
        model.rename(1, "New")
    check_in_step(out)


def test_a_link_is_not_replaced(out, scratch):
    (out / "clusters.csv").rename(scratch / "kept.csv")
    (out / "clusters.csv").symlink_to(scratch / "kept.csv")
    with pytest.raises(stook.StookError, match=r"clusters\.csv"):
        stook.load(out).save(out)


def test_only_stooks_files_are_tidied_away(out):
    theirs = ["notes.txt", "report.html", "model/weights.npy", f"model/{'a' * 32}.npy"]
    for name in theirs:
        (out / name).write_text("mine")
    stook.cluster(rows(["space", "music"]), 2).save(out, format="jsonl", report=False)
    ours = ["assignments.jsonl", "clusters.jsonl", "model/model.json"]
    parts = [f"model/{name}" for name in read_manifest(out / "model").parts]
    assert set(files_in(out)) == {out / name for name in theirs + ours + parts}


def test_a_report_that_was_dropped_stays_dropped(out, monkeypatch):
    monkeypatch.setattr(stook.Model, "report", lambda *_: "<html>")
    stook.Model.write_report(out)
    with stook.edit(out) as model:
        model.rename(1, "With")
    assert (out / "report.html").exists()
    stook.load(out).save(out, report=False)
    with stook.edit(out) as model:
        model.rename(1, "Without")
    assert not (out / "report.html").exists()


def test_replacing_edits_needs_force(model, out):
    with stook.edit(out) as edited:
        edited.rename(1, "Mine")
    with pytest.raises(stook.StookError, match="--force"):
        model.save(out)
    assert "Mine" in labels(out)
    model.save(out, force=True)
    assert "Mine" not in labels(out)


def test_edits_too_old_to_undo_still_need_force(model, out, monkeypatch):
    monkeypatch.setattr(state, "MOST_UNDOS", 1)
    with stook.edit(out) as edited:
        edited.rename(1, "First")
        edited.rename(2, "Second")
        edited.undo()
        with pytest.raises(stook.StookError, match="can be undone"):
            edited.undo()
    with pytest.raises(stook.StookError, match="--force"):
        model.save(out)


def test_a_stale_copy_does_not_overwrite_anothers_edit(out):
    first, second = stook.load(out), stook.load(out)
    first.rename(1, "First")
    second.rename(2, "Second")
    first.save(out)
    with pytest.raises(stook.StookError, match="would be lost"):
        second.save(out)
    assert "First" in labels(out)


def test_a_block_may_save_as_it_goes(out):
    with stook.edit(out) as model:
        model.rename(1, "One")
        model.save(out)
        model.rename(2, "Two")
    assert labels(out)[:2] == ["One", "Two"]


def test_writers_take_turns_and_readers_never_fail(out):
    finished = threading.Event()

    def write(seed):
        with stook.edit(out) as model:
            model.update(rows(count=2, seed=seed))

    def read():
        counts = []
        while not finished.wait(0.05):
            counts.append(len(stook.load(out).assignments))
        return counts

    with ThreadPoolExecutor(5) as pool:
        reader = pool.submit(read)
        try:
            list(pool.map(write, range(1, 5)))
        finally:
            finished.set()
    assert set(reader.result()) <= {100, 108, 116, 124, 132}
    assert len(stook.load(out).assignments) == 132
    check_in_step(out)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("step", ["stook.model.parts._content", "stook.model.tables.csv_lines", "os.fsync"])
def test_a_save_that_fails_leaves_the_folder_as_it_was(out, monkeypatch, step, fault):
    def fail(*_):
        raise fault

    before, model = files_in(out), stook.load(out)
    model.update(rows(count=2, seed=1))
    monkeypatch.setattr(step, fail)
    with pytest.raises(stook.StookError if isinstance(fault, OSError) else KeyboardInterrupt):
        model.save(out)
    assert files_in(out) == before


def test_tables_left_behind_catch_up_at_the_next_write(out, monkeypatch):
    def replace(source, target, replace=Path.replace):
        if target.name == "clusters.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        with pytest.raises(stook.StookError, match=r"was saved, but .*clusters\.csv"), stook.edit(out) as model:
            model.update(rows(count=2, seed=1))
    with stook.edit(out) as model:
        assert model.update(rows(count=2, seed=1)).unchanged == 8
    check_in_step(out)


@pytest.mark.skipif(os.name != "posix" or not os.geteuid(), reason="permissions do not bind root")
def test_a_read_only_model_can_be_used_but_not_changed(out, request):
    for path in [out, *out.rglob("*")]:
        request.addfinalizer(partial(path.chmod, 0o755))
        path.chmod(0o555)
    assert stook.load(out).assign(["my parcel is at the depot"])[0].status == "ok"
    with pytest.raises(stook.StookError, match="Cannot write"), stook.edit(out):
        pass


def test_a_read_only_target_is_refused_before_any_work(scratch, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(stook.StookError, match="read-only"):
        Store(scratch / "new" / "out").check([], force=False)


def test_a_part_left_by_a_power_cut_is_not_trusted(model, out, scratch):
    model.update(rows(count=1, seed=1))
    model.save(scratch / "updated")
    for name in {*read_manifest(scratch / "updated/model").parts} - {*read_manifest(out / "model").parts}:
        (out / "model" / name).touch()
    with stook.edit(out) as edited:
        edited.update(rows(count=1, seed=1))
    assert stook.load(out).assignments == model.assignments
