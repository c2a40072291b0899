"""What PLSA and LDA share: frozen topics, a start from k-means, a share to train on, and held-out perplexity."""

from math import ceil
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy import sparse

from stook.algorithms.kmeans import check_cluster_count, kmeans
from stook.algorithms.measures import Cosine
from stook.algorithms.topics_em import log_likelihood
from stook.compute.collection import Block, Collection
from stook.compute.lanes import padded
from stook.compute.rows import Sparse, as_rows, is_dense, scaled, with_values
from stook.compute.shards import Shards
from stook.compute.weighting import term_weights, weigh
from stook.errors import StookError

Start = Literal["kmeans", "random"]

_MOST_TOPICS = 1 << 16
_ROUNDS_OF_KMEANS = 15
_ROWS_TO_REVIVE_FROM = 2000
_REVIVALS = 12  # A revived topic can take another's last row.
_PULLS = (0.05, 0.2, 0.5, 0.999)  # A trace of the old topic always remains, so that no word becomes impossible.


class Topics(Struct, frozen=True):
    """Attributes:
    table: P(w|z), with a row for each word, padded to whole vectors.
    """

    table: np.ndarray
    k: int

    @property
    def words(self) -> np.ndarray:
        """P(w|z), with a row for each topic."""
        return self.table[:, : self.k].T

    def scores(self, block: Block) -> np.ndarray:
        """P(z|d). An empty row has an even mixture."""
        shares = self.fold_in(counted(block))
        mixtures: np.ndarray = shares / shares.sum(axis=1, keepdims=True)
        return mixtures

    def fold_in(self, block: Block) -> np.ndarray:
        """Positive numbers in proportion to P(z|d)."""
        raise NotImplementedError

    def direction(self, component: int) -> np.ndarray:
        """P(z|w) under an even mixture, less chance."""
        direction: np.ndarray = self.table[:, component] / self.table.sum(axis=1) - np.float32(1 / self.k)
        return direction


Kind = TypeVar("Kind", bound=Topics)


class TopicFit(NamedTuple, Generic[Kind]):
    scorer: Kind
    labels: np.ndarray  # each row's likeliest topic by fold-in, whether it was trained on or not
    rounds: int  # of EM, or sweeps of the sampler


def counted(block: Block) -> Block:
    """The same rows as sparse counts, in one order however they were stored."""
    rows = as_rows(sparse.csr_array(block.rows)) if is_dense(block.rows) else block.rows
    if rows.nnz and rows.data.min() < 0:
        raise StookError("PLSA and LDA model counts, but some values are negative. Use k-means for such data.")
    return block._replace(rows=rows if rows.has_sorted_indices else rows.sorted_indices())


def training_share(collection: Collection, k: int, share: float) -> Collection:
    """The first rows of each shard, which are a fair sample since they are sorted by hash. There are at least k."""
    check_cluster_count(collection, k)
    if k > _MOST_TOPICS:
        raise StookError(f"Cannot make {k} topics. Ask for {_MOST_TOPICS} at most.")
    if not 0 < share <= 1:
        raise StookError(f"The share to train on must be above 0 and at most 1. Got {share}.")
    sizes = [min(size, ceil(size * max(share, k / len(collection)))) for size in collection.sizes]
    shards = collection.shards.lazily(_first_rows, Shards.of(collection.runner, sizes)).kept()
    return Collection(shards, sizes, collection.width)


def _first_rows(block: Block, count: int) -> Block:
    return counted(block if count == len(block.keys) else block.take(slice(count)))


def starting_labels(
    collection: Collection, k: int, start: Start, random: np.random.Generator
) -> Shards[np.ndarray] | None:
    """Clusters of the rows' TF-IDF, or None for a random start."""
    if start == "random":
        return None
    if start != "kmeans":
        raise StookError(f"The start must be 'kmeans' or 'random'. Got {start!r}.")
    rarity = term_weights("sublinear", collection.shards.sum(_frequencies), len(collection))
    weighted = Collection(collection.shards.lazily(_weighted, rarity), collection.sizes, collection.width)
    return collection.split(kmeans(weighted, k, Cosine(), random, rounds=_ROUNDS_OF_KMEANS).labels)


def _frequencies(block: Block) -> np.ndarray:
    return np.bincount(block.rows.indices[block.rows.data > 0], minlength=block.rows.shape[1])


def _weighted(block: Block, rarity: np.ndarray) -> Block:
    return block._replace(rows=weigh(block.rows, "sublinear", rarity))


def token_count(collection: Collection) -> float:
    return collection.shards.sum(_tokens)


def _tokens(block: Block) -> float:
    return float(block.rows.sum(axis=1) @ block.weights.astype(np.float64))


def word_prior(tokens: float, words: int) -> float:
    """A small share of the average word's count, held within the range that is usual for LDA's beta."""
    return float(np.clip(0.003 * tokens / max(words, 1), 0.01, 0.1))


def word_table(counts: np.ndarray, prior: float) -> np.ndarray:
    """P(w|z) from counts of words by topics."""
    table = padded(counts)
    used = table[:, : counts.shape[1]]
    used += np.float32(prior)
    used /= used.sum(axis=0, dtype=np.float64).astype(np.float32)
    return table


def finished(collection: Collection, scorer: Kind, rounds: int) -> TopicFit[Kind]:
    """Fold every row in, and see that each topic is the likeliest of some row."""
    labels = np.concatenate(collection.shards.collect(_likeliest, scorer))
    for _ in range(_REVIVALS):
        if np.bincount(labels, minlength=scorer.k).all():
            break
        sample = counted(collection.sample(_ROWS_TO_REVIVE_FROM + 2 * scorer.k))
        scorer = _revived(scorer, sample, labels)
        labels = np.concatenate(collection.shards.collect(_likeliest, scorer))
    return TopicFit(scorer, labels, rounds)


def _likeliest(block: Block, scorer: Topics) -> np.ndarray:
    labels: np.ndarray = scorer.scores(block).argmax(axis=1)
    return labels


def _revived(scorer: Kind, sample: Block, labels: np.ndarray) -> Kind:
    """Pull each topic that won no row toward the row that uses it most, until it wins that one."""
    sizes, mixtures, lengths = np.bincount(labels, minlength=scorer.k), scorer.scores(sample), sample.rows.sum(axis=1)
    is_free, wanted = lengths > 0, {}
    for topic in np.flatnonzero(sizes == 0):
        spare = np.flatnonzero(is_free & (sizes[labels[: len(is_free)]] > 1))
        if len(spare):
            wanted[topic] = row = spare[mixtures[spare, topic].argmax()]
            is_free[row] = False
            sizes[labels[row]] -= 1
    topics, rows = np.array(list(wanted.items()), np.int64).reshape(-1, 2).T
    scorer = replace(scorer, table=padded(scorer.table))
    for pull in _PULLS:
        targets = sample.rows[rows].toarray().T / lengths[rows]
        scorer.table[:, topics] += pull * (targets - scorer.table[:, topics])
        is_lost = _likeliest(sample.take(rows), scorer) != topics
        topics, rows = topics[is_lost], rows[is_lost]
    return scorer


def held_out_split(block: Block, share: float) -> tuple[Sparse, Sparse]:
    """Each row's counts in two parts, the second with about `share` of its tokens. The row's hash decides which."""
    rows = block.rows
    mixed = np.repeat(block.keys, np.diff(rows.indptr)) ^ rows.indices.astype(np.uint64)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    tokens = np.ceil(rows.data).clip(min=1)
    held = np.floor(tokens * share + (mixed >> np.uint64(44)).astype(np.float32) * 2.0**-20).clip(max=tokens)
    seen, unseen = (with_values(rows, rows.data * (part / tokens)).copy() for part in (tokens - held, held))
    seen.eliminate_zeros()
    unseen.eliminate_zeros()
    return seen, unseen


def perplexity(collection: Collection, scorer: Topics) -> float:
    """By document completion: half of each row's tokens are folded in, and the other half predicted.

    It is a held-out figure for rows that the topics were not trained on. Without a token to predict it is NaN.
    """
    likelihood, tokens = collection.shards.sum(_completion, scorer)
    return float(np.exp(-likelihood / tokens)) if tokens else np.nan


def _completion(block: Block, scorer: Topics) -> tuple[float, float]:
    seen, unseen = held_out_split(counted(block), 0.5)
    unseen = scaled(unseen, block.weights)
    mixtures = padded(scorer.scores(block._replace(rows=seen)))
    return log_likelihood(unseen, scorer.table, mixtures), float(unseen.data.sum(dtype=np.float64))
