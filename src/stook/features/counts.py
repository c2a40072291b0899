"""Token sequences to rows of counts."""

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.rows import Sparse, sparse_rows
from stook.features.tokens import NEW_PASSAGE, Tokens


def count(tokens: Tokens, column_of_form: np.ndarray, width: int) -> Sparse:
    """Count each document's tokens into columns, leaving out the forms whose column is negative or past the width.

    A row lists its columns in the order that the document first uses them, which no other document can affect.
    """
    opens_passage = tokens.links == NEW_PASSAGE
    values, columns, offsets = _count(
        tokens.forms, opens_passage, tokens.offsets, tokens.passage_weights, column_of_form.astype(np.int32), width
    )
    return sparse_rows(values.copy(), columns.copy(), offsets, width)


@kernel
def _count(
    forms: np.ndarray,
    opens_passage: np.ndarray,
    bounds: np.ndarray,
    passage_weights: np.ndarray,
    column_of_form: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values, columns = np.empty(len(forms), np.float32), np.empty(len(forms), np.int32)
    offsets, places = np.zeros(len(bounds), np.int64), np.full(width, -1, np.int32)
    used, passage = 0, -1
    for document in range(len(bounds) - 1):
        first = used
        for token in range(np.uint64(bounds[document]), np.uint64(bounds[document + 1])):
            passage += opens_passage[token]
            column = np.uint32(column_of_form[forms[token]])
            if column < width:
                if places[column] < first:
                    places[column], columns[used], values[used] = used, column, 0
                    used += 1
                values[np.uint32(places[column])] += passage_weights[passage]
        offsets[document + 1] = used
    return values[:used], columns[:used], offsets
