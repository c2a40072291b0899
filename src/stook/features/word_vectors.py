"""Static vectors for pieces of words, which know that "refund" is near "reimburse" before they have seen a corpus."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property, lru_cache, partial
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from stook.compute.packed import offsets_of
from stook.compute.rows import Sparse, sparse_rows

_WORDS_A_BATCH = 8192  # An encoding takes far more memory than its ids do.


class Pieces(Struct, frozen=True, dict=True):
    """How words are cut into the pieces that have vectors."""

    definition: np.ndarray  # the bytes of a `tokenizers` JSON file
    count: int

    @staticmethod
    def defined_by(file: Path) -> "Pieces":
        definition = np.fromfile(file, np.uint8)
        return Pieces(definition, Pieces(definition, 0).tokenizer.get_vocab_size())

    def prepare(self) -> None:
        """Start building the tokenizer, which is slow but leaves the interpreter free."""
        _ = self._building

    @property
    def tokenizer(self) -> Any:
        return self._building.result()

    @cached_property
    def _building(self) -> Future[Any]:
        return _built(self.definition.tobytes())

    def of(self, words: Sequence[str]) -> Sparse:
        """A row for each word, counting its pieces."""
        encode = partial(self.tokenizer.encode_batch, add_special_tokens=False, padding=None, truncation=None)
        batches = (words[start : start + _WORDS_A_BATCH] for start in range(0, len(words), _WORDS_A_BATCH))
        pieces = [encoding.ids for batch in batches for encoding in encode(batch)]
        offsets = offsets_of([len(each) for each in pieces])
        columns = np.fromiter(chain.from_iterable(pieces), np.int32, offsets[-1])
        return sparse_rows(np.ones(len(columns)), columns, offsets, self.count)


@lru_cache(maxsize=2)  # A server loads its model afresh after every edit.
def _built(definition: bytes) -> Future[Any]:
    from tokenizers import Tokenizer

    pool = ThreadPoolExecutor(1)
    building = pool.submit(lambda: Tokenizer.from_str(definition.decode()).compile())
    pool.shutdown(wait=False)
    return building


class WordVectors(Struct, frozen=True):
    pieces: Pieces
    table: np.ndarray

    def of(self, words: Sequence[str]) -> np.ndarray:
        return self.summed(self.pieces.of(words))

    def summed(self, pieces: Sparse) -> np.ndarray:
        """A vector for each row of counted pieces."""
        used = np.unique(pieces.indices)
        vectors: np.ndarray = pieces[:, used] @ self.table[used].astype(np.float32)
        return vectors


@cache
def bundled_vectors() -> WordVectors:
    """WordLlama's table, read from its files: importing that package would reconfigure the host's logging."""
    from safetensors.numpy import load_file

    package = Path(str(distribution("wordllama").locate_file("wordllama")))
    [table] = load_file(package / "weights" / "l2_supercat_256.safetensors").values()
    definition = np.fromfile(package / "tokenizers" / "l2_supercat_tokenizer_config.json", np.uint8)
    return WordVectors(Pieces(definition, len(table)), table)
