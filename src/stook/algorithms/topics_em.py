"""The arithmetic of the aspect model, P(w|d) = Σ P(w|z) P(z|d), over sparse counts.

`table` has a row of P(w|z) for each word and `mixtures` a row of P(z|d) for each document, padded to whole vectors.
"""

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.lanes import LANES, load, padded_table, spread, store, total
from stook.compute.rows import Sparse, arrays_of

# Unused topics fade geometrically. This floor keeps them clear of subnormal numbers, which are slow, and of zero.
FLOOR = 1e-12


def fitted_mixtures(counts: Sparse, table: np.ndarray, rounds: int) -> np.ndarray:
    """P(z|d) by EM from an even mixture, with the topics fixed."""
    mixtures = padded_table(counts.shape[0], table.shape[1])
    mixtures += 1
    nothing = np.empty(0, np.float32)
    _maximise(*arrays_of(counts), table.ravel(), mixtures.ravel(), padded_table(1, table.shape[1])[0], rounds, nothing)
    return mixtures


def improve(counts: Sparse, table: np.ndarray, mixtures: np.ndarray) -> np.ndarray:
    """One round of EM, which overwrites `mixtures`. Gives what `table` must be multiplied by to be expected counts."""
    factors, pull = padded_table(*table.shape), padded_table(1, table.shape[1])[0]
    _maximise(*arrays_of(counts), table.ravel(), mixtures.ravel(), pull, 1, factors.ravel())
    return factors


def log_likelihood(counts: Sparse, table: np.ndarray, mixtures: np.ndarray) -> float:
    chances = _chances(*arrays_of(counts)[:2], table.ravel(), mixtures.ravel(), table.shape[1])
    return float(np.sum(counts.data * np.log(chances), dtype=np.float64))


@kernel
def _maximise(
    offsets: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    table: np.ndarray,
    mixtures: np.ndarray,
    pull: np.ndarray,
    rounds: int,
    factors: np.ndarray,
) -> None:
    """P(z|d,w) is never stored: both of its sums are products of what is known with sums of count / P(w|d)."""
    width = len(pull)
    for document in range(len(offsets) - 1):
        own = document * width
        for _ in range(rounds):
            for entry in range(offsets[document], offsets[document + 1]):
                row, sums = words[entry] * width, spread(0)
                for at in range(0, width, LANES):
                    sums += load(table, row + at) * load(mixtures, own + at)
                ratio = spread(counts[entry] / total(sums))
                for at in range(0, width, LANES):
                    store(pull, at, load(pull, at) + ratio * load(table, row + at))
                if len(factors):
                    for at in range(0, width, LANES):
                        store(factors, row + at, load(factors, row + at) + ratio * load(mixtures, own + at))
            sums = spread(0)
            for at in range(0, width, LANES):
                sums += load(pull, at) * load(mixtures, own + at)
            scale = spread(np.float32(1) / max(total(sums), np.float32(FLOOR)))
            for at in range(0, width, LANES):
                store(mixtures, own + at, load(pull, at) * load(mixtures, own + at) * scale + spread(FLOOR))
                store(pull, at, spread(0))


@kernel
def _chances(offsets: np.ndarray, words: np.ndarray, table: np.ndarray, mixtures: np.ndarray, width: int) -> np.ndarray:
    chances = np.empty(len(words), np.float32)
    for document in range(len(offsets) - 1):
        for entry in range(offsets[document], offsets[document + 1]):
            sums = spread(0)
            for at in range(0, width, LANES):
                sums += load(table, words[entry] * width + at) * load(mixtures, document * width + at)
            chances[entry] = total(sums)
    return chances
