"""Fixtures that the model's tests and the command line's share."""

import json
import shutil
import sys
from typing import NamedTuple

import pytest
from model_samples import rows

import stook
from stook.cli import main


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    path = tmp_path_factory.mktemp("pristine") / "out"
    stook.cluster(rows(), 4).save(path, report=False)
    yield path
    shutil.rmtree(path)


@pytest.fixture
def model(pristine):
    """25 rows on each of four subjects, in four clusters."""
    return stook.load(pristine)


@pytest.fixture
def out(pristine, scratch):
    """A folder that holds that model."""
    return shutil.copytree(pristine, scratch / "out")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder that does not outlive the test, because each saved model holds a table of word vectors."""
    monkeypatch.setattr("stook.model.exporting.user_cache_path", lambda name: tmp_path / "cache")
    (path := tmp_path / "scratch").mkdir()
    monkeypatch.chdir(path)
    yield path
    shutil.rmtree(path, ignore_errors=True)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch, scratch):
    monkeypatch.setattr("stook.cli.gc", type("Collector", (), {"set_threshold": bool, "freeze": bool}))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setenv("COLUMNS", "120")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["stook", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code, *capsys.readouterr())

    return command
