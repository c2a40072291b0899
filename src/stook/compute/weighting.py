"""From counts to weights."""

from typing import Literal

import numpy as np

from stook.compute.rows import Sparse, with_values

Weighting = Literal["counts", "tfidf", "tfidf2", "sublinear"]


def term_weights(weighting: Weighting, frequencies: np.ndarray, documents: int) -> np.ndarray:
    """What a term's count is multiplied by, given how many of the documents use it.

    `tfidf` is Cassar's equation 1, log(n / nⱼ), and `tfidf2` is equation 2, its square. Logarithms are natural: another
    base would scale every weight alike. `sublinear` smooths the same ratio, so that no term weighs nothing.
    """
    if weighting == "counts":
        weights = np.ones(len(frequencies))
    elif weighting == "sublinear":
        weights = 1 + np.log((1 + documents) / (1 + frequencies))
    else:
        weights = np.log(documents / np.maximum(frequencies, 1)) ** (2 if weighting == "tfidf2" else 1)
    return weights.astype(np.float32)


def weigh(counts: Sparse, weighting: Weighting, weights: np.ndarray) -> Sparse:
    values = _damped(counts.data) if weighting == "sublinear" else counts.data
    return with_values(counts, values * weights[counts.indices])


def _damped(counts: np.ndarray) -> np.ndarray:
    """1 + log tf, continued in a straight line below 1, where the counts of discounted passages lie."""
    damped: np.ndarray = np.minimum(counts, 1) + np.log(np.maximum(counts, 1))
    return damped
