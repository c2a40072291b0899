"""The form in which every algorithm gets its data: distinct rows, sorted by content hash, in shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.rows import Rows, arrays_of, as_rows, is_dense, stacked
from stook.compute.runner import Runner
from stook.compute.shards import Shards, shard_bounds


class Block(NamedTuple):
    rows: Rows
    weights: np.ndarray
    keys: np.ndarray  # each row's content hash

    @staticmethod
    def joined(blocks: Sequence["Block"]) -> "Block":
        rows, weights, keys = zip(*blocks, strict=True)
        return Block(stacked(rows), np.concatenate(weights), np.concatenate(keys))

    def take(self, chosen: np.ndarray | slice) -> "Block":
        return Block(self.rows[chosen], self.weights[chosen], self.keys[chosen])


@dataclass(frozen=True)
class Collection:
    shards: Shards[Block]
    sizes: list[int]
    width: int

    @staticmethod
    def of(runner: Runner, block: Block) -> "Collection":
        """Cut rows that are already here, and sorted by key, into shards."""
        rows = block.rows
        bounds = shard_bounds(block.keys, rows.nbytes if is_dense(rows) else 8 * rows.nnz)
        blocks = runner.each(lambda span: block.take(slice(*span)), pairwise(bounds))
        return Collection(Shards.of(runner.local, blocks), np.diff(bounds).tolist(), rows.shape[1])

    @staticmethod
    def shuffled(runner: Runner, rows: Rows, weights: np.ndarray) -> tuple["Collection", np.ndarray]:
        """Sort rows by content, and fold equal ones into one that carries their weights. Also says where each went."""
        keys, firsts, places = np.unique(row_keys(rows), return_index=True, return_inverse=True)
        summed = np.bincount(places, weights).astype(np.float32)
        return Collection.of(runner, Block(rows[firsts], summed, keys)), places

    def __len__(self) -> int:
        return sum(self.sizes)

    @property
    def runner(self) -> Runner:
        return self.shards.runner

    def split(self, values: np.ndarray) -> Shards[np.ndarray]:
        """Hand each shard its part of an array that has an entry for each row."""
        return Shards.of(self.runner, np.split(values, offsets_of(self.sizes)[1:-1]))

    def take(self, indices: np.ndarray) -> Block:
        """Bring the rows at some ascending positions to the driver."""
        starts = offsets_of(self.sizes)
        cuts = np.searchsorted(indices, starts)
        local = [indices[low:high] - start for (low, high), start in zip(pairwise(cuts), starts, strict=False)]
        needed = max(1, int(np.searchsorted(cuts, len(indices))))
        return Block.joined(self.shards.first(needed).collect(Block.take, Shards.of(self.runner, local)))

    def sample(self, count: int) -> Block:
        """A fair sample, since a row's place depends on nothing but its hash."""
        return self.take(np.arange(min(count, len(self))))


def row_keys(rows: Rows) -> np.ndarray:
    """A hash of each row's non-zero entries, the same whether they are stored sparse or dense, in any order."""
    if is_dense(rows):
        from scipy.sparse import csr_array

        chunks = range(0, len(rows), 4096)
        return np.concatenate([row_keys(as_rows(csr_array(rows[start : start + 4096]))) for start in chunks])
    offsets, columns, values = arrays_of(rows)
    return _hash_rows(offsets, columns, values.view(np.uint32))


@kernel
def _hash_rows(offsets: np.ndarray, columns: np.ndarray, bits: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        key = np.uint64(0)
        for at in range(offsets[row], offsets[row + 1]):
            mixed = np.uint64(columns[at]) << np.uint64(32) | np.uint64(bits[at])  # SplitMix64's finaliser follows
            mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            key += (mixed ^ mixed >> np.uint64(31)) * np.uint64(bits[at] != 0)
        keys[row] = key
    return keys
