"""`model/model.json`: a model's state as JSON, with each array replaced by the name of its file."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Raw, Struct
from xxhash import xxh3_128_hexdigest

from stook.errors import StookError
from stook.model.parts import name_of, read_parts
from stook.model.settings import Format
from stook.model.state import State

FORMAT_VERSION = 1
MANIFEST = "model.json"


class Manifest(Struct, frozen=True):
    """Attributes:
    stook_format: The version of this layout.
    checksum: Of `state`. It also tells one saved state from another.
    has_changes: Whether the model holds edits or updates, which a new run would discard.
    outputs: The checksum of each file that Stook wrote beside the model.
    superseded: Likewise for the files that those replace, in case the writer died before it could replace them.
    """

    stook_format: int
    checksum: str
    has_changes: bool
    table_format: Format
    outputs: dict[str, str]
    superseded: dict[str, str]
    parts: list[str]
    state: Raw


class _AnyVersion(Struct):
    stook_format: Annotated[int, msgspec.Meta(ge=1)]


def encode(state: State) -> tuple[Raw, str, dict[str, np.ndarray]]:
    """A state's JSON, the checksum of that, and the arrays that it names."""
    arrays: dict[str, np.ndarray] = {}

    def refer(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise NotImplementedError(f"a model cannot hold a {type(value).__name__}")
        arrays[name_of(value)] = value
        return name_of(value)

    text = msgspec.json.encode(state, enc_hook=refer)
    return Raw(text), xxh3_128_hexdigest(text), arrays


def decode(manifest: Manifest, folder: Path) -> State:
    if xxh3_128_hexdigest(manifest.state) != manifest.checksum:
        raise ValueError(f"{MANIFEST} has changed since it was written")
    arrays = read_parts(folder, manifest.parts)

    def fetch(_: type, name: Any) -> np.ndarray:
        if name not in arrays:
            raise ValueError(f"{MANIFEST} does not list {name}")
        return arrays[name]

    return msgspec.json.decode(manifest.state, type=State, dec_hook=fetch)


def read_manifest(folder: Path) -> Manifest:
    text = (folder / MANIFEST).read_bytes()
    version = msgspec.json.decode(text, type=_AnyVersion).stook_format
    if version > FORMAT_VERSION:
        raise StookError(
            f"The model in {folder.parent} has format {version}, and this Stook reads up to {FORMAT_VERSION}. "
            "Upgrade Stook to open it."
        )
    return msgspec.json.decode(text, type=Manifest)
