"""Files that a user names, outside a model's folder. One is replaced only if Stook wrote it and nobody has changed it.

Such a file has no manifest beside it, so the checksums of those written are kept in the user's cache folder.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os.path import lexists
from pathlib import Path

from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

from stook.errors import StookError
from stook.model.parts import checksum, flush, unfinished
from stook.model.tables import Table, check_format, format_of, write_table


def check_target(path: Path, model_folder: Path) -> None:
    check_format(format_of(path))
    if path.resolve().parent == (model_folder / "model").resolve():
        raise StookError(f"{path} is inside the model. Write it somewhere else.")
    check_replaceable(path)


def check_replaceable(path: Path) -> None:
    if lexists(path) and (path.is_symlink() or not path.is_file() or not _receipt(path).exists()):
        raise StookError(f"{path} exists, and is not as Stook wrote it. Move or remove it, or choose another name.")


def export(table: Table, path: Path) -> None:
    write_file(path, partial(write_table, table, format_of(path)))


def write_file(path: Path, write: Callable[[Path], None]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished(path) as draft:
            write(draft)
            flush(draft)
            check_replaceable(path)
            if path.exists():
                _receipt(path).unlink()
            draft.replace(path)
    except OSError as error:
        raise StookError(f"Cannot write {path}: {error.strerror or error}.") from error
    with suppress(OSError):  # Without its receipt, the file is merely safe from being replaced.
        receipt = _receipt(path)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _receipt(path: Path) -> Path:
    return user_cache_path("stook") / "written" / f"{xxh3_64_hexdigest(bytes(path.resolve()))}-{checksum(path)}"
