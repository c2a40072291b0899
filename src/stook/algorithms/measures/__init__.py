"""The ways to compare a row with a centre, each with the centre that suits it."""

from stook.algorithms.measures.base import Table
from stook.algorithms.measures.histograms import L1, Affinity, JensenShannon
from stook.algorithms.measures.jaccard import ExtendedJaccard, Jaccard, WeightedJaccard
from stook.algorithms.measures.vectors import Cosine, Euclidean

SectionedMeasure = WeightedJaccard | Affinity | JensenShannon | L1
Measure = Cosine | Euclidean | Jaccard | ExtendedJaccard | SectionedMeasure

__all__ = [
    "L1",
    "Affinity",
    "Cosine",
    "Euclidean",
    "ExtendedJaccard",
    "Jaccard",
    "JensenShannon",
    "Measure",
    "SectionedMeasure",
    "Table",
    "WeightedJaccard",
]
