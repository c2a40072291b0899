"""Probabilistic latent semantic analysis by Hofmann's tempered EM, which held-out tokens cool and stop.

Departures from Cassar: equations 8, 10 and 14 are misprinted, so the model and its fold-in are Hofmann's, written with
P(z|d). EM starts from k-means unless told otherwise, and a faint prior keeps unseen words possible.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from stook.algorithms.topics import (
    Start,
    TopicFit,
    Topics,
    finished,
    held_out_split,
    starting_labels,
    token_count,
    training_share,
    word_prior,
    word_table,
)
from stook.algorithms.topics_em import fitted_mixtures, improve, log_likelihood
from stook.compute.collection import Block, Collection
from stook.compute.kernel import kernel
from stook.compute.lanes import padded, padded_table
from stook.compute.rows import Sparse, scaled, sparse_rows
from stook.compute.shards import Shards
from stook.errors import StookError
from stook.progress import stage

ROUNDS = 100
HELD_OUT = 0.1
_COOLING = 0.9
_SMALL_GAIN = 1e-3  # in nats a token
_FINAL_ROUNDS = 5
# Random topics are all alike, and while they part, short texts' held-out tokens are predicted worse before better.
_ROUNDS_TO_PART = 20
_ROUNDS_TO_FOLD_IN = 10
_SPREAD_OF_A_START = 0.5
_MOST_MIXTURE_CELLS = 1 << 25


@dataclass(frozen=True)
class _Partial:
    """The words that some shards use, in order, and a row for each."""

    words: np.ndarray
    rows: np.ndarray

    def __add__(self, other: "_Partial") -> "_Partial":
        is_used = np.bincount(np.append(self.words, other.words)) > 0
        places, rows = np.cumsum(is_used) - 1, np.zeros((is_used.sum(), self.rows.shape[1]), np.float32)
        for part in (self, other):
            _add_rows(rows, places[part.words], part.rows)
        return _Partial(np.flatnonzero(is_used), rows)


class PLSATopics(Topics, frozen=True, tag="plsa"):
    """Folds a row in by EM under fixed topics."""

    rounds: int

    def fold_in(self, block: Block) -> np.ndarray:
        return fitted_mixtures(block.rows, self.table, self.rounds)[:, : self.k]


class _Shard(NamedTuple):
    """Weighted counts, with columns for the shard's own words only, which keeps its partials small."""

    words: np.ndarray
    whole: Sparse
    seen: Sparse
    unseen: Sparse


class _State(NamedTuple):
    table: np.ndarray
    mixtures: Shards[np.ndarray]
    power: float = 1.0  # Hofmann's β


class _Problem(NamedTuple):
    shards: Shards[_Shard]
    k: int
    prior: float

    def start(self, labels: Shards[np.ndarray] | None, width: int, random: np.random.Generator) -> _State:
        mixtures, counts = self.shards.advance_summing(_first_mixtures, labels, self.k, random.integers(1 << 63))
        return _State(self._table(counts, padded(np.ones((width, self.k), np.float32))), mixtures)

    def round(self, state: _State, power: float, is_whole: bool) -> _State:
        """Tempering raises P(w|z) P(z|d) to a power below 1 in the E step, which is to raise each factor to it."""
        table = _tempered(state.table, self.k, power)
        mixtures, factors = self.shards.advance_summing(_improved, state.mixtures, table, self.k, power, is_whole)
        return _State(self._table(factors, table), mixtures, power)

    def cooling(self, state: _State, tokens: float, unjudged: int) -> Iterator[_State]:
        """The best state after each round. A round that does not pay lowers the power, and a second one ends it all."""
        for _ in range(unjudged):
            state = self.round(state, state.power, is_whole=False)
            yield state
        best, power = -np.inf, state.power
        while True:
            trial = self.round(state, power, is_whole=False)
            fit = self.shards.sum(_held_out_likelihood, trial.mixtures, trial.table) / tokens
            if fit > best + _SMALL_GAIN:
                state, best = trial, fit
            elif power == state.power:
                power *= _COOLING
            else:
                return
            yield state

    def _table(self, factors: _Partial, table: np.ndarray) -> np.ndarray:
        counts = np.zeros_like(table)
        _add_rows(counts, factors.words, factors.rows)
        counts *= table
        return word_table(counts[:, : self.k], self.prior)


def plsa(
    collection: Collection,
    k: int,
    random: np.random.Generator,
    *,
    rounds: int = ROUNDS,
    held_out: float = HELD_OUT,
    start: Start = "kmeans",
    share: float = 1.0,
) -> TopicFit[PLSATopics]:
    """Fit k topics to rows of counts, and label each row with its likeliest.

    Args:
        rounds: The most rounds of EM. The last few take in the held-out tokens too.
        held_out: The share of tokens that decides when to cool and to stop. With 0, EM is plain and runs every round.
        share: How much of the collection to train on. The rest is only folded in, as are any rows past those whose
            P(z|d) fits in 128 MB.
    """
    if not (rounds >= 1 and 0 <= held_out < 1):
        raise StookError(
            f"PLSA needs a round or more, and a held-out share from 0 to below 1. Got {rounds}, {held_out}."
        )
    training = training_share(collection, k, min(share, _MOST_MIXTURE_CELLS / max(1, k * len(collection))))
    shards = training.shards.lazily(_prepared, held_out).kept()
    problem = _Problem(shards, k, word_prior(token_count(training), training.width))
    state = problem.start(starting_labels(training, k, start, random), training.width, random)
    tokens, done = shards.sum(_held_out_tokens), 0
    final_rounds = min(_FINAL_ROUNDS, rounds) if tokens else rounds
    unjudged = _ROUNDS_TO_PART if start == "random" else 0
    with stage("Fitting topics") as advance:
        for best in islice(problem.cooling(state, tokens, unjudged), rounds - final_rounds):
            state, done = best, done + 1
            advance(1)
        for _ in range(final_rounds):
            state = problem.round(state, state.power, is_whole=True)
            advance(1)
    return finished(collection, PLSATopics(state.table, k, _ROUNDS_TO_FOLD_IN), done + final_rounds)


def _tempered(table: np.ndarray, k: int, power: float) -> np.ndarray:
    tempered = padded_table(len(table), k)
    np.power(table[:, :k], np.float32(power), out=tempered[:, :k])
    return tempered


def _prepared(block: Block, held_out: float) -> _Shard:
    is_used = np.bincount(block.rows.indices, minlength=block.rows.shape[1]) > 0
    words, places = np.flatnonzero(is_used), np.cumsum(is_used) - 1
    parts = (scaled(part, block.weights) for part in (block.rows, *held_out_split(block, held_out)))
    return _Shard(words, *(sparse_rows(part.data, places[part.indices], part.indptr, len(words)) for part in parts))


def _first_mixtures(shard: _Shard, labels: np.ndarray | None, k: int, seed: int) -> tuple[np.ndarray, _Partial]:
    if labels is None:
        shares = np.random.default_rng([seed, shard.seen.nnz]).dirichlet(np.ones(k), shard.seen.shape[0])
    else:
        shares = labels[:, None] == np.arange(k)
    mixtures = padded(shares)
    counts = shard.seen.T @ mixtures
    # EM never revives a zero, so every topic gets a part of every document.
    mixtures[:, :k] += _SPREAD_OF_A_START * (1 / k - mixtures[:, :k])
    return mixtures, _Partial(shard.words, counts)


def _own_rows(table: np.ndarray, words: np.ndarray) -> np.ndarray:
    return np.take(table, words, axis=0, out=padded_table(len(words), table.shape[1]), mode="clip")


def _improved(
    shard: _Shard, mixtures: np.ndarray, table: np.ndarray, k: int, power: float, is_whole: bool
) -> tuple[np.ndarray, _Partial]:
    mixtures = _tempered(mixtures, k, power)
    factors = improve(shard.whole if is_whole else shard.seen, _own_rows(table, shard.words), mixtures)
    return mixtures, _Partial(shard.words, factors)


def _held_out_tokens(shard: _Shard) -> float:
    return float(shard.unseen.data.sum(dtype=np.float64))


def _held_out_likelihood(shard: _Shard, mixtures: np.ndarray, table: np.ndarray) -> float:
    return log_likelihood(shard.unseen, _own_rows(table, shard.words), mixtures)


@kernel
def _add_rows(total: np.ndarray, places: np.ndarray, rows: np.ndarray) -> None:
    for at in range(len(places)):
        out, row = total[places[at]], rows[at]
        for topic in range(len(out)):
            out[topic] += row[topic]
