"""A model's arrays as `.npy` files that are named by their content, so a save writes only what is new."""

import io
import os
import re
import sys
import weakref
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import prod
from pathlib import Path

import numpy as np
from numpy.lib import format as npy
from xxhash import xxh3_128

from stook.compute.runner import usable_cores
from stook.compute.spill import mapped, release

_PART = re.compile(r"[0-9a-f]{32}\.npy")
_UNFINISHED = ".stook-unfinished"
_SMALLEST_MAPPED = 1 << 16
_CHUNK = 1 << 20

# What the arrays alive in this process are called, by identity: it saves hashing a whole model again after an edit.
_names: dict[int, str] = {}


class DamagedPartError(ValueError):
    pass


def name_of(array: np.ndarray) -> str:
    if id(array) not in _names:
        digest = xxh3_128(_header(array))
        digest.update(_content(array))
        release()
        _remember(array, f"{digest.hexdigest()}.npy")
    return _names[id(array)]


def write_part(folder: Path, array: np.ndarray, *, trust_existing: bool) -> Path | None:
    """Give an array its file, and say which, unless a sound one is there already."""
    path = folder / name_of(array)
    if path.exists() and (trust_existing or _is_intact(path)):
        return None
    with unfinished(path) as draft:
        with draft.open("wb") as file:
            file.write(_header(array))
            file.write(_content(array))
        draft.replace(path)
    release()
    return path


def read_parts(folder: Path, names: Iterable[str]) -> dict[str, np.ndarray]:
    """The largest are mapped, so that a command touches only the pages that it needs."""
    sizes = {name: (folder / name).stat().st_size for name in names if _is_part(name)}
    largest = {*sorted(sizes, key=sizes.__getitem__)[-_most_mapped() :]}
    # Kernels do not check their indices, so a damaged array must never reach one.
    with ThreadPoolExecutor(usable_cores()) as pool:
        for name, is_intact in zip(sizes, pool.map(_is_intact, [folder / name for name in sizes]), strict=True):
            if not is_intact:
                raise DamagedPartError(f"{name} has changed since it was written")
    return {name: _read(folder / name, name in largest and size >= _SMALLEST_MAPPED) for name, size in sizes.items()}


def remove_unused(folder: Path, used: set[str], once_used: set[str]) -> None:
    """Remove the parts and drafts that Stook left in a folder and no longer needs, and nothing else."""
    for path in folder.iterdir():
        name, is_spare = path.name, _is_part(path.name) and path.name not in used
        # Windows refuses while another process has the file mapped. A later save will get it.
        with suppress(OSError):
            if name.endswith(_UNFINISHED) or (is_spare and (name in once_used or _is_intact(path))):
                path.unlink()


@contextmanager
def unfinished(target: Path, folder: Path | None = None) -> Iterator[Path]:
    """A name under which to write a file until it is complete. Whatever still has that name at the end is removed."""
    draft = (folder or target.parent) / f".{target.name[:100]}.{os.getpid()}{_UNFINISHED}"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def flush(path: Path) -> None:
    """Wait until a file is on the disk, so that a power cut cannot leave a manifest without its parts."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def checksum(path: Path) -> str:
    digest, buffer = xxh3_128(), bytearray(_CHUNK)
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            digest.update(memoryview(buffer)[:size])
    return digest.hexdigest()


def _most_mapped() -> int:
    """Each map holds a file descriptor, and a server has two models open while it changes over."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    allowed, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return allowed // 4 if allowed > 0 else sys.maxsize


def _is_part(name: str) -> bool:
    return _PART.fullmatch(name) is not None


def _is_intact(path: Path) -> bool:
    return f"{checksum(path)}.npy" == path.name


def _read(path: Path, as_map: bool) -> np.ndarray:
    with path.open("rb") as file:
        npy.read_magic(file)
        shape, _, dtype = npy.read_array_header_1_0(file)
        start = file.tell()
        content = mapped(file)[start:] if as_map else bytearray(file.read())
    array = np.frombuffer(content, dtype, prod(shape)).reshape(shape)
    _remember(array, path.name)
    return array


def _header(array: np.ndarray) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape})
    return header.getvalue()


def _content(array: np.ndarray) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _remember(array: np.ndarray, name: str) -> None:
    _names[id(array)] = name
    weakref.finalize(array, _names.pop, id(array), None)
