"""Saves a small model of each method, for later releases to open. Run it once for each new format version."""

import json
import tempfile
import zipfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from model_samples import METHODS, SUBJECTS, rows, texts
from tokenizers import Tokenizer

import stook
from stook.features.word_vectors import Pieces, WordVectors, bundled_vectors
from stook.model.manifest import FORMAT_VERSION

FOLDER = Path(__file__).with_name("saved")
QUERY = "telescope orbit"


def answers(model):
    probes = [text for subject in SUBJECTS for text in texts(subject, 2, seed=9) if subject != "music"]
    return {
        "clusters": [[each.id, each.label, each.size] for each in model.clusters],
        "assignments": [[each.id, each.cluster, each.confidence] for each in model.assignments],
        "assigned": [each.cluster for each in model.assign(probes)],
        "found": model.search(QUERY)[0].label,
        "changes": list(model.summary.changes),
    }


def tiny_vectors():
    words = ["?", *" ".join(SUBJECTS.values()).split()]
    model = {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(words)}, "unk_token": "?"}
    definition = Tokenizer.from_str(json.dumps({"version": "1.0", "model": model})).to_str().encode()
    pieces = Pieces(np.frombuffer(bytearray(definition), np.uint8), len(words))
    return WordVectors(pieces, bundled_vectors().of(words)[:, :16].astype(np.float16))


def save(method, folder):
    model = stook.cluster(rows(count=10), 4, method)
    model.update(rows(["space"], 12))
    model.rename(1, "Renamed")
    model.split(2)
    model.move("login-0-0", 3)
    model.save(folder, report=False)
    (folder / "answers.json").write_text(json.dumps(answers(model)))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    vectors = tiny_vectors()
    with (
        patch("stook.model.build.bundled_vectors", lambda: vectors),
        tempfile.TemporaryDirectory() as work,
        zipfile.ZipFile(FOLDER / f"format-{FORMAT_VERSION}.zip", "x", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in METHODS:
            save(name, Path(work) / name)
        for path in sorted(filter(Path.is_file, Path(work).rglob("*"))):
            archive.write(path, path.relative_to(work))
