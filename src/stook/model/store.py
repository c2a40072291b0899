"""The output folder. Renaming the manifest into place is the one step that changes it from the old model to the new."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from stook.errors import StookError
from stook.model import manifest as manifests
from stook.model.manifest import FORMAT_VERSION, MANIFEST, Manifest, read_manifest
from stook.model.parts import checksum, flush, remove_unused, unfinished, write_part
from stook.model.settings import Format
from stook.model.state import State
from stook.progress import stage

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

    def is_behind(self) -> bool:
        """Whether a writer stopped after it had saved the model, but before the files beside it were in place."""
        manifest = self._existing_manifest()
        with self._writing():
            ours = self._our_files(manifest)
        is_missing = any(not os.path.lexists(self.path / name) for name in manifest.outputs)
        return is_missing or not ours.items() <= manifest.outputs.items()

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
        with self._writing(), stage("Waiting for another writer"):
            self._folder.mkdir(parents=True, exist_ok=True)
            # One object for each folder, so that a thread that holds the lock can take it again.
            lock = FileLock(self._folder.resolve() / ".lock", is_singleton=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def check(self, names: list[str], *, force: bool, parent: str | None = None) -> Manifest | None:
        """Refuse to lose a file that is not Stook's, or changes that a model descended from `parent` lacks."""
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
        if file := next((each for each in (self._folder, *self._folder.parents) if each.is_file()), None):
            raise StookError(f"{file} is a file. The output needs a folder.")
        nearest = next(each for each in (self.path, *self.path.absolute().parents) if each.exists())
        if not os.access(nearest, os.W_OK):
            raise StookError(f"Cannot write to {nearest}: it is read-only.")
        if old and old.has_changes and old.checksum != parent and not force:
            raise StookError(
                f"The model in {self.path} holds edits or updates that would be lost. "
                "Choose another folder, or replace it with --force (force=True in Python)."
            )
        with self._writing():
            ours = self._our_files(old)
        for name in names:
            if os.path.lexists(self.path / name) and name not in ours:
                raise StookError(
                    f"{self.path / name} is not Stook's, or was changed after Stook wrote it. "
                    "Stook will not replace it. Move or rename it, and try again."
                )
        return old

    def save(
        self, state: State, outputs: Mapping[str, Writer], table_format: Format, *, force: bool, parent: str | None
    ) -> Manifest:
        self.check(list(outputs), force=force, parent=parent)
        with self.locked(create=True), self._writing(), stage("Writing"), ExitStack() as drafts:
            old = self.check(list(outputs), force=force, parent=parent)
            drafts.callback(self._tidy, old.parts if old else [])
            pending = {name: drafts.enter_context(unfinished(Path(name), self._folder)) for name in outputs}
            with ThreadPoolExecutor(1) as aside:  # The arrays mostly wait for the disk.
                sound = set(old.parts if old and old.checksum == parent else ())
                parts = aside.submit(self._write_parts, state, sound)
                for name, draft in pending.items():
                    outputs[name](draft)
                flushed = aside.map(flush, pending.values())
                ours = self._our_files(old)
                checksums = {name: checksum(draft) for name, draft in pending.items()}
                text, digest, names = parts.result()
                list(flushed)  # Raises what a flush raised.
            manifest = Manifest(FORMAT_VERSION, digest, bool(state.changes), table_format, checksums, ours, names, text)
            draft = drafts.enter_context(unfinished(self._folder / MANIFEST))
            draft.write_bytes(msgspec.json.encode(manifest))
            flush(draft)

            draft.replace(self._folder / MANIFEST)
            self._publish(pending, obsolete=ours.keys() - outputs.keys())
        return manifest

    def _write_parts(self, state: State, sound: set[str]) -> tuple[msgspec.Raw, str, list[str]]:
        """Gives the state as JSON, its checksum, and the names of its parts. Those that are `sound` go unchecked."""
        text, digest, arrays = manifests.encode(state)
        written = [write_part(self._folder, array, trust_existing=name in sound) for name, array in arrays.items()]
        for path in filter(None, written):
            flush(path)
        return text, digest, sorted(arrays)

    def _publish(self, drafts: Mapping[str, Path], obsolete: Iterable[str]) -> None:
        try:
            for name, draft in drafts.items():
                draft.replace(self.path / name)
            for name in obsolete:
                (self.path / name).unlink()
        except OSError as error:  # As on Windows, while a spreadsheet has the file open.
            raise StookError(
                f"The model was saved, but {self.path / name} could not be replaced: {error.strerror}. "
                f"Close whatever has it open, and run: stook report {self.path}"
            ) from error

    def _our_files(self, manifest: Manifest | None) -> dict[str, str]:
        """The checksums of the files beside the model that are still just as Stook wrote them."""
        known = {*manifest.outputs.items(), *manifest.superseded.items()} if manifest else set()
        paths = {name: self.path / name for name, _ in known}
        files = (name for name, path in paths.items() if path.parent == self.path and _is_plain_file(path))
        return dict(sorted(known & {(name, checksum(paths[name])) for name in files}))

    def _tidy(self, once_used: list[str]) -> None:
        has_model = (self._folder / MANIFEST).exists()
        remove_unused(self._folder, set(read_manifest(self._folder).parts) if has_model else set(), set(once_used))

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
        return StookError(
            f"The model in {self.path} is damaged ({cause}). Restore it from a copy, or cluster into another folder."
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StookError(f"Cannot write to {self.path}: {error.strerror or error}.") from error


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not path.is_symlink()  # noqa: PTH113 (pathlib raises on a long name)
