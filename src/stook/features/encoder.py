"""Sentence encoders. One is data, held whole in the model, so that nothing is downloaded a second time."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.errors import StookError, import_extra
from stook.features.word_vectors import Pieces, WordVectors

_WINDOW = 128  # tokens; what most sentence encoders were trained on
_MOST_WINDOWS = 3
_MOST_TOKENS = 256  # of one text
_LONGEST_TOKENISED = 3000  # characters
_TOKENS_A_BATCH = 512


class StaticEncoder(Struct, frozen=True, tag="static"):
    """A model2vec table: a text is the sum of its tokens' vectors."""

    vectors: WordVectors

    def encode(self, runner: Runner, texts: Sequence[str]) -> np.ndarray:
        return self.vectors.of(texts)


class NeuralEncoder(Struct, frozen=True, dict=True, tag="onnx"):
    """Attributes:
    network: The bytes of an ONNX file.
    uses_first_token: Whether a window's vector is its first token's, and not the mean of all.
    """

    pieces: Pieces
    network: np.ndarray
    uses_first_token: bool

    def encode(self, runner: Runner, texts: Sequence[str]) -> np.ndarray:
        """Windows of one length go together, since padding would cost time and make a vector depend on its batch."""
        windows = [(number, tokens) for number, text in enumerate(texts) for tokens in self._windows(text)]
        by_length = defaultdict(list)
        for place, (_, tokens) in enumerate(windows):
            by_length[len(tokens)].append(place)
        batches = [
            places[start : start + size]
            for length, places in by_length.items()
            for size in [1 if self._is_quantised else max(1, _TOKENS_A_BATCH // length)]
            for start in range(0, len(places), size)
        ]
        _ = self._session  # Made once, before the threads need it.
        pooled = runner.each(lambda batch: self._pooled(np.array([windows[at][1] for at in batch])), batches)
        vectors = np.concatenate(pooled)[np.argsort(np.concatenate(batches))]
        owners, lengths = np.array([(number, len(tokens)) for number, tokens in windows]).T
        sums: np.ndarray = np.add.reduceat(vectors * lengths[:, None], np.searchsorted(owners, np.arange(len(texts))))
        return sums

    def _windows(self, text: str) -> list[list[int]]:
        """All of a text, or if it is long, its opening, its middle and its end."""
        opening, closing = self._frame
        if len(text) <= _LONGEST_TOKENISED:
            tokens = self._tokens(text)
            count = max(1, min(-(-len(tokens) // _WINDOW), _MOST_WINDOWS))
            size = min(-(-len(tokens) // count), _MOST_TOKENS // count)
            pieces = [tokens[start : start + size] for start in _starts(len(tokens), count, size)]
        else:
            size = _LONGEST_TOKENISED // _MOST_WINDOWS
            passages = (text[start : start + size] for start in _starts(len(text), _MOST_WINDOWS, size))
            pieces = [self._tokens(passage)[: _MOST_TOKENS // _MOST_WINDOWS] for passage in passages]
        return [opening + piece + closing for piece in pieces if piece] or [(opening + closing) or [0]]

    def _tokens(self, text: str, *, framed: bool = False) -> list[int]:
        return list(self.pieces.tokenizer.encode(text, add_special_tokens=framed, padding=None, truncation=None).ids)

    def _pooled(self, tokens: np.ndarray) -> np.ndarray:
        offered = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        session = self._session
        outputs = [each.name for each in session.get_outputs()]
        wanted = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        try:
            [states] = session.run([wanted], {each.name: offered[each.name] for each in session.get_inputs()})
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise StookError(f"The encoder does not work as a sentence encoder: {error}") from error
        if states.ndim == 3:
            states = states[:, 0] if self.uses_first_token else states.mean(axis=1)
        vectors: np.ndarray = unit(np.ascontiguousarray(states, np.float32))
        return vectors

    @cached_property
    def _frame(self) -> tuple[list[int], list[int]]:
        """The special tokens that go before and after a text."""
        bare, framed = self._tokens("a"), self._tokens("a", framed=True)
        start = framed.index(bare[0])
        return framed[:start], framed[start + len(bare) :]

    @cached_property
    def _is_quantised(self) -> bool:
        """Such a network scales its numbers by the largest in the batch."""
        return b"DynamicQuantizeLinear" in self.network.tobytes()

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The only switch that works before the library loads.
        runtime = import_extra("onnxruntime", "encoder", "A sentence encoder")
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            return runtime.InferenceSession(self.network.tobytes(), options, ["CPUExecutionProvider"])
        except Exception as error:
            raise StookError(f"Cannot load the encoder, which must be one whole ONNX file: {error}") from error


Encoder = StaticEncoder | NeuralEncoder


def _starts(length: int, count: int, size: int) -> list[int]:
    """Where to start some windows, so that they are spread evenly from end to end."""
    return [(length - size) * part // max(1, count - 1) for part in range(count)]
