"""Real processes that are killed, interrupted, starved of disk or run side by side.

STOOK_KILLS=100 kills each command that many times.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time

import pytest
from model_samples import check_in_step, files_in, rows, write_csv

import stook
from stook.model.manifest import read_manifest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")

KILLS = int(os.environ.get("STOOK_KILLS", "2"))
COMMANDS = {
    "cluster": ["cluster", "more.csv", "-o", "out", "--no-report"],
    "update": ["update", "out", "more.csv"],
    "edit": ["edit", "out", "split", "1"],
}
# The disk fills only when the table is about to be written, or Numba's cache could run into it first.
FULL_DISK = """
import resource
from stook.model import exporting

def export(*arguments, unlimited=exporting.export):
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    unlimited(*arguments)

exporting.export = export
"""


@pytest.fixture(autouse=True)
def more(scratch):
    write_csv(scratch / "more.csv", rows(["space", "garden"], seed=1))


def start(*arguments, prelude="", stdout=subprocess.PIPE):
    program = f"{prelude}\nfrom stook.cli import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", program, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True
    )


def outcome(process):
    _, errors = process.communicate(timeout=300)
    assert "Traceback" not in errors
    # Whether there is progress to show depends on the machine's load, and on what other tests have compiled.
    return process.returncode, re.sub(r"(?m)^(Compiling for .*|[\w ]+\.\.\.[\d,of ]*)\n", "", errors)


def wait_until_it_writes(process, out):
    """Nearly all of a run is start-up, where a kill proves little."""
    before = set((out / "model").iterdir())
    while process.poll() is None and set((out / "model").iterdir()) == before:
        time.sleep(0.0002)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_leaves_the_old_model_or_the_new(command, out, pristine, record_property):
    old = stook.load(out).assignments
    began, process = time.monotonic(), start(*COMMANDS[command])
    wait_until_it_writes(process, out)
    writing = time.monotonic()
    while (
        process.poll() is None and (out / "assignments.csv").read_bytes() == (pristine / "assignments.csv").read_bytes()
    ):
        time.sleep(0.001)
    before_writing, while_writing = writing - began, time.monotonic() - writing
    assert outcome(process)[0] == 0
    new, chance = stook.load(out).assignments, random.Random(command)

    for attempt in range(KILLS):
        shutil.rmtree(out)
        shutil.copytree(pristine, out)
        process = start(*COMMANDS[command])
        if attempt % 4 == 3:
            time.sleep(chance.uniform(0, before_writing))
        else:
            wait_until_it_writes(process, out)
            time.sleep(chance.uniform(0, 1.2 * while_writing))
        process.kill()
        outcome(process)
        found = stook.load(out).assignments
        assert found in (old, new)
        record_property("survivor", "old" if found == old else "new")

        with stook.edit(out) as model:
            model.rename(2, "Life goes on")
        check_in_step(out)
        assert {path.name for path in (out / "model").iterdir()} - {".lock", "model.json"} == set(
            read_manifest(out / "model").parts
        )


def test_ctrl_c_is_quiet_and_changes_nothing(out):
    before = files_in(out)
    interrupt = "once = [signal.SIGINT]; os.fsync = lambda _: once and signal.raise_signal(once.pop())"
    prelude = f"import os, signal; {interrupt}; signal.signal(signal.SIGINT, signal.default_int_handler)"
    assert outcome(start(*COMMANDS["update"], prelude=prelude))[0] == 130
    assert files_in(out) == before


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_a_full_disk_is_one_line_and_leaves_no_file(out, scratch, format):
    before = files_in(scratch)
    status, errors = outcome(start("assign", "out", "more.csv", "-o", f"placed.{format}", prelude=FULL_DISK))
    assert (status, errors.startswith("Error: Cannot write"), errors.count("\n")) == (1, True, 1)
    assert files_in(scratch) == before


def test_a_closed_pipe_is_no_error(out):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("show", "out", stdout=writing)
    os.close(writing)
    assert outcome(process) == (0, "")


def test_two_writers_at_once_lose_nothing(out):
    processes = [start(*COMMANDS["update"]), start("edit", "out", "rename", "1", "Mine")]
    assert [outcome(each)[0] for each in processes] == [0, 0]
    model = stook.load(out)
    assert (len(model.assignments), model.clusters[0].label) == (150, "Mine")
    check_in_step(out)
