"""Lines and sentences that a collection repeats, such as menus and signatures, count for less."""

import numpy as np
from msgspec import Struct

from stook.features.tokens import NEW_PASSAGE, Tokens

# A passage may recur this often, and in this share of the documents, before it is discounted.
_FREE_REPEATS = 4
_FREE_SHARE = 0.005


class RepeatedPassages(Struct, frozen=True):
    keys: np.ndarray
    weights: np.ndarray

    @staticmethod
    def found_in(tokens: Tokens) -> "RepeatedPassages":
        documents = np.searchsorted(tokens.offsets, np.flatnonzero(tokens.links == NEW_PASSAGE), "right")
        order = np.argsort(tokens.passage_keys, kind="stable")
        keys, documents = tokens.passage_keys[order], documents[order]
        is_new = (np.diff(keys, prepend=np.uint64(0)) != 0) | (np.diff(documents, prepend=0) != 0)
        keys, repeats = np.unique(keys[is_new & (keys != 0)], return_counts=True)
        allowed = max(_FREE_REPEATS, _FREE_SHARE * (len(tokens.offsets) - 1))
        # However often it recurs, a passage then weighs in all as much as it would at the allowed number.
        return RepeatedPassages(keys[repeats > allowed], (allowed / repeats[repeats > allowed]).astype(np.float32))

    def discounted(self, tokens: Tokens) -> Tokens:
        if not len(self.keys):
            return tokens
        places = np.searchsorted(self.keys, tokens.passage_keys).clip(max=len(self.keys) - 1)
        factors = np.where(self.keys[places] == tokens.passage_keys, self.weights[places], np.float32(1))
        return tokens._replace(passage_weights=tokens.passage_weights * factors)
