"""Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers), as Cassar uses it.

Departures: the chain starts from k-means unless told otherwise, and a count may be fractional. Each shard is sampled
exactly, but sees the others as they stood when the sweep began (Newman's AD-LDA). Shards depend on the data alone, so
the result does not depend on the number of threads.
"""

import numpy as np

from stook.algorithms import gibbs
from stook.algorithms.gibbs import Priors, Tokens
from stook.algorithms.topics import Start, TopicFit, Topics, finished, starting_labels, training_share, word_table
from stook.algorithms.topics_em import fitted_mixtures
from stook.compute.collection import Block, Collection
from stook.compute.rows import Sparse
from stook.compute.shards import add_up
from stook.errors import StookError
from stook.progress import stage

ALPHA = 0.1
BETA = 0.01
SWEEPS = 50
_ROUNDS_TO_GUESS = 3
_SWEEPS_TO_FOLD_IN = 8


class LDATopics(Topics, frozen=True, tag="lda"):
    """Folds a row in by Gibbs sampling under fixed topics, with random numbers that its hash seeds."""

    alpha: float
    sweeps: int

    def fold_in(self, block: Block) -> np.ndarray:
        guesses = fitted_mixtures(block.rows, self.table, _ROUNDS_TO_GUESS)
        return gibbs.fold_in(block, self.table, guesses, self.k, self.alpha, self.sweeps) + np.float32(self.alpha)


def lda(
    collection: Collection,
    k: int,
    random: np.random.Generator,
    *,
    alpha: float = ALPHA,
    beta: float = BETA,
    sweeps: int = SWEEPS,
    start: Start = "kmeans",
    share: float = 1.0,
) -> TopicFit[LDATopics]:
    """Args:
    alpha: The Dirichlet prior of each topic in a document.
    beta: The Dirichlet prior of each word in a topic.
    share: How much of the collection to train on. The rest is only folded in.
    """
    if not (alpha > 0 and beta > 0 and sweeps >= 1):
        raise StookError(f"LDA's alpha, beta and sweeps must be above 0. Got {alpha}, {beta} and {sweeps}.")
    training, priors = training_share(collection, k, share), Priors(k, alpha, beta)
    labels = starting_labels(training, k, start, random)
    tokens = training.shards.lazily(Tokens.of).kept()
    first_seed, *seeds = random.integers(1 << 64, size=1 + sweeps, dtype=np.uint64)
    topics, partials = tokens.advance(_first_topics, labels, k, first_seed)
    counts = kept = add_up(partials)
    averaged = max(1, sweeps // 5)
    with stage("Sampling topics", sweeps) as advance:
        for done, seed in enumerate(seeds):
            totals = np.bincount(counts.indices, counts.data, k)
            topics, partials = tokens.advance(gibbs.sweep, topics, counts, totals, priors, seed)
            counts = add_up(partials)
            kept = kept + counts if done > sweeps - averaged else counts
            advance(1)
    table = word_table(kept.toarray(), averaged * beta)
    return finished(collection, LDATopics(table, k, alpha, _SWEEPS_TO_FOLD_IN), sweeps)


def _first_topics(tokens: Tokens, labels: np.ndarray | None, k: int, seed: np.uint64) -> tuple[np.ndarray, Sparse]:
    if labels is None:
        topics = np.random.default_rng(seed ^ tokens.key).integers(k, size=len(tokens.documents), dtype=np.uint16)
    else:
        topics = labels.astype(np.uint16)[tokens.documents]
    return topics, gibbs.word_counts(tokens, topics, k)
