"""Many byte strings in two arrays, which kernels can walk and a file can hold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from stook.compute.kernel import kernel


class Packed(Struct, frozen=True):
    data: np.ndarray
    offsets: np.ndarray

    @staticmethod
    def of(items: Sequence[bytes]) -> "Packed":
        lengths = np.fromiter(map(len, items), np.int64, len(items))
        return Packed(np.frombuffer(bytearray().join(items), np.uint8), offsets_of(lengths))

    @staticmethod
    def of_texts(texts: Iterable[str]) -> "Packed":
        return Packed.of(list(map(str.encode, texts)))

    @staticmethod
    def concatenate(parts: Sequence["Packed"]) -> "Packed":
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return Packed(np.concatenate([part.data for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> bytes:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes()

    def __iter__(self) -> Iterator[bytes]:
        data = self.data.data
        return (bytes(data[start:stop]) for start, stop in pairwise(self.offsets.tolist()))

    def texts(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:stop].decode() for start, stop in pairwise(self.offsets.tolist())]

    def between(self, start: int, stop: int) -> "Packed":
        offsets = self.offsets[start : stop + 1]
        return Packed(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, indices: np.ndarray) -> "Packed":
        """An index of -1 gives an empty string."""
        starts = self.offsets[indices]
        offsets = offsets_of((self.offsets[indices + 1] - starts).clip(min=0))
        return Packed(_gathered(self.data, starts, offsets), offsets)


def offsets_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Where each of some consecutive pieces starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@kernel
def _gathered(data: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    gathered = np.empty(offsets[-1], np.uint8)
    for item in range(len(starts)):
        source, target = np.uint64(starts[item]), np.uint64(offsets[item])
        for at in range(np.uint64(offsets[item + 1]) - target):
            gathered[target + at] = data[source + at]
    return gathered
