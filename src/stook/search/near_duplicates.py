"""Groups of texts that nearly repeat one another, found without comparing all pairs.

A text's *shingles* are its words and its pairs of adjacent words, without case. Two texts are near-duplicates if the
Jaccard similarity of their shingles reaches a threshold. MinHash bands (Broder; Indyk and Motwani) propose pairs, and
each proposal is then checked in full, so no reported link is false.
"""

from collections.abc import Sequence
from math import ceil, floor, log
from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.packed import Packed, offsets_of
from stook.compute.runner import Runner
from stook.features.languages import folded
from stook.features.lexicon import as_words, keys_of
from stook.features.tokens import PART, tokenise_prose
from stook.progress import stage

_MISSED = 0.005  # the chance that no band proposes a pair which is just at the threshold
_BAND_CATCHES = 0.25  # at least, of those pairs
_WIDEST_BAND = 8
_NEIGHBOURS_CHECKED = 256  # in a bucket, so that a template shared by many texts cannot make the work quadratic


class Shingles(NamedTuple):
    """Some texts' shingles as 32-bit hashes, sorted and distinct within each text."""

    hashes: np.ndarray
    offsets: np.ndarray

    @staticmethod
    def of(texts: Packed) -> "Shingles":
        tokens, forms = tokenise_prose(texts)
        is_whole = tokens.links != PART
        words = keys_of(folded(as_words(forms)))[tokens.forms[is_whole]]
        owners = np.arange(len(texts), dtype=np.uint64).repeat(np.diff(tokens.offsets))[is_whole] << np.uint64(32)
        pairs = words[:-1] * np.uint64(0x9E3779B97F4A7C15) + words[1:]
        entries = [owners | words >> np.uint64(32), (owners[1:] | pairs >> np.uint64(32))[owners[1:] == owners[:-1]]]
        ordered = np.sort(np.concatenate(entries))
        distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        sizes = np.bincount((distinct >> np.uint64(32)).astype(np.intp), minlength=len(texts))
        return Shingles(distinct.astype(np.uint32), offsets_of(sizes))

    @staticmethod
    def joined(parts: Sequence["Shingles"]) -> "Shingles":
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return Shingles(np.concatenate([part.hashes for part in parts]), offsets_of(sizes))


def near_duplicates(runner: Runner, shingles: Shingles, threshold: float) -> np.ndarray:
    """For each text, the first text of its group: all those that a chain of near-duplicates joins it to."""
    width = _WIDEST_BAND if threshold == 1 else int(np.clip(floor(log(_BAND_CATCHES, threshold)), 1, _WIDEST_BAND))
    bands = 1 if threshold == 1 else ceil(log(_MISSED, 1 - threshold**width))
    # One hash more than the band has, to order each bucket so that similar texts are neighbours.
    multipliers = np.random.default_rng(0).integers(1 << 32, size=(bands, width + 1), dtype=np.uint32) | np.uint32(1)

    def buckets(band: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys = _band_keys(*shingles, band)
        order = np.argsort(keys, kind="stable")
        return order, keys[order] >> np.uint64(16)

    leaders = np.arange(len(shingles.offsets) - 1)
    with stage("Comparing texts", bands) as advance:
        for start in range(0, bands, runner.threads):
            for order, keys in runner.each(buckets, multipliers[start : start + runner.threads]):
                _join_similar(*shingles, order, keys, threshold, leaders)
                advance(1)
    while not np.array_equal(leaders[leaders], leaders):
        leaders = leaders[leaders]
    return leaders


def similarity(shingles: Shingles, one: int, other: int) -> float:
    return _jaccard(*shingles, one, other)


@kernel
def _band_keys(hashes: np.ndarray, offsets: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
    """48 bits from each text's least hashes under all multipliers but the last, and 16 from the last."""
    keys = np.empty(len(offsets) - 1, np.uint64)
    for text in range(len(keys)):
        key, least = np.uint64(0), np.uint32(0)
        for multiplier in multipliers:
            key, least = (key ^ np.uint64(least)) * np.uint64(0x9E3779B97F4A7C15), np.uint32(0xFFFFFFFF)
            for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
                least = min(least, np.uint32(hashes[at] * multiplier))
        keys[text] = key & ~np.uint64(0xFFFF) | np.uint64(least & 0xFFFF)
    return keys


@kernel
def _join_similar(
    hashes: np.ndarray, offsets: np.ndarray, order: np.ndarray, keys: np.ndarray, threshold: float, leaders: np.ndarray
) -> None:
    """Check the texts that share a key, and join the groups of those that are similar enough."""
    for at in range(len(order)):
        for before in range(at - 1, max(at - _NEIGHBOURS_CHECKED, 0) - 1, -1):
            if keys[before] != keys[at]:
                break
            one, other = _leader(leaders, order[at]), _leader(leaders, order[before])
            if one != other and _jaccard(hashes, offsets, order[at], order[before]) >= threshold - 1e-12:
                leaders[max(one, other)] = min(one, other)


@kernel
def _leader(leaders: np.ndarray, text: int) -> int:
    while leaders[text] != text:
        leaders[text] = leaders[leaders[text]]
        text = leaders[text]
    return text


@kernel
def _jaccard(hashes: np.ndarray, offsets: np.ndarray, one: int, other: int) -> float:
    left, right, shared = offsets[one], offsets[other], 0
    while left < offsets[one + 1] and right < offsets[other + 1]:
        first, second = hashes[left], hashes[right]
        shared += first == second
        left += first <= second
        right += second <= first
    either = offsets[one + 1] - offsets[one] + offsets[other + 1] - offsets[other] - shared
    return float(shared / max(either, 1))
