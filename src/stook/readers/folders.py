"""The files under the paths that the user gave, each once and in a fixed order."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from stook.document import Document
from stook.errors import StookError
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.source import DiskFile, printable

_SYSTEM_FILES = frozenset({"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin", "__pycache__"})
_LOCK_FILE = Skipped("Office lock file")
OUTPUT_MARK = "model/model.json"
OUTPUT_FILE = Skipped("file of Stook's output")
_OUTPUT_FOLDER = Skipped("Stook output folder")
_OUTPUT_NAME = re.compile(r"model|report\.html|(?:assignments|clusters)\.(?:csv|xlsx|jsonl|parquet)")

Found = DiskFile | Skipped | Document


def distinct_inputs(paths: Sequence[str | os.PathLike[str]]) -> list[Path]:
    """Check that the paths can be inputs, and drop those that name the same place again."""
    distinct: dict[Path, Path] = {}
    for given in paths:
        path, shown = os.path.expanduser(given), printable(os.fspath(given))  # noqa: PTH111 (Path('') is '.')
        try:
            mode = os.stat(path).st_mode  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise StookError(f"There is no file or folder called '{shown}'.") from None
        except OSError as error:
            raise StookError(f"Cannot read {shown}: {error.strerror}.") from error
        if len(paths) == 1 and not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise StookError(f"{shown} is a pipe or a device. Save its content to a file, and give that.")
        distinct.setdefault(Path(path).resolve(), Path(os.path.abspath(path)))  # noqa: PTH100 (a link keeps its own name)
    return list(distinct.values())


def clutter(name: str) -> Skipped | None:
    """Why a file or folder of this name is passed over, if it is."""
    if name.startswith(".") or name.lower() in _SYSTEM_FILES:
        return Skipped("hidden file")
    if name.startswith("~$"):
        return _LOCK_FILE
    return None


def is_output_name(name: str) -> bool:
    """Whether Stook writes a file or folder of this name in an output folder."""
    return _OUTPUT_NAME.fullmatch(name) is not None


def walk(inputs: Sequence[Path]) -> Iterator[Found]:
    """Yield every file, and an account of everything else. `inputs` come from `distinct_inputs`."""
    walker = _Walker(inputs)
    for path, name in zip(inputs, _input_names(inputs), strict=True):
        if len(inputs) > 1 and clutter(path.name) == _LOCK_FILE:  # A shell's `*.docx` brings these along.
            yield _LOCK_FILE
        else:
            yield from walker.visit(path.resolve(), name)


def _input_names(inputs: Sequence[Path]) -> list[str]:
    """Name the inputs from the deepest folder that holds them all, so that no two files share an id."""
    try:
        base = os.path.commonpath([path if path.is_dir() else path.parent for path in inputs])
    except ValueError:  # They are on different drives.
        return [printable(path.as_posix()) for path in inputs]
    return [printable("/".join(path.relative_to(base).parts)) for path in inputs]


class _Walker:
    def __init__(self, inputs: Sequence[Path]) -> None:
        self._folders = [path.resolve() for path in inputs if path.is_dir()]
        parents = [path.resolve().parent for path in inputs if not path.is_dir()]
        self._roots = tuple(dict.fromkeys(self._folders + parents))
        self._visited: set[str] = set()

    def visit(self, path: Path | str, name: str) -> Iterator[Found]:
        """Walk a resolved path, depth first."""
        if (place := str(path)) in self._visited:
            return
        self._visited.add(place)
        try:
            status = os.stat(place)  # noqa: PTH116 (this runs for every file, and pathlib is slow)
            if stat.S_ISREG(status.st_mode):
                yield DiskFile(name, status.st_size, place, self._roots)
            elif stat.S_ISDIR(status.st_mode):
                yield from self._visit_folder(Path(place), name)
            else:
                yield Skipped("special file")
        except OSError as error:
            yield unreadable(name or printable(Path(place).name), error)

    def _visit_folder(self, folder: Path, name: str) -> Iterator[Found]:
        holds_output = (folder / OUTPUT_MARK).is_file()
        if holds_output and folder not in self._folders:  # One that was named as an input holds documents too.
            yield _OUTPUT_FOLDER
            return
        with os.scandir(folder) as entries:
            children = sorted(entries, key=attrgetter("name"))
        for child in children:
            own_name = f"{name}/{printable(child.name)}".lstrip("/")
            if holds_output and is_output_name(child.name):
                yield OUTPUT_FILE
            elif skipped := clutter(child.name):
                yield skipped
            elif child.is_symlink() or (child.is_dir() and os.path.realpath(child) != child.path):  # or a junction
                yield from self._follow(Path(child), own_name)
            else:
                yield from self.visit(child.path, own_name)

    def _follow(self, link: Path, name: str) -> Iterator[Found]:
        try:
            target = link.resolve(strict=True)
        except (OSError, RuntimeError):  # Before Python 3.13 a loop is a RuntimeError.
            yield Skipped("broken link")
            return
        routes = [target.relative_to(folder).parts for folder in self._folders if target.is_relative_to(folder)]
        if not routes:
            yield Skipped("link that leads outside the input")
        elif str(target) in self._visited or any(not any(map(clutter, route)) for route in routes):
            yield Skipped("link to another part of the input")
        else:  # The target is hidden, as in git-annex, so the walk reaches it by this link alone.
            yield from self.visit(target, name)
