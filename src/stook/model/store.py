"""The output folder. Renaming the manifest into place is the one step that changes it from the old model to the new."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from stook.errors import StookError
from stook.model import manifest as manifests
from stook.model.manifest import FORMAT_VERSION, MANIFEST, Manifest, read_manifest
from stook.model.parts import checksum, flush, remove_unused, unfinished, write_part
from stook.model.settings import Format
from stook.model.state import State
from stook.progress import stage

if TYPE_CHECKING:
    from filelock import BaseFileLock

REPORT = "report.html"
Writer = Callable[[Path], None]

_DAMAGE = (ValueError, KeyError, RecursionError, FileNotFoundError, msgspec.DecodeError)
_TRIES = 20


def table_names(format: Format) -> tuple[str, str]:
    return f"assignments.{format}", f"clusters.{format}"


class Stored(NamedTuple):
    state: State
    manifest: Manifest


class Store:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self._folder = self.path / "model"
        self._lock: BaseFileLock | None = None

    def load(self) -> Stored:
        """Readers take no lock. If a writer removes a part from under one, it starts again from the new manifest."""
        for _ in range(_TRIES):
            manifest = self._existing_manifest()
            try:
                return Stored(manifests.decode(manifest, self._folder), manifest)
            except _DAMAGE as error:
                if self._existing_manifest().checksum == manifest.checksum:
                    raise self._damaged(error) from error
            except OSError as error:
                raise StookError(f"Cannot read the model in {self.path}: {error.strerror}.") from error
        raise StookError(f"The model in {self.path} keeps changing. Try again when its writers are done.")

    def stamp(self) -> tuple[int, int] | None:
        """Something cheap that changes with every save."""
        with suppress(OSError):
            status = (self._folder / MANIFEST).stat()
            return status.st_ino, status.st_mtime_ns
        return None

    @contextmanager
    def locked(self, *, create: bool = False) -> Iterator[None]:
        """One writer at a time; the others wait. The system frees the lock of a writer that is killed."""
        from filelock import FileLock

        if not create:
            self._existing_manifest()
        with self._writing():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock = self._lock or FileLock(self._folder / ".lock")
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def check(self, names: list[str], *, force: bool, parent: str | None = None) -> Manifest | None:
        """Refuse to lose anything: a file that is not Stook's, or changes that a model descended from `parent` lacks."""
        try:
            old = read_manifest(self._folder)
        except (FileNotFoundError, NotADirectoryError):
            old = None
        except _DAMAGE as error:
            raise StookError(
                f"{self._folder / MANIFEST} is damaged or is not Stook's. Remove {self.path}, or choose another folder."
            ) from error
        except OSError as error:
            raise StookError(f"Cannot read {self.path}: {error.strerror}.") from error
        if file := next((each for each in (self.path, self._folder) if each.is_file()), None):
            raise StookError(f"{file} is a file. The output needs a folder.")
        if old and old.has_changes and old.checksum != parent and not force:
            raise StookError(
                f"The model in {self.path} holds edits or updates that would be lost. "
                "Choose another folder, or replace it with --force (force=True in Python)."
            )
        for name in names:
            if os.path.lexists(self.path / name) and not self._is_ours(name, old):
                raise StookError(
                    f"{self.path / name} is not Stook's, or was changed after Stook wrote it. "
                    "Move or rename it, or choose another folder."
                )
        return old

    def save(
        self, state: State, outputs: Mapping[str, Writer], table_format: Format, *, force: bool, parent: str | None
    ) -> Manifest:
        self.check(list(outputs), force=force, parent=parent)
        with self.locked(create=True), self._writing(), stage("Writing"), ExitStack() as drafts:
            old = self.check(list(outputs), force=force, parent=parent)
            drafts.callback(self._tidy)
            text, digest, arrays = manifests.encode(state)
            is_sound = bool(old and old.checksum == parent)
            written = [write_part(self._folder, array, trust_existing=is_sound) for array in arrays.values()]
            pending = {name: drafts.enter_context(unfinished(Path(name), self._folder)) for name in outputs}
            for name, draft in pending.items():
                outputs[name](draft)

            # The files about to be replaced stay on record, in case this process dies before it replaces them.
            ours = [name for name in (old.outputs if old else ()) if self._is_ours(name, old)]
            known = {name: [checksum(self.path / name)] for name in ours}
            for name, draft in pending.items():
                known[name] = sorted({checksum(draft), *known.get(name, [])})
            manifest = Manifest(FORMAT_VERSION, digest, bool(state.changes), table_format, known, sorted(arrays), text)
            draft = drafts.enter_context(unfinished(self._folder / MANIFEST))
            draft.write_bytes(msgspec.json.encode(manifest))
            for path in filter(None, [*written, *pending.values(), draft]):
                flush(path)

            draft.replace(self._folder / MANIFEST)
            for name, draft in pending.items():
                draft.replace(self.path / name)
            for name in set(ours) - set(outputs):
                (self.path / name).unlink()
        return manifest

    def _is_ours(self, name: str, manifest: Manifest | None) -> bool:
        path = self.path / name
        if not manifest or path.parent != self.path or path.is_symlink() or not path.is_file():
            return False
        return checksum(path) in manifest.outputs.get(name, ())

    def _tidy(self) -> None:
        has_model = (self._folder / MANIFEST).exists()
        remove_unused(self._folder, set(read_manifest(self._folder).parts) if has_model else set())

    def _existing_manifest(self) -> Manifest:
        try:
            return read_manifest(self._folder)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise StookError(f"{self.path} holds no model. Give the folder that `stook cluster -o` wrote.") from error
        except _DAMAGE as error:
            raise self._damaged(error) from error
        except OSError as error:
            raise StookError(f"Cannot read the model in {self.path}: {error.strerror}.") from error

    def _damaged(self, error: Exception) -> StookError:
        cause = f"{Path(error.filename).name} is missing" if isinstance(error, FileNotFoundError) else error
        return StookError(f"The model in {self.path} is damaged ({cause}). Restore it from a copy, or cluster again.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StookError(f"Cannot write to {self.path}: {error.strerror or error}.") from error
