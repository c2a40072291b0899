"""Gibbs sampling for LDA: one sweep over a shard, and the fold-in of rows under fixed topics.

A sweep visits the tokens word by word. So it needs the counts of one word at a time, and those can travel between
shards as a sparse matrix: no table of terms by topics is ever made. Rows reach the kernels flattened and padded to
whole vectors, and indices are unsigned wherever the compiler would otherwise check their sign.
"""

from typing import NamedTuple

import numpy as np

from stook.compute.collection import Block
from stook.compute.kernel import kernel
from stook.compute.lanes import (
    LANES,
    count_up_to,
    inlined,
    lane,
    load,
    padded_table,
    prefetch,
    running_sums,
    spread,
    store,
    without,
)
from stook.compute.packed import offsets_of
from stook.compute.rows import Sparse, arrays_of, sparse_rows

_MOST_TOKENS_OF_A_COUNT = 256
_TOKENS_OF_LOOKAHEAD = 6
_SWEEPS_OF_BURN_IN = 2


class Priors(NamedTuple):
    k: int
    alpha: float  # added to a document's count of each topic
    beta: float  # added to a topic's count of each word


class Tokens(NamedTuple):
    """A shard's tokens, sorted by word."""

    offsets: np.ndarray  # where each word's tokens start
    documents: np.ndarray
    sizes: np.ndarray  # what a token counts for in its document: 1, unless the counts are fractional
    masses: np.ndarray  # and in its topic, where the row's weight counts too
    document_count: int
    key: np.uint64  # gives each shard random numbers of its own

    @staticmethod
    def of(block: Block) -> "Tokens":
        by_word = block.rows.tocsc()
        offsets, documents, sizes = _tokenised(by_word)
        key = np.bitwise_xor.reduce(block.keys)
        return Tokens(offsets, documents, sizes, sizes * block.weights[documents], len(block.keys), key)


def _tokenised(counts: Sparse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut each count into equal tokens of size 1 or less. A huge count gets larger ones, to bound the work."""
    repeats = np.minimum(np.ceil(counts.data), _MOST_TOKENS_OF_A_COUNT).astype(np.int64)
    sizes = counts.data / np.maximum(repeats, 1).astype(np.float32)
    offsets = offsets_of(repeats)[counts.indptr].astype(np.uint64)
    return offsets, np.repeat(counts.indices.astype(np.uint32), repeats), np.repeat(sizes, repeats)


def word_counts(tokens: Tokens, topics: np.ndarray, k: int) -> Sparse:
    """How often each word has each topic."""
    return sparse_rows(*_tally(tokens.offsets, tokens.masses, topics, k), k)


def sweep(
    tokens: Tokens, topics: np.ndarray, counts: Sparse, totals: np.ndarray, priors: Priors, seed: np.uint64
) -> tuple[np.ndarray, Sparse]:
    """Draw a new topic for each token from its exact conditional, while those of other shards stand still.

    Args:
        counts: The word counts of all shards, this one among them.
        totals: Their sum for each topic.
    """
    k, alpha, beta = priors
    topics, mixtures = topics.copy(), padded_table(tokens.document_count, k).ravel()
    smoothed, inverses, uses, chances = padded_table(4, k)
    smoothed[:k] = totals + beta * counts.shape[0]
    layout = tokens.offsets, tokens.documents, tokens.sizes, tokens.masses
    scratch = mixtures, smoothed, inverses, uses, chances
    _sweep(*layout, topics, *arrays_of(counts), *scratch, k, np.float32(alpha), np.float32(beta), seed ^ tokens.key)
    return topics, word_counts(tokens, topics, k)


def fold_in(block: Block, table: np.ndarray, starts: np.ndarray, k: int, alpha: float, sweeps: int) -> np.ndarray:
    """Each row's expected count of each topic, given a padded table of P(w|z) and a topic to start its tokens in."""
    offsets, words, sizes = _tokenised(block.rows)
    topics = np.repeat(starts.astype(np.uint16), np.diff(offsets).astype(np.int64))
    expected, mixture = padded_table(len(starts), k), padded_table(1, k)[0]
    tables = table.ravel(), expected.ravel(), mixture
    _fold_in(offsets, words, sizes, topics, block.keys, *tables, k, np.float32(alpha), sweeps)
    expected /= np.float32(sweeps)
    return expected[:, :k]


@inlined
def _next_random(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """Knuth's 64-bit congruential generator, of which only the high bits are used."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def _draw(
    short: np.ndarray,
    table: np.ndarray,
    row: int,
    ahead: int,
    k: int,
    current: np.int64,
    own: np.float32,
    chance: np.float32,
) -> tuple[np.int64, np.float32]:
    """A topic in proportion to `short` times a row of `table`, but with mass `own` for the current one; and the sum.

    Many tokens keep their topic, so that is tried first and costs no search. The others search in two steps: for a
    lane, then among the topics that share it.
    """
    sums = spread(0)
    for at in range(0, len(short), LANES):
        prefetch(table, ahead + at)
        sums += without(load(short, at) * load(table, row + at), current - at)
    running = running_sums(sums)
    mass = own + lane(running, LANES - 1)
    target = chance * mass - own
    topic = current
    if target >= 0:
        found = first = min(count_up_to(running, target), LANES - 1)
        target -= lane(running, first) - lane(sums, first)
        for at in range(first, first + len(short) - LANES, LANES):
            target -= short[np.uint64(at)] * table[np.uint64(row + at)] * np.float32(at != current)
            found += LANES * (target >= 0)
        topic = np.int64(found) if found < k else current  # Rounding can carry the search into the padding.
    return topic, mass


@kernel
def _sweep(
    offsets: np.ndarray,
    documents: np.ndarray,
    sizes: np.ndarray,
    masses: np.ndarray,
    topics: np.ndarray,
    count_offsets: np.ndarray,
    count_topics: np.ndarray,
    counts: np.ndarray,
    mixtures: np.ndarray,
    totals: np.ndarray,
    inverses: np.ndarray,
    uses: np.ndarray,
    chances: np.ndarray,
    k: int,
    alpha: np.float32,
    beta: np.float32,
    state: np.uint64,
) -> None:
    """Every count here includes its prior. `uses` are the counts of the word at hand, and `chances` its P(w|z)."""
    width, least_total = len(totals), beta * np.float32(len(offsets) - 1)
    for topic in range(k):
        inverses[topic] = np.float32(1) / totals[topic]
    for at in range(0, len(mixtures), LANES):
        store(mixtures, at, spread(alpha))
    for token in range(len(topics)):
        mixtures[np.uint64(documents[token] * width + topics[token])] += sizes[token]

    for word in range(len(offsets) - 1):
        if offsets[word] == offsets[word + 1]:
            continue
        for at in range(0, width, LANES):
            store(uses, at, spread(beta))
            store(chances, at, spread(beta) * load(inverses, at))
        for at in range(count_offsets[word], count_offsets[word + 1]):
            topic = count_topics[at]
            uses[topic] = beta + counts[at]
            chances[topic] = (beta + counts[at]) * inverses[topic]

        for token in range(offsets[word], offsets[word + 1]):
            old, size, mass, row = np.uint64(topics[token]), sizes[token], masses[token], documents[token] * width
            ahead = documents[min(token + np.uint64(_TOKENS_OF_LOOKAHEAD), np.uint64(len(topics) - 1))] * width
            # The counts without this token are written back only if it moves. The floors absorb rounding.
            in_document = max(mixtures[np.uint64(row) + old] - size, alpha)
            in_word, in_topic = max(uses[old] - mass, beta), max(totals[old] - mass, least_total)
            inverse = np.float32(1) / in_topic
            state, chance = _next_random(state)
            own = in_document * in_word * inverse
            new = np.uint64(_draw(chances, mixtures, row, ahead, k, np.int64(old), own, chance)[0])
            if new != old:
                mixtures[np.uint64(row) + old], uses[old], totals[old] = in_document, in_word, in_topic
                inverses[old], chances[old] = inverse, in_word * inverse
                in_word, in_topic = uses[new] + mass, totals[new] + mass
                inverse = np.float32(1) / in_topic
                uses[new], totals[new], inverses[new], chances[new] = in_word, in_topic, inverse, in_word * inverse
                mixtures[np.uint64(row) + new] += size
                topics[token] = new


@kernel
def _tally(
    offsets: np.ndarray, masses: np.ndarray, topics: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts, found = np.empty(len(topics), np.float32), np.empty(len(topics) + 1, np.uint32)
    ends, sums, last_word = np.zeros(len(offsets), np.uint64), np.zeros(k, np.float32), np.zeros(k, np.uint64)
    end = np.uint64(0)
    for word in range(1, len(offsets)):
        for token in range(offsets[word - 1], offsets[word]):
            topic = topics[token]
            found[end] = topic
            end += np.uint64(last_word[topic] != word)
            last_word[topic] = word
            sums[topic] += masses[token]
        for at in range(ends[word - 1], end):
            counts[at], sums[found[at]] = sums[found[at]], 0
        ends[word] = end
    return counts[:end].copy(), found[:end], ends


@kernel
def _fold_in(
    offsets: np.ndarray,
    words: np.ndarray,
    sizes: np.ndarray,
    topics: np.ndarray,
    keys: np.ndarray,
    table: np.ndarray,
    expected: np.ndarray,
    mixture: np.ndarray,
    k: int,
    alpha: np.float32,
    sweeps: int,
) -> None:
    """Sums each token's whole conditional and not just its draw, which leaves far less noise and no ties."""
    width = len(mixture)
    for document in range(len(keys)):
        state, out, start, stop = keys[document], document * width, offsets[document], offsets[document + 1]
        for at in range(0, width, LANES):
            store(mixture, at, spread(alpha))
        for token in range(start, stop):
            mixture[topics[token]] += sizes[token]

        for done in range(_SWEEPS_OF_BURN_IN + sweeps):
            for token in range(start, stop):
                old, size, row = np.int64(topics[token]), sizes[token], words[token] * width
                in_document = max(mixture[np.uint64(old)] - size, alpha)
                state, chance = _next_random(state)
                own = in_document * table[np.uint64(row + old)]
                new, mass = _draw(mixture, table, row, row, k, old, own, chance)
                if done >= _SWEEPS_OF_BURN_IN:
                    share = size / mass
                    for at in range(0, width, LANES):
                        others = without(load(mixture, at) * load(table, row + at), old - at)
                        store(expected, out + at, load(expected, out + at) + others * spread(share))
                    expected[np.uint64(out + old)] += own * share
                if new != old:
                    mixture[np.uint64(old)] = in_document
                    mixture[np.uint64(new)] += size
                    topics[token] = new
