"""Picking the best texts of one index part, nearest cells first."""

from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.search.index import Directions, IndexPart


class Best(NamedTuple):
    """For each query, the best texts so far, best first, numbered across all parts. -1 marks an unfilled place."""

    texts: np.ndarray
    scores: np.ndarray

    @staticmethod
    def empty(queries: int, count: int) -> "Best":
        return Best(np.full((queries, count), -1, np.int64), np.zeros((queries, count), np.float32))


def keep_best(
    best: Best,
    scores: np.ndarray,
    part: IndexPart,
    first: int,
    vectors: np.ndarray,
    topics: np.ndarray,
    hopes: np.ndarray,
) -> None:
    """Add dot products to the scores, and offer the sums to `best`.

    `hopes` says how much the dot products are likely to add at most, for each query in each cell. Cells are visited
    from the most hopeful down, and a text whose score could not then make the list is passed over.
    """
    latent, cells = part.latent, part.cells
    shares = part.topics or Directions(latent.codes[:, :0].copy(), latent.scales)
    arrays = latent.codes, latent.scales, shares.codes, shares.scales
    _keep_best(*best, scores, first, vectors, topics, *arrays, hopes, np.argsort(-hopes), cells.starts, cells.members)


@kernel
def _keep_best(
    best_texts: np.ndarray,
    best_scores: np.ndarray,
    scores: np.ndarray,
    first: int,
    vectors: np.ndarray,
    topics: np.ndarray,
    codes: np.ndarray,
    scales: np.ndarray,
    topic_codes: np.ndarray,
    topic_scales: np.ndarray,
    hopes: np.ndarray,
    visits: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
) -> None:
    last = best_texts.shape[1] - 1
    for query in range(len(scores)):
        row, texts, kept = scores[query], best_texts[query], best_scores[query]
        for cell in visits[query]:
            needed = kept[last] - hopes[query, cell]
            for at in range(np.uint64(starts[cell]), np.uint64(starts[cell + 1])):
                position = members[at]
                if row[position] < needed:
                    continue
                near, shared = np.float32(0), np.float32(0)
                for column in range(codes.shape[1]):
                    near += vectors[query, column] * np.float32(codes[position, column])
                for column in range(topic_codes.shape[1]):
                    shared += topics[query, column] * np.float32(topic_codes[position, column])
                score = row[position] + near * scales[position] + shared * topic_scales[position]
                text, place = first + position, last + 1
                # Ties go to the earlier text, so the order of the visits leaves no trace.
                while place and (score > kept[place - 1] or (score == kept[place - 1] and text < texts[place - 1])):
                    place -= 1
                    if place < last:
                        kept[place + 1], texts[place + 1] = kept[place], texts[place]
                if place <= last:
                    kept[place], texts[place] = score, text
