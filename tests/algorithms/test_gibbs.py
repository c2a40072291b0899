"""The sampler against distributions small enough to work out in full."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

from stook.algorithms import gibbs
from stook.algorithms.gibbs import Priors, Tokens
from stook.algorithms.lda import LDATopics
from stook.compute.collection import Block
from stook.compute.lanes import padded
from stook.compute.rows import as_rows


def block_of(counts, weights=None):
    rows = as_rows(sparse.csr_array(np.array(counts, float)))
    weights = np.ones(len(counts)) if weights is None else np.array(weights)
    keys = np.random.default_rng(0).integers(1 << 64, size=len(counts), dtype=np.uint64)
    return Block(rows, weights.astype(np.float32), keys)


def chain(tokens, priors, sweeps, others=None):
    topics = np.zeros(len(tokens.documents), np.uint16)
    counts = gibbs.word_counts(tokens, topics, priors.k)
    for seed in np.random.default_rng(0).integers(1 << 64, size=sweeps, dtype=np.uint64):
        counts = counts if others is None else counts + others
        totals = np.bincount(counts.indices, counts.data, priors.k)
        topics, counts = gibbs.sweep(tokens, topics, counts, totals, priors, seed)
        yield topics


def words_of(tokens):
    return np.repeat(np.arange(len(tokens.offsets) - 1), np.diff(tokens.offsets).astype(int))


def joint(documents, words, topics, priors, others):
    """Griffiths and Steyvers's P(w, z), up to a constant."""
    by_document, by_word = np.zeros((documents.max() + 1, priors.k)), others + priors.beta
    np.add.at(by_document, (documents, topics), 1)
    np.add.at(by_word, (words, topics), 1)
    return gammaln(by_document + priors.alpha).sum() + gammaln(by_word).sum() - gammaln(by_word.sum(axis=0)).sum()


def distance_from_posterior(counts, priors, others, sweeps):
    tokens = Tokens.of(block_of(counts))
    shape = (priors.k,) * len(tokens.documents)
    logs = np.array([joint(tokens.documents, words_of(tokens), list(z), priors, others) for z in np.ndindex(shape)])
    exact = np.exp(logs - logs.max()).reshape(shape)
    seen = np.zeros(shape)
    for topics in chain(tokens, priors, sweeps, as_rows(sparse.csr_array(others)) if others.any() else None):
        seen[tuple(topics)] += 1
    return abs(seen / sweeps - exact / exact.sum()).sum() / 2


def test_chain_visits_each_state_as_often_as_the_exact_posterior():
    assert distance_from_posterior([[2, 1, 0], [0, 1, 1]], Priors(2, 0.7, 0.4), np.zeros((3, 2)), 15_000) < 0.03


def test_chain_is_exact_across_vectors_and_given_other_shards():
    others = np.zeros((3, 35))
    others[2] = 300  # Most topics are taken up by another word, so a few in each vector hold most of the mass.
    others[:2, [1, 15, 16, 17, 33, 34]] = [[90, 10, 40, 0, 70, 20], [20, 60, 30, 90, 0, 50]]
    assert distance_from_posterior([[1, 1, 0]], Priors(35, 0.3, 0.05), others, 10_000) < 0.04


def test_word_counts_keep_fractions_weights_and_huge_counts():
    counts, weights = np.array([[0.25, 2.5, 0, 0], [0, 0, 0, 0], [1, 1e6, 0, 3]]), np.array([2, 1, 0.5])
    tokens = Tokens.of(block_of(counts, weights))
    *_, topics = chain(tokens, Priors(5, 1.0, 1.0), 3)
    expected = np.zeros((4, 5))
    np.add.at(expected, (words_of(tokens), topics), tokens.masses)
    assert len(topics) < 300
    np.testing.assert_allclose(gibbs.word_counts(tokens, topics, 5).toarray(), expected, rtol=1e-5)
    np.testing.assert_allclose(expected.sum(axis=1), weights @ counts, rtol=1e-5)


@pytest.mark.parametrize("k", [3, 18])
def test_fold_in_converges_on_the_posterior_mean(k):
    table, words, alpha = np.random.default_rng(0).dirichlet(np.full(4, 0.5), k).T, [0, 0, 2], 0.3
    mean = np.zeros(k)
    for topics in product(range(k), repeat=len(words)):
        counts = np.bincount(topics, minlength=k) + alpha
        mean += table[words, topics].prod() * np.exp(gammaln(counts).sum()) * counts
    scores = LDATopics(padded(table), k, alpha, 50_000).scores(block_of([[2, 0, 1, 0]]))
    np.testing.assert_allclose(scores[0], mean / mean.sum(), atol=0.004)
