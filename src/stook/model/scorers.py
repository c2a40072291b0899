"""Every kind of scorer that a model can hold."""

from stook.algorithms.agglomerative import NearestMember
from stook.algorithms.discriminant import Linear
from stook.algorithms.kmeans import NearestCentre
from stook.algorithms.lda import LDATopics
from stook.algorithms.pddp import Hyperplanes
from stook.algorithms.plsa import PLSATopics

AnyScorer = Linear | NearestCentre | Hyperplanes | NearestMember | PLSATopics | LDATopics


def gives_topic_shares(scorer: AnyScorer) -> bool:
    """Whether its scores are P(z|d)."""
    return isinstance(scorer, PLSATopics | LDATopics)
