import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.spatial import distance

from stook.algorithms.kmeans import NearestCentre
from stook.algorithms.measures import (
    L1,
    Affinity,
    Cosine,
    Euclidean,
    ExtendedJaccard,
    Jaccard,
    JensenShannon,
    WeightedJaccard,
)
from stook.compute.collection import Block
from stook.compute.products import multiply
from stook.compute.rows import as_rows, densified
from stook.errors import StookError

WIDTHS, WEIGHTS = (5, 7), (1.0, 3.0)


def by_section(between):
    def part(x, c):
        return between(x / x.sum(), c / c.sum()) if x.any() and c.any() else 1

    return lambda x, c: 0.25 * part(x[:5], c[:5]) + 0.75 * part(x[5:], c[5:])


def of_sets(x, c):
    return distance.jaccard(x > 0, c > 0)


ORACLES = [
    (Cosine(), distance.cosine),
    (Euclidean(), distance.sqeuclidean),
    (Jaccard(), of_sets),
    (ExtendedJaccard(), lambda x, c: 1 - x @ c / (x @ x + c @ c - x @ c)),
    (WeightedJaccard(WIDTHS, WEIGHTS), by_section(of_sets)),
    (Affinity(WIDTHS, WEIGHTS), by_section(lambda x, c: 1 - np.sqrt(x * c).sum())),
    (JensenShannon(WIDTHS, WEIGHTS), by_section(lambda x, c: distance.jensenshannon(x, c, 2) ** 2)),
    (L1(WIDTHS, WEIGHTS), by_section(lambda x, c: distance.cityblock(x, c) / 2)),
]


def counts(rows=30, seed=0):
    matrix = np.random.default_rng(seed).poisson(0.9, (rows, 12)).astype(np.float32)
    matrix[:, -1] += 1
    matrix[0, :5] = 0
    return matrix


def own_centres(measure, rows):
    return measure.centres(as_rows(measure.tally(measure.points(rows))), np.ones(rows.shape[0]))


def centre_of(measure, rows):
    tally = densified(measure.tally(measure.points(rows))).sum(axis=0, keepdims=True)
    return densified(measure.centres(as_rows(sparse.csr_array(tally)), np.array([len(rows)], float)))


def distances(measure, rows, centres):
    return measure.perfect - NearestCentre(measure, as_rows(centres)).scores(Block(rows, None, None))


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("measure", "oracle"), ORACLES)
def test_distances_between_rows_follow_the_definition(measure, oracle, layout):
    rows = as_rows(layout(counts()))
    centres = counts() if isinstance(measure, L1) else densified(own_centres(measure, rows))  # L1 rounds its centres.
    found = distances(measure, rows, centres)
    np.testing.assert_allclose(found, distance.cdist(counts(), counts(), oracle), atol=2e-5)


@pytest.mark.parametrize("measure", [measure for measure, _ in ORACLES])
def test_a_row_scores_the_same_bits_alone(measure):
    rows, centres = counts(), np.random.default_rng(1).random((9, 12))
    alone = np.vstack([distances(measure, rows[at : at + 1], centres) for at in range(len(rows))])
    np.testing.assert_array_equal(alone, distances(measure, rows, centres))


def test_very_sparse_centres_stay_sparse_and_score_the_same():
    rows = as_rows(sparse.random_array((60, 3000), density=0.005, rng=0))
    table = Euclidean().table(rows)
    assert sparse.issparse(table.matrix)
    expected = distance.cdist(rows.toarray(), rows.toarray(), "sqeuclidean")
    np.testing.assert_allclose(-Euclidean().scores(rows, table, multiply), expected, atol=1e-4)


def test_euclidean_distances_keep_their_precision_far_from_zero():
    rows = counts() + 100_000
    expected = distance.cdist(rows, rows[:4], "sqeuclidean")
    np.testing.assert_allclose(distances(Euclidean(), rows, rows[:4]), expected, atol=1e-3)


@pytest.mark.parametrize("measure", [Cosine(), Euclidean(), Affinity(WIDTHS, WEIGHTS)])
def test_no_nearby_centre_is_better(measure):
    rows, centre = counts(), centre_of(measure, counts())
    rivals = centre * np.random.default_rng(0).lognormal(0, 0.1, (200, 12))
    assert distances(measure, rows, centre).sum() < distances(measure, rows, rivals).sum(axis=0).min()


def test_the_l1_centre_is_as_good_as_a_linear_programme_finds():
    rows, measure = counts(), L1((12,), (1.0,))
    histograms = (rows / rows.sum(axis=1, keepdims=True)).ravel()
    # The variables are the centre, then each row's overlap with it in each column.
    best = optimize.linprog(
        np.r_[np.zeros(12), -np.ones(rows.size)],
        np.c_[-np.tile(np.eye(12), (len(rows), 1)), np.eye(rows.size)],
        np.zeros(rows.size),
        [np.r_[np.ones(12), np.zeros(rows.size)]],
        [1],
        [(0, 1)] * 12 + [(0, value) for value in histograms],
    )
    assert distances(measure, rows, centre_of(measure, rows)).sum() == pytest.approx(len(rows) + best.fun, rel=3e-3)


@pytest.mark.parametrize("measure", [Jaccard(), WeightedJaccard(WIDTHS, WEIGHTS)])
def test_a_jaccard_centre_beats_the_mean(measure):
    rows = counts()
    mean = (rows > 0).mean(axis=0, keepdims=True)
    assert distances(measure, rows, centre_of(measure, rows)).sum() < distances(measure, rows, mean).sum()


@pytest.mark.parametrize("weights", [(1.0,), (0.0, 0.0), (2.0, -1.0), (1.0, np.nan)])
def test_bad_weights_are_refused(weights):
    with pytest.raises(StookError, match="weights"):
        Affinity(WIDTHS, weights)
