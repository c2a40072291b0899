"""Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers), as Cassar uses it.

Departures: the chain starts from k-means unless told otherwise, and a count may be fractional. Each shard is sampled
exactly, but sees the others as they stood when the sweep began (Newman's AD-LDA). Shards depend on the data alone, so
the result does not depend on the number of threads.
"""

import numpy as np

from stook.algorithms import gibbs
from stook.algorithms.gibbs import Priors, Tokens
from stook.algorithms.topics import (
    Start,
    TopicFit,
    Topics,
    finished,
    starting_labels,
    token_count,
    training_share,
    word_prior,
    word_table,
)
from stook.algorithms.topics_em import fitted_mixtures
from stook.compute.collection import Block, Collection
from stook.compute.rows import Sparse
from stook.compute.shards import Shards
from stook.errors import StookError
from stook.progress import stage

SMALLEST_PRIOR = 1e-6  # Products of smaller ones would underflow.

# A small collection's topics change only when its few tokens do, so it needs more sweeps, and can afford them.
_FEWEST_SWEEPS, _MOST_SWEEPS, _DRAWS = 50, 500, 5_000_000
_SWEEPS_TO_AVERAGE = 10
_ROUNDS_TO_GUESS = 3
_SWEEPS_TO_FOLD_IN = 8


class LDATopics(Topics, frozen=True, tag="lda"):
    """Folds a row in by Gibbs sampling under fixed topics, with random numbers that its hash seeds."""

    alpha: float
    sweeps: int

    def fold_in(self, block: Block) -> np.ndarray:
        # A short chain seldom leaves the mode that it starts in, so a little EM chooses that.
        starts = fitted_mixtures(block.rows, self.table, _ROUNDS_TO_GUESS).argmax(axis=1)
        shares: np.ndarray = gibbs.fold_in(block, self.table, starts, self.k, self.alpha, self.sweeps) + self.alpha
        return shares


def lda(
    collection: Collection,
    k: int,
    random: np.random.Generator,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    sweeps: int | None = None,
    start: Start = "kmeans",
    share: float = 1.0,
) -> TopicFit[LDATopics]:
    """Fit k topics to rows of counts, and label each row with its likeliest.

    Args:
        alpha: The Dirichlet prior of each topic in a document. The default is 1 / k.
        beta: The Dirichlet prior of each word in a topic. The default, like that of `sweeps`, follows from the data.
        share: How much of the collection to train on. The rest is only folded in.
    """
    if not all(prior is None or SMALLEST_PRIOR <= prior < np.inf for prior in (alpha, beta)):
        raise StookError(f"LDA's alpha and beta must be at least {SMALLEST_PRIOR}. Got {alpha} and {beta}.")
    if sweeps is not None and sweeps < 1:
        raise StookError(f"LDA needs at least one sweep. Got {sweeps}.")
    training = training_share(collection, k, share)
    size = token_count(training)
    priors = Priors(k, alpha or 1 / k, beta or word_prior(size, training.width))
    sweeps = sweeps or int(np.clip(_DRAWS / max(size, 1), _FEWEST_SWEEPS, _MOST_SWEEPS))
    table = _sampled(training, starting_labels(training, k, start, random), priors, sweeps, random)
    return finished(collection, LDATopics(table, k, float(priors.alpha), _SWEEPS_TO_FOLD_IN), sweeps)


def _sampled(
    collection: Collection, labels: Shards[np.ndarray] | None, priors: Priors, sweeps: int, random: np.random.Generator
) -> np.ndarray:
    """P(w|z), from the mean counts of the last few sweeps."""
    tokens = collection.shards.lazily(Tokens.of).kept()
    first_seed, *seeds = random.integers(1 << 64, size=1 + sweeps, dtype=np.uint64)
    topics, counts = tokens.advance_summing(_first_topics, labels, priors.k, first_seed)
    summed = counts
    averaged = min(_SWEEPS_TO_AVERAGE, (sweeps + 1) // 2)
    with stage("Sampling topics", sweeps) as advance:
        for done, seed in enumerate(seeds):
            totals = np.bincount(counts.indices, counts.data, priors.k)
            topics, counts = tokens.advance_summing(gibbs.sweep, topics, counts, totals, priors, seed)
            summed = summed + counts if done > sweeps - averaged else counts
            advance(1)
    return word_table(summed.toarray(), averaged * priors.beta)


def _first_topics(tokens: Tokens, labels: np.ndarray | None, k: int, seed: np.uint64) -> tuple[np.ndarray, Sparse]:
    if labels is None:
        topics = np.random.default_rng(seed ^ tokens.key).integers(k, size=len(tokens.documents), dtype=np.uint16)
    else:
        topics = labels.astype(np.uint16)[tokens.documents]
    return topics, gibbs.word_counts(tokens, topics, k)
