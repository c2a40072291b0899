"""PLSA and LDA against planted topics, plain NumPy and scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import NMF
from sklearn.metrics import adjusted_rand_score

from stook.algorithms.lda import lda
from stook.algorithms.plsa import PLSATopics, plsa
from stook.algorithms.topics import finished, held_out_split, perplexity, training_share
from stook.algorithms.topics_em import fitted_mixtures, improve, log_likelihood
from stook.compute.collection import Block, Collection
from stook.compute.lanes import padded
from stook.compute.rows import as_rows
from stook.compute.runner import Runner
from stook.errors import StookError

methods = pytest.mark.parametrize("method", [plsa, lda])


def seeded(seed=0):
    return np.random.default_rng(seed)


def planted(documents=400, k=5, words=120, length=60):
    random = seeded()
    topics, mixtures = random.dirichlet(np.full(words, 0.05), k), random.dirichlet(np.full(k, 0.1), documents)
    return random.multinomial(length, mixtures @ topics), topics, mixtures


def collected(counts, runner=None):
    rows = as_rows(sparse.csr_array(counts))
    return Collection.shuffled(runner or Runner(1), rows, np.ones(rows.shape[0]))


def whole(collection):
    return Block.joined(collection.shards.values())


@methods
@pytest.mark.parametrize(("options", "error"), [({}, 0.06), ({"start": "random"}, 0.06), ({"share": 0.3}, 0.1)])
def test_recovers_planted_topics(method, options, error):
    counts, topics, mixtures = planted()
    collection, places = collected(counts)
    fit = method(collection, 5, seeded(), **options)
    distances = abs(topics[:, None] - fit.scorer.words).sum(axis=2) / 2
    order = linear_sum_assignment(distances)[1]
    assert distances[range(5), order].max() < error
    assert abs(fit.scorer.scores(whole(collection))[places][:, order] - mixtures).mean() < 0.03
    assert adjusted_rand_score(mixtures.argmax(axis=1), fit.labels[places]) > 0.85


@methods
def test_same_bits_at_any_thread_count_and_in_any_batch(method):
    fits = []
    for threads in (1, 3):
        with Runner(threads) as runner:
            collection, _ = collected(planted(2500, length=20)[0], runner)
            fits.append(method(collection, 18, seeded(), **({"sweeps": 10} if method is lda else {})))
            block = whole(collection)
    assert len(collection.sizes) > 1
    np.testing.assert_array_equal(fits[0].scorer.table, fits[1].scorer.table)
    scores = fits[0].scorer.scores(block)
    np.testing.assert_array_equal(scores.argmax(axis=1), fits[1].labels)
    np.testing.assert_array_equal(fits[0].scorer.scores(block.take(np.array([700, 3]))), scores[[700, 3]])


@methods
def test_fractional_and_empty_rows(method):
    counts, _, mixtures = planted()
    counts = np.vstack([counts * seeded().choice([0.25, 0.5, 1], counts.shape), np.zeros(counts.shape[1])])
    collection, places = collected(counts)
    fit = method(collection, 5, seeded())
    scores = fit.scorer.scores(whole(collection))[places]
    np.testing.assert_allclose(scores.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(scores[-1], 0.2, rtol=1e-5)
    assert adjusted_rand_score(mixtures.argmax(axis=1), fit.labels[places][:-1]) > 0.8


@methods
@pytest.mark.parametrize("start", ["kmeans", "random"])
@pytest.mark.parametrize(("documents", "k"), [(200, 60), (12, 12), (1, 1)])
def test_no_topic_is_left_without_documents(method, start, documents, k):
    collection, _ = collected(planted(documents, k=2)[0])
    fit = method(collection, k, seeded(), start=start)
    assert len(set(fit.labels)) == k
    np.testing.assert_array_equal(fit.labels, fit.scorer.scores(whole(collection)).argmax(axis=1))
    np.testing.assert_allclose(fit.scorer.words.sum(axis=1), 1, rtol=1e-4)


@methods
@pytest.mark.parametrize("width", [0, 3])
def test_rows_without_any_counts(method, width):
    rows = as_rows(sparse.csr_array((4, width)))
    collection = Collection.of(Runner(1), Block(rows, np.ones(4, np.float32), np.arange(4, dtype=np.uint64)))
    fit = method(collection, 2, seeded())
    np.testing.assert_array_equal(fit.scorer.scores(whole(collection)), 0.5)
    assert np.isnan(perplexity(collection, fit.scorer))


def test_topics_that_all_win_rows_are_left_alone():
    counts, topics, _ = planted()
    scorer = PLSATopics(padded(topics.T + 1e-9), 5, 10)
    assert finished(collected(counts)[0], scorer, 0).scorer is scorer


@methods
def test_held_out_perplexity_nears_that_of_the_true_model(method):
    counts, topics, mixtures = planted(800)
    unseen = counts[400:]
    ideal = np.exp(-(unseen * np.log(mixtures[400:] @ topics + 1e-300)).sum() / unseen.sum())
    one, five = (
        perplexity(collected(unseen)[0], method(collected(counts[:400])[0], k, seeded()).scorer) for k in (1, 5)
    )
    assert ideal < five < 1.15 * ideal < one


def test_held_out_split_divides_whole_tokens():
    block = whole(collected(planted()[0])[0])
    seen, unseen = held_out_split(block, 0.3)
    np.testing.assert_allclose((seen + unseen).toarray(), block.rows.toarray(), rtol=1e-6)
    np.testing.assert_allclose(unseen.data, unseen.data.round(), rtol=1e-6)
    assert unseen.sum() / block.rows.sum() == pytest.approx(0.3, abs=0.01)


def test_training_share_has_a_row_for_each_topic():
    collection, _ = collected(planted()[0])
    assert [len(whole(training_share(collection, k, 0.1)).keys) for k in (5, 100)] == [40, 100]


def test_a_round_of_em_is_hofmanns_and_raises_the_likelihood():
    counts, k = planted(50)[0], 19
    rows = as_rows(sparse.csr_array(counts))
    topics, mixtures = seeded().dirichlet(np.ones(120), k), seeded().dirichlet(np.ones(k), 50)
    posterior = mixtures[:, :, None] * topics
    expected = counts[:, None] * posterior / posterior.sum(axis=1, keepdims=True)
    table, shares = padded(topics.T), padded(mixtures)
    assert log_likelihood(rows, table, shares) == pytest.approx((counts * np.log(mixtures @ topics)).sum(), rel=1e-5)
    np.testing.assert_allclose((table * improve(rows, table, shares))[:, :k], expected.sum(axis=0).T, rtol=1e-4)
    np.testing.assert_allclose(shares[:, :k], expected.sum(axis=2) / 60, rtol=1e-4)


def likelihood_of(collection, scorer):
    rows = whole(collection).rows
    return log_likelihood(rows, scorer.table, fitted_mixtures(rows, scorer.table, 200))


def test_plain_plsa_gains_likelihood_with_every_round():
    collection, _ = collected(planted()[0])
    fits = [plsa(collection, 5, seeded(), rounds=rounds, held_out=0, start="random") for rounds in range(3, 14)]
    assert all(before < after for before, after in pairwise(likelihood_of(collection, fit.scorer) for fit in fits))


def test_plain_plsa_reaches_the_objective_of_kl_nmf():
    counts = planted()[0]
    peer = NMF(5, beta_loss="kullback-leibler", solver="mu", max_iter=1000, tol=1e-6, random_state=0)
    product = peer.fit_transform(counts.astype(float)) @ peer.components_
    theirs = (counts * np.log(product / product.sum(axis=1, keepdims=True) + 1e-300)).sum()
    collection, _ = collected(counts)
    assert likelihood_of(collection, plsa(collection, 5, seeded(), held_out=0).scorer) == pytest.approx(
        theirs, rel=0.003
    )


def test_tempering_stops_early_and_generalises_better_than_plain_em():
    counts = planted(300, length=30)[0]
    training, unseen = collected(counts[:100])[0], collected(counts[100:])[0]
    tempered, plain = (plsa(training, 20, seeded(), held_out=share, start="random") for share in (0.2, 0))
    assert tempered.rounds < plain.rounds
    assert perplexity(unseen, tempered.scorer) < perplexity(unseen, plain.scorer)


@methods
def test_direction_points_at_a_topics_own_words(method):
    collection, places = collected(np.array([[5, 4, 0, 0], [4, 6, 0, 0], [0, 0, 5, 3], [0, 0, 3, 6]]))
    fit = method(collection, 2, seeded())
    np.testing.assert_array_equal(np.sign(fit.scorer.direction(fit.labels[places[0]])), [1, 1, -1, -1])


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (lda, {"k": 11}, "10 distinct rows"),
        (plsa, {"k": 0}, "0 clusters"),
        (lda, {"alpha": 0}, "alpha"),
        (lda, {"sweeps": 0}, "one sweep"),
        (lda, {"share": 0}, "share"),
        (plsa, {"held_out": 1}, "held-out"),
        (plsa, {"start": "pddp"}, "start"),
    ],
)
def test_bad_settings_are_named(method, options, message):
    with pytest.raises(StookError, match=message):
        method(collected(planted(10)[0])[0], random=seeded(), **{"k": 2} | options)


@methods
def test_negative_counts_are_refused(method):
    with pytest.raises(StookError, match="negative"):
        method(collected(-planted(10)[0])[0], 2, seeded())
