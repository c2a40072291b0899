"""Fixtures that the model's tests and the command line's share."""

import shutil

import pytest
from model_samples import rows

import stook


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
