"""What every method leaves behind: frozen components, and a way to pick one for any row."""

from typing import Protocol

import numpy as np

from stook.compute.collection import Block


class Scorer(Protocol):
    """A frozen, tagged Struct of arrays and plain values, so that a model can store it as data."""

    def scores(self, block: Block) -> np.ndarray:
        """A finite float32 for each row and component. A row belongs to the first component with its highest score.

        A row gets the same bits alone as in any batch, so these never come from BLAS.
        """

    def direction(self, component: int) -> np.ndarray:
        """How much each column pulls a row toward this component and away from the others."""
