"""Promise 6: a model is JSON and plain arrays. A damaged or newer one gives a clear error, never a wrong answer."""

import io
import json
import pickle
import random
import shutil
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from model_samples import rows
from xxhash import xxh3_128_hexdigest

import stook
from stook.model.manifest import FORMAT_VERSION


@contextmanager
def holding(path, content):
    original = path.read_bytes()
    path.write_bytes(content)
    try:
        yield
    finally:
        path.write_bytes(original)


def resealed(manifest):
    """A manifest whose checksum is right for whatever its state now is."""
    compact = {"separators": (",", ":")}
    checksum = xxh3_128_hexdigest(json.dumps(manifest["state"], **compact).encode())
    return json.dumps({**manifest, "checksum": checksum}, **compact).encode()


def mutated(data, chance):
    at, length = chance.randrange(min(len(data), chance.choice([200, 3000, len(data)]))), chance.choice([1, 1, 50])
    noise = chance.randbytes(length)
    return chance.choice([data[:at], data[:at] + noise + data[at + length :], data[:at] + noise + data[at:]])


def test_it_is_json_and_arrays_without_pickle(out):
    assert json.loads((out / "model/model.json").read_text(encoding="utf-8"))["stook_format"] == FORMAT_VERSION == 1
    for path in (out / "model").iterdir():
        if path.name not in ("model.json", ".lock"):
            assert np.load(path, allow_pickle=False).dtype.kind in "biuf"


def test_the_model_folder_alone_is_enough(model, out, scratch, monkeypatch):
    shutil.move(out / "model", scratch / "elsewhere" / "model")
    monkeypatch.setattr("stook.features.word_vectors.bundled_vectors", None)
    assert stook.load("elsewhere").assign(rows(seed=1)) == model.assign(rows(seed=1))


def test_a_pickle_in_place_of_an_array_is_never_run(out, monkeypatch):
    np.save(buffer := io.BytesIO(), np.array([{"a": 1}], object), allow_pickle=True)
    name = f"{xxh3_128_hexdigest(buffer.getvalue())}.npy"
    (out / "model" / name).write_bytes(buffer.getvalue())
    manifest = json.loads((out / "model/model.json").read_bytes())
    manifest["parts"].append(name)
    (out / "model/model.json").write_bytes(resealed(manifest))
    for loader in ("load", "loads"):
        monkeypatch.setattr(pickle, loader, lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(stook.StookError, match="damaged"):
        stook.load(out)


def test_a_newer_model_is_neither_read_nor_replaced(model, out):
    (out / "model/model.json").write_text('{"stook_format": 2, "all else": "differs"}')
    with pytest.raises(stook.StookError, match=r"format 2.*Upgrade"):
        stook.load(out)
    with pytest.raises(stook.StookError, match="format 2"):
        model.save(out, force=True)


@pytest.mark.parametrize(
    "text", ["", "[]", "null", '{"stook_format": 0}', '{"stook_format": 1}', '{"a":' * 100_000], ids=len
)
def test_a_manifest_that_is_nonsense(out, text):
    (out / "model/model.json").write_text(text)
    with pytest.raises(stook.StookError, match="damaged"):
        stook.load(out)


def test_a_missing_part_is_named_and_a_new_run_mends_the_rest(model, out):
    missing, spoilt = sorted((out / "model").glob("*.npy"))[:2]
    missing.unlink()
    spoilt.write_bytes(b"spoilt")
    with pytest.raises(stook.StookError, match=f"{missing.name} is missing"):
        stook.load(out)
    stook.cluster(rows(), 4).save(out, report=False)
    assert stook.load(out).assignments == model.assignments


@pytest.mark.parametrize("place", ["nowhere", "out/model", "out/clusters.csv", "x" * 5000], ids=len)
def test_a_place_without_a_model(out, place):
    with pytest.raises(stook.StookError, match=r"holds no model|Cannot read"):
        stook.load(place)


def test_random_damage_is_refused_or_harmless(model, out):
    chance, manifest = random.Random(0), out / "model/model.json"
    parts = sorted(path for path in (out / "model").glob("*.npy") if path.stat().st_size < 100_000)
    refused = 0
    for _ in range(200):
        path = chance.choice([manifest, chance.choice(parts)])
        with holding(path, mutated(path.read_bytes(), chance)):
            try:
                assert stook.load(out).assignments == model.assignments
            except stook.StookError:
                refused += 1
    assert refused > 150


def test_a_state_of_the_wrong_shape_is_refused_even_with_a_right_checksum(out):
    chance, path = random.Random(0), out / "model/model.json"
    text, opened = path.read_bytes(), 0
    for _ in range(100):
        manifest = json.loads(text)
        holder, key = manifest, "state"
        while isinstance(inner := holder[key], dict | list) and inner and chance.random() < 0.8:
            holder, key = inner, chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        holder[key] = chance.choice([None, -1, 1e99, "../model.json", [[]], {"type": "os.system"}])
        with holding(path, resealed(manifest)), suppress(stook.StookError):
            opened += isinstance(stook.load(out), stook.Model)
    assert opened < 30
