"""Arrays that live in files, and take up memory only while a step is reading them."""

import mmap
import pickle
import tempfile
import threading
from typing import IO, TypeVar
from weakref import WeakSet

from stook.errors import StookError

T = TypeVar("T")

_FILE_SIZE = 1 << 28  # Each map holds a descriptor, so values share a few large files.
_ALIGNMENT = 64

_maps: WeakSet[mmap.mmap] = WeakSet()
_maps_lock = threading.Lock()


def mapped(file: IO[bytes], access: int = mmap.ACCESS_COPY) -> memoryview:
    """A file's bytes. They count as writable, which spares every kernel a second compilation, but nothing writes."""
    pages = mmap.mmap(file.fileno(), 0, access=access)
    with _maps_lock:
        _maps.add(pages)
    return memoryview(pages)


def release() -> None:
    """Hand back the mapped pages that have been read. The system still caches them, if it has the room."""
    if hasattr(mmap, "MADV_DONTNEED"):
        with _maps_lock:
            maps = list(_maps)
        for pages in maps:
            pages.madvise(mmap.MADV_DONTNEED)


class Spill:
    """Temporary files without names, which go when the last array in them does, however the process ends."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._file: IO[bytes] | None = None
        self._pages = memoryview(b"")
        self._used = 0

    def moved(self, value: T) -> T:
        """An equal value whose arrays are on disk."""
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, 5, buffer_callback=buffers.append)  # Only a way to reach the arrays inside.
        try:
            with self._lock:
                copy: T = pickle.loads(outline, buffers=[self._written(buffer.raw()) for buffer in buffers])
        except OSError as error:
            raise StookError(
                f"Cannot write temporary files in {tempfile.gettempdir()}: {error.strerror}. "
                "Make room there, or set TMPDIR to another folder."
            ) from error
        return copy

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _written(self, data: memoryview) -> memoryview:
        if not self._file or self._used + len(data) > len(self._pages):
            self.close()
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            self._file.truncate(max(_FILE_SIZE, len(data)))
            self._pages, self._used = mapped(self._file, mmap.ACCESS_WRITE), 0
        start, self._used = self._used, self._used + len(data) + -len(data) % _ALIGNMENT
        # Through the file and not the map, where a full disk would be a crash rather than an error.
        self._file.seek(start)
        self._file.write(data)
        self._file.flush()
        return self._pages[start : start + len(data)]
