import json

import numpy as np
import pytest
from model_samples import TICKETS, check_sound, clusters_by_id, forgetful, rows
from safetensors.numpy import save_file
from sklearn.metrics import adjusted_rand_score

import stook
from stook.compute.runner import Runner
from stook.features.encoder_files import load_encoder
from stook.features.word_vectors import bundled_vectors

MINILM = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def minilm():
    try:
        return load_encoder(MINILM)
    except stook.StookError:
        pytest.skip(f"needs {MINILM} from the Hugging Face hub")


@pytest.fixture
def static_folder(scratch):
    vectors = bundled_vectors()
    (folder := scratch / "static").mkdir()
    (folder / "tokenizer.json").write_bytes(vectors.pieces.definition.tobytes())
    (folder / "config.json").write_text(json.dumps({"model_type": "model2vec"}))
    save_file({"embeddings": np.ascontiguousarray(vectors.table[:, :32])}, folder / "model.safetensors")
    return folder


def test_a_text_gets_the_same_vector_alone_as_in_a_batch(minilm):
    texts = [each["text"] for each in rows(count=8)]
    alone = np.concatenate([minilm.encode(Runner(1), [text]) for text in texts])
    np.testing.assert_array_equal(minilm.encode(Runner(2), texts), alone)


def test_a_long_text_is_read_past_its_first_window(minilm):
    opening = "The committee met on Tuesday to go over the agenda. " * 14
    texts = [opening + "Astronomers saw a comet. " * 400, opening + "Knead the dough. " * 600, "comets and telescopes"]
    space, baking, query = minilm.encode(Runner(1), texts)
    assert query @ space > 2 * query @ baking


def test_a_saved_model_needs_neither_the_hub_nor_the_folder(minilm, scratch, monkeypatch):
    model = stook.cluster(TICKETS, 8, encoder=MINILM)
    model.save("out", report=False)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    loaded = stook.load("out")
    assert forgetful(loaded).assign(TICKETS) == model.assignments
    assert "refund" in loaded.search("I would like to be reimbursed")[0].label.lower()
    assert loaded.update(TICKETS).unchanged == 320
    loaded.split(1)
    check_sound(loaded)


def test_a_static_table_is_the_sum_of_its_tokens(static_folder):
    vectors, text = bundled_vectors(), "parcel tracking"
    expected = vectors.table[vectors.pieces.of([text]).indices, :32].astype(np.float32).sum(axis=0)
    np.testing.assert_allclose(load_encoder(static_folder).encode(Runner(1), [text])[0], expected, rtol=1e-5)
    model = stook.cluster(rows(), 4, encoder=static_folder)
    assert adjusted_rand_score([each["topic"] for each in rows()], list(clusters_by_id(model).values())) == 1


def test_a_folder_that_is_no_encoder_is_refused(static_folder):
    (static_folder / "model.safetensors").write_bytes(b"not tensors")
    with pytest.raises(stook.StookError, match="Cannot read the encoder"):
        load_encoder(static_folder)
    (static_folder / "tokenizer.json").unlink()
    with pytest.raises(stook.StookError, match="Give a folder that holds"):
        load_encoder(static_folder)


def test_own_vectors_decide_where_the_words_do_not(scratch):
    random = np.random.default_rng(0)
    texts, truth = [each["text"] for each in rows(["garden"], 90)], np.arange(90) % 3
    vectors = np.eye(8)[truth] + 0.05 * random.normal(size=(90, 8))
    stook.cluster(texts, 3, vectors=vectors).save("out", report=False)
    model = stook.load("out")
    assert adjusted_rand_score(truth, [each.cluster for each in model.assignments]) == 1
    assert forgetful(model).assign(texts, vectors=vectors) == model.assignments
    assert len(model.search("roses")) == 10
    with pytest.raises(stook.StookError, match="8 numbers a record"):
        model.assign(texts)
    with pytest.raises(stook.StookError, match="89 vectors for 90 records"):
        stook.cluster(texts, vectors=vectors[1:])
    with pytest.raises(stook.StookError, match="only with --method auto"):
        stook.cluster(texts, 3, "lda", vectors=vectors)
