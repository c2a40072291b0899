"""The leading eigenvector of a symmetric matrix that is known only by its products with vectors."""

import numpy as np

_MOST_STEPS = 128
_FIRST_ROOM = 16
_BY_INDEX = 2  # how LAPACK's stebz is told which eigenvalues to find


class Lanczos:
    """Lanczos's iteration, turned inside out so that many can share each pass over the data.

    Give `advance` the product of the matrix and `vector`, until `done`. The matrix must be positive semidefinite.
    """

    def __init__(self, start: np.ndarray, tolerance: float) -> None:
        self.done = False
        self.eigenvalue = 0.0
        self._tolerance = tolerance
        self._steps = 0
        self._basis = np.empty((_FIRST_ROOM, len(start)), np.float32)
        self._basis[0] = start / np.linalg.norm(start)
        self._diagonal, self._beside = np.zeros((2, _MOST_STEPS))

    @property
    def vector(self) -> np.ndarray:
        vector: np.ndarray = self._basis[self._steps]
        return vector

    def advance(self, product: np.ndarray) -> None:
        last, steps = self._steps, self._steps + 1
        # The recurrence takes out the large terms. What rounding leaves along the whole basis goes after it.
        recent, basis = self._basis[max(0, last - 1) : steps], self._basis[:steps]
        along = recent @ product
        product = product - along @ recent
        product -= (basis @ product) @ basis
        length = float(product @ product) ** 0.5
        self._diagonal[last], self._beside[last] = along[-1], length
        self.eigenvalue, self._mixture = largest_eigenpair(self._diagonal[:steps], self._beside[:last])
        residual = length * abs(self._mixture[-1])
        self.done = residual <= self._tolerance * self.eigenvalue or steps == min(_MOST_STEPS, len(product))
        if not self.done:
            if steps == len(self._basis):
                self._basis = np.concatenate([self._basis, np.empty_like(self._basis)])
            np.divide(product, length, out=self._basis[steps])
            self._steps = steps

    def eigenvector(self) -> np.ndarray:
        """Of length 1, and with its largest entry positive, so that the start does not decide its sign."""
        vector: np.ndarray = self._mixture.astype(np.float32) @ self._basis[: len(self._mixture)]
        return vector if vector.max() >= -vector.min() else -vector

    def runner_up(self) -> np.ndarray:
        """A rough guess at the second eigenvector, which costs no further product."""
        steps = len(self._mixture)
        _, mixture = largest_eigenpair(self._diagonal[:steps], self._beside[: steps - 1], skipping=1)
        vector: np.ndarray = mixture.astype(np.float32) @ self._basis[:steps]
        return vector


def largest_eigenpair(diagonal: np.ndarray, beside: np.ndarray, skipping: int = 0) -> tuple[float, np.ndarray]:
    """Of a tridiagonal matrix: the value by bisection on Sturm sequences, and then the vector by inverse iteration.

    These are the routines behind `scipy.linalg.eigh_tridiagonal`, whose checks take longer than they do.
    """
    from scipy.linalg.lapack import dstebz, dstein

    size = len(diagonal)
    if size == 1:
        return float(diagonal[0]), np.ones(1)
    _, values, blocks, ends, _ = dstebz(diagonal, beside, _BY_INDEX, 0, 0, size - skipping, size - skipping, 0, "B")
    vectors, _ = dstein(diagonal, beside, values[:1], blocks, ends)
    return float(values[0]), vectors[:, 0]
