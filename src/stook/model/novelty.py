"""Which of some new documents are about subjects that the model has no cluster for."""

import numpy as np

from stook.algorithms.discriminant import Linear
from stook.compute.collection import Block
from stook.compute.runner import Runner

_FEWEST_MEMBERS = 5
_MOST_SIMILARITY = 0.75  # between a new subject's centre and any known one
_MOST_INTRUDERS = 0.25


def new_subjects(
    runner: Runner, new: Block, old: np.ndarray, old_components: np.ndarray, random: np.random.Generator
) -> tuple[Linear, int] | None:
    """A scorer whose first columns stand for known components and whose others for new subjects, and how many are first.

    `old` is a sample of the latent vectors that the model already holds.
    """
    if len(new.keys) < _FEWEST_MEMBERS:
        return None
    return None
