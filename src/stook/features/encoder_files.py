"""Finding an encoder's files, in a folder or on the Hugging Face hub. This is the only place that downloads."""

import os
from pathlib import Path

import msgspec
import numpy as np

from stook.errors import StookError, import_extra
from stook.features.encoder import Encoder, NeuralEncoder, StaticEncoder
from stook.features.word_vectors import Pieces, WordVectors

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_EXPECTED = "tokenizer.json, and model.onnx, onnx/model.onnx or model2vec's model.safetensors"


def load_encoder(name: str | os.PathLike[str]) -> Encoder:
    if not (tokenizer := _file(name, "tokenizer.json")):
        raise StookError(
            f"Cannot get the encoder {os.fspath(name)!r}. Give a folder that holds {_EXPECTED}; "
            "or, when online, a name on the Hugging Face hub such as Xenova/all-MiniLM-L6-v2."
        )
    try:
        return _load(name, Pieces.defined_by(tokenizer))
    except StookError:
        raise
    except Exception as error:  # tokenizers and safetensors raise bare exceptions.
        raise StookError(f"Cannot read the encoder {os.fspath(name)!r}: {error}") from error


def _load(name: str | os.PathLike[str], pieces: Pieces) -> Encoder:
    is_static = _settings(name, "config.json").get("model_type") == "model2vec"
    if not is_static and (network := next(filter(None, (_file(name, each) for each in _NETWORKS)), None)):
        uses_first_token = bool(_settings(name, "1_Pooling/config.json").get("pooling_mode_cls_token"))
        return NeuralEncoder(pieces, np.fromfile(network, np.uint8), uses_first_token)
    if is_static or Path(name).expanduser().is_dir():
        from safetensors.numpy import load_file

        if (file := _file(name, "model.safetensors")) and "embeddings" in (tensors := load_file(file)):
            table = tensors["embeddings"][tensors.get("mapping", slice(None))].astype(np.float32)
            if "weights" in tensors:
                table *= tensors["weights"][:, None]
            return StaticEncoder(WordVectors(pieces, table))
    raise StookError(f"The encoder {os.fspath(name)!r} is not in a form that Stook runs. It needs {_EXPECTED}.")


def _settings(name: str | os.PathLike[str], file: str) -> dict[str, object]:
    path = _file(name, file)
    return msgspec.json.decode(path.read_bytes(), type=dict[str, object]) if path else {}


def _file(name: str | os.PathLike[str], file: str) -> Path | None:
    folder = Path(name).expanduser()
    if folder.exists():
        return folder / file if (folder / file).is_file() else None
    hub = import_extra("huggingface_hub", "encoder", "Downloading an encoder")
    try:
        return Path(hub.hf_hub_download(os.fspath(name), file))
    except (OSError, ValueError, hub.errors.EntryNotFoundError):
        return None
