"""A vector that a document carries with it, from an encoder or from the user. It is kept at half precision."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from stook.compute.packed import Packed
from stook.compute.rows import as_rows, unit
from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError
from stook.features.encoder import Encoder
from stook.features.views import prose_of
from stook.progress import stage

_STORED = np.dtype("<f2")
_TEXTS_AT_A_TIME = 2000


def with_given_vectors(documents: Iterable[Document], vectors: object) -> Iterator[Document]:
    try:
        rows = np.asarray(vectors, np.float32)
    except (TypeError, ValueError) as error:
        raise StookError(f"`vectors` must be a table of numbers: {error}") from error
    if rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
        raise StookError("`vectors` must have a row of finite numbers for each record.")
    count = 0
    for count, document in enumerate(documents, 1):
        if count <= len(rows):
            yield replace(document, vector=_stored(rows[count - 1 : count])[0])
    if count != len(rows):
        raise StookError(f"There are {len(rows):,} vectors for {count:,} records. Give one for each, in their order.")


def check_given_vectors(vectors: object, width: int) -> None:
    """A model takes the user's vectors if, and only if, it was built from them. `width` is theirs, or else 0."""
    if vectors is not None and not width:
        raise StookError("This model was not built from your own vectors. Leave `vectors` out.")
    if width and np.asarray(vectors).shape[1:] != (width,):
        raise StookError(
            f"This model was built from your own vectors. From Python, give `vectors`: {width} numbers a record."
        )


def encoded(runner: Runner, encoder: Encoder | None, documents: Sequence[Document]) -> Sequence[Document]:
    """The documents, with the encoder's vector for each that has text and no vector yet."""
    if encoder is None:
        return documents
    texts = ["" if each.vector else _without_repeats(prose_of(each)) for each in documents]
    distinct = list(dict.fromkeys(filter(None, texts)))
    vectors: dict[str, bytes] = {}
    with stage("Encoding", len(distinct)) as advance:
        for start in range(0, len(distinct), _TEXTS_AT_A_TIME):
            some = distinct[start : start + _TEXTS_AT_A_TIME]
            vectors.update(zip(some, _stored(encoder.encode(runner, some)), strict=True))
            advance(len(some))
    return [replace(each, vector=vectors[text]) if text else each for each, text in zip(documents, texts, strict=True)]


def width_of(vector: bytes) -> int:
    return len(vector) // _STORED.itemsize


def as_matrix(vectors: Packed, width: int) -> np.ndarray:
    """A row for each vector, of zeros where there is none."""
    rows = np.zeros((len(vectors), width), np.float32)
    rows[np.diff(vectors.offsets) > 0] = vectors.data.view(_STORED).reshape(-1, width)
    return rows


def _stored(rows: np.ndarray) -> list[bytes]:
    return [row.tobytes() for row in unit(as_rows(rows)).astype(_STORED)]


def _without_repeats(prose: str) -> str:
    """A title comes twice for the sake of word counts. An encoder needs it once."""
    return "\n".join(dict.fromkeys(prose.strip().split("\n")))
