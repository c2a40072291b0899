"""Learning the default method's space, in which documents on one subject lie close even if they share no word.

1. A first vector for each document joins its LSA vector to the sum of its words' static vectors, and to its
   encoder's vector if it has one.
2. Each term gets a *context*: the mean of the first vectors of the documents that use it. Rare terms, such as the names
   in a news story, mean nothing to LSA or to static vectors, but their contexts say what they are about.
3. A document is its first vector plus the contexts of its terms.
4. In a large collection with many rare terms, contexts say more than first vectors do. There they count for more, and
   are worked out again from the vectors that they gave.

All of it is linear, so it folds into two tables for each view: one for terms and one for pieces of words.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from stook.compute.rows import Rows, as_rows, is_dense, squared_norms, stacked, unit
from stook.compute.runner import Runner
from stook.compute.svd import multiply_in_parallel, principal_axes, right_singular_vectors
from stook.features.bags import Bag, PieceBag, TermBag, VectorBag, shared_terms
from stook.features.corpus import Corpus
from stook.features.languages import ENGLISH
from stook.features.spaces import LatentSpace, Projection, centred, mean_direction, unit_sum
from stook.features.views import Views
from stook.features.vocabulary import Vocabulary
from stook.features.word_vectors import WordVectors

_DIMENSIONS = 128
_LSA_DIMENSIONS, _LSA_DIMENSIONS_IF_FEW = 64, 96  # More help a little, and cost little among a few thousand texts.
_FEW = 5000
# Against 1 for the static vectors, LSA weighs by the texts' length: a long text brings its own context.
_TERMS_FOR_EQUAL_WEIGHT = 60
_LSA_WEIGHTS = (0.45, 2.0)
_VECTOR_WEIGHT = 1.5
# What words count for beside the user's own vectors, or where they would divide one language from another.
_WORDS_IN_SUPPORT = 0.35
_COMMON_TERMS = 1000
# Each of these four pairs is for the least reliance on contexts, and for the most.
_RARE_WORDING = (4_000, 20_000)  # the number of documents, times the share of their terms that are not common
_CONTEXT_WEIGHTS = (1.2, 5.0)  # against 1 for the first vector
_CONTEXT_ROUNDS = (1, 3)
_CONTEXT_CONTRASTS = (0.0, 0.7)  # a power of a context's length, which is short if its term is used everywhere
_CONTEXT_SHRINKAGE = 0.3  # about one more use of the term, in a document that says nothing
_MOST_TERMS = 50_000
_ROWS_FOR_AXES = 4000


class _Share(NamedTuple):
    """A projection in the making, with the sample's rows."""

    bag: Bag
    rows: Rows
    table: np.ndarray
    weight: float


def learn_latent_space(
    sample: Corpus,
    view_weights: Mapping[str, float],
    vectors: WordVectors,
    views: Views,
    random: np.random.Generator,
) -> tuple[LatentSpace, np.ndarray]:
    """The space, and the sample's vectors in it."""
    runner = sample.runner
    is_english = all(each.languages in ([], [ENGLISH]) for each in sample.vocabularies.values())
    if views.vector_width and not (views.encoder and is_english):
        view_weights = {view: _WORDS_IN_SUPPORT * weight for view, weight in view_weights.items()}
    shares = _in_common_axes(
        runner, _first_shares(sample, view_weights, vectors, views.vector_width, is_english, random)
    )
    projected = [_projected(runner, share) for share in shares]
    reliance = 0 if views.vector_width else max(_reliance(sample.vocabularies[view]) for view in view_weights)
    for _ in range(round(_between(_CONTEXT_ROUNDS, reliance))):
        so_far = unit_sum(*(part for _, part in projected))
        for at, share in enumerate(shares):
            if isinstance(share.bag, TermBag):
                del projected[at]  # Its table is as large as the one about to be made.
                weight = view_weights[share.bag.view] * _between(_CONTEXT_WEIGHTS, reliance)
                contexts = _contexts(runner, share.rows, so_far, _between(_CONTEXT_CONTRASTS, reliance))
                projected.insert(at, _projected(runner, _with_contexts(runner, share, contexts, weight)))
                del contexts
        del so_far
    projections, parts = zip(*projected, strict=True)
    return LatentSpace(projections), unit_sum(*parts)


def _first_shares(
    sample: Corpus,
    view_weights: Mapping[str, float],
    vectors: WordVectors,
    vector_width: int,
    is_english: bool,
    random: np.random.Generator,
) -> list[_Share]:
    shares = []
    for view, weight in view_weights.items():
        vocabulary = sample.views[view].vocabulary
        if width := min(shared_terms(vocabulary), _MOST_TERMS):
            terms = TermBag.of(view, vocabulary, "sublinear", width)
            rows = stacked(terms.rows(sample).lazily(unit).values())
            dimensions = _LSA_DIMENSIONS_IF_FEW if rows.shape[0] <= _FEW else _LSA_DIMENSIONS
            axes = right_singular_vectors(sample.runner, rows, dimensions, random)
            length = rows.nnz / rows.shape[0] * (1 if is_english else 2)  # The static vectors know English best.
            trust = float(np.clip(length / _TERMS_FOR_EQUAL_WEIGHT, *_LSA_WEIGHTS))
            shares.append(_Share(terms, rows, axes, trust * weight))
        if not vocabulary.listed:
            pieces = PieceBag(view, vectors.pieces)
            shares.append(_Share(pieces, stacked(pieces.rows(sample).values()), vectors.table, weight))
    if vector_width:
        bag = VectorBag(vector_width)
        shares.append(_Share(bag, bag.rows(sample).joined(), np.eye(vector_width, dtype=np.float32), _VECTOR_WEIGHT))
    return shares


def _reliance(vocabulary: Vocabulary) -> float:
    """From 0 to 1: how much wording there is that only contexts can explain."""
    frequencies = vocabulary.frequencies[: shared_terms(vocabulary)]
    rare_share = frequencies[_COMMON_TERMS:].sum() / max(1, frequencies.sum())
    return float(np.interp(rare_share * vocabulary.documents, _RARE_WORDING, (0, 1)))


def _between(ends: tuple[float, float], reliance: float) -> float:
    return float(np.interp(reliance, (0, 1), ends))


def _projected(runner: Runner, share: _Share) -> tuple[Projection, np.ndarray]:
    """A share's projection, and its part of each of the sample's vectors."""
    sums = multiply_in_parallel(runner, share.rows, share.table)
    mean = mean_direction(sums)
    return Projection(share.bag, share.table, mean, share.weight), centred(sums, mean, share.weight)


def _in_common_axes(runner: Runner, shares: list[_Share]) -> list[_Share]:
    """Turn the shares' tables to the principal axes of their concatenation, where they can be added."""
    directions = [_projected(runner, _in_brief(share))[1] for share in shares]
    axes = principal_axes(runner, np.hstack(directions))[1][:, :_DIMENSIONS]
    own_axes = [as_rows(each) for each in np.split(axes, np.cumsum([share.table.shape[1] for share in shares])[:-1])]
    parts = [multiply_in_parallel(runner, *pair) for pair in zip(directions, own_axes, strict=True)]
    scale = _mean_length(np.sum(parts, axis=0))
    return [
        share._replace(table=multiply_in_parallel(runner, share.table, axes), weight=_mean_length(part) / scale)
        for share, axes, part in zip(shares, own_axes, parts, strict=True)
    ]


def _in_brief(share: _Share) -> _Share:
    """With its first rows, and only as much of its table as they use."""
    rows = share.rows[:_ROWS_FOR_AXES]
    used = slice(None) if is_dense(rows) else np.flatnonzero(np.bincount(rows.indices))
    return share._replace(rows=as_rows(rows[:, used]), table=as_rows(share.table[used]))


def _contexts(runner: Runner, rows: Rows, vectors: np.ndarray, contrast: float) -> np.ndarray:
    uses = as_rows(rows.T)
    sums = multiply_in_parallel(runner, uses, vectors)
    factors = 1 / (np.abs(uses).sum(axis=1) + np.float32(_CONTEXT_SHRINKAGE))
    sums *= (factors * (factors * np.sqrt(squared_norms(sums))) ** contrast)[:, None]
    return sums


def _with_contexts(runner: Runner, share: _Share, contexts: np.ndarray, weight: float) -> _Share:
    rows = share.rows[:_ROWS_FOR_AXES]
    own_sums, context_sums = (multiply_in_parallel(runner, rows, table) for table in (share.table, contexts))
    own, added = np.float32(share.weight / _spread(own_sums)), np.float32(weight / _spread(context_sums))
    contexts *= added / own
    contexts += share.table
    return share._replace(table=contexts, weight=_spread(own * own_sums + added * context_sums))


def _mean_length(vectors: np.ndarray) -> float:
    return float(np.sqrt(squared_norms(vectors)).mean()) or 1.0


def _spread(vectors: np.ndarray) -> float:
    return _mean_length(vectors - vectors.sum(axis=0) / np.float32(len(vectors) + 1))
