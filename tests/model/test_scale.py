"""The paths of a large collection, taken by a small one under lowered limits."""

import errno
import tempfile

import pytest
from model_samples import SUBJECTS, check_sound, files_in, forgetful, rows, texts
from sklearn.metrics import adjusted_rand_score

import stook
from stook.document import Document
from stook.model import lots, manifest, results, tables

MANY = rows(SUBJECTS, 700)


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr("stook.model.lots._MOST_ROWS", 1000)
    monkeypatch.setattr("stook.model.sampling._SMALLEST_SAMPLE", 500)
    monkeypatch.setattr("stook.model.sampling._SAMPLED_A_CLUSTER", 50)
    return lambda: monkeypatch.setattr("stook.model.intake._MOST_BYTES_IN_MEMORY", 0)


@pytest.mark.parametrize("method", ["auto", "kmeans", "pddp", "lda"])
def test_spilling_changes_nothing_and_leaves_nothing(little_memory, method, scratch, monkeypatch):
    in_memory = stook.cluster(MANY, 6, method)
    little_memory()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    spilled = stook.cluster(MANY, 6, method)
    assert not spilled.state.catalogue.batches[-1].keys.flags.owndata
    assert manifest.encode(spilled.state)[1] == manifest.encode(in_memory.state)[1]
    assert not list(scratch.iterdir())


def test_what_a_sample_teaches_places_every_document(little_memory):
    model = stook.cluster(MANY, 6)
    assert model.state.features.vocabularies["text"].documents == 500
    check_sound(model)
    assert adjusted_rand_score([each["topic"] for each in MANY], [each.cluster for each in model.assignments]) > 0.99
    assert forgetful(model).assign(MANY) == model.assignments


def test_no_room_to_spill_is_a_clear_error_that_leaves_the_model_whole(little_memory, out, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    before = files_in(out)
    little_memory()
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(stook.StookError, match=r"No space left.*TMPDIR"), stook.edit(out) as model:
        model.update(MANY)
    assert files_in(out) == before


def test_documents_that_were_read_can_be_clustered():
    assert stook.cluster(stook.read(rows()), 4).assignments == stook.cluster(rows(), 4).assignments


def test_a_subject_of_one_document_in_a_thousand_gets_its_cluster():
    *large, small = SUBJECTS
    model = stook.cluster([text for subject in large for text in texts(subject, 8000)] + texts(small, 40), 6)
    assert [each.cluster == 6 for each in model.assignments] == [False] * 40_000 + [True] * 40


def test_long_cells_beside_the_text_make_lots_smaller(monkeypatch):
    monkeypatch.setattr(lots, "_MOST_CHARACTERS", 1 << 20)
    documents = [Document(None, {"text": "short"}, {"text": "short", "page": "x" * 2000})] * 2048
    assert list(map(len, lots.in_lots(documents))) == [1024, 1024]


def test_a_ragged_table_is_written_a_few_rows_at_a_time(scratch, monkeypatch):
    model = stook.cluster([{"text": row["text"], f"tag {at}": "x"} for at, row in enumerate(rows())], 4)
    table = results.assignments_of(model.state).table()
    tables.write_table(table, "csv", scratch / "whole.csv")
    monkeypatch.setattr(results, "_MOST_CELLS_A_CHUNK", 1000)
    tables.write_table(table, "csv", scratch / "chunked.csv")
    assert max(len(chunk[0]) for chunk in table.chunks()) <= 10
    assert (scratch / "chunked.csv").read_bytes() == (scratch / "whole.csv").read_bytes()
