from collections import Counter
from math import log

import numpy as np
import pytest

from stook.compute.packed import Packed
from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.features.corpus import Corpus
from stook.features.texts import Texts
from stook.features.views import TEXT
from stook.search.bm25 import BM25
from stook.search.index import index_part, word_views
from stook.search.names import name_keys
from stook.search.postings import keyed_counts
from stook.search.ranking import Asked, Ranker

WORDS = [f"{a}{b}{c}x" for a in "bdgk" for b in "aiou" for c in "lmnprt"]  # each is its own stem


def shard(texts):
    return Texts(np.arange(len(texts), dtype=np.uint64), {TEXT: Packed.of([text.encode() for text in texts])})


def random_texts(random, count, longest):
    return [" ".join(random.choice(WORDS, random.integers(3, longest), replace=True)) for _ in range(count)]


def indexed(pieces, vectors, components=None, factors=None):
    """The vocabulary is learnt from the first piece alone, as it is before an update."""
    vocabularies = Corpus.learn(Shards.of(Runner(1), [shard(pieces[0])]), (TEXT,)).vocabularies
    components = np.zeros(len(vectors), np.int32) if components is None else components
    parts, start = [], 0
    for piece in pieces:
        span = slice(start, start := start + len(piece))
        own = None if factors is None else factors[span]
        parts.append(index_part(Corpus.alone(shard(piece), vocabularies), vectors[span], components[span], own))
    return parts, lambda texts: Corpus.alone(shard(texts), vocabularies)


def directions(random, count, width=32):
    return unit(random.standard_normal((count, width), np.float32))


def everyone(parts):
    return [np.ones(len(part), bool) for part in parts]


def test_bm25_over_parts_is_the_textbook_formula_over_the_whole():
    random = np.random.default_rng(0)
    texts = random_texts(random, 90, 30) + ["zebra " + text for text in random_texts(random, 5, 30)]
    parts, corpus = indexed([texts[:40], texts[40:]], directions(random, len(texts)))
    query = [WORDS[3], WORDS[50], "zebra", "absent"]

    counts = [Counter(text.split()) for text in texts]
    mean = np.mean([each.total() for each in counts])
    users = {word: sum(word in each for each in counts) for word in query}
    rarity = {word: log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for word, n in users.items()}
    expected = [
        sum(rarity[word] * each[word] / (each[word] + 1.2 * (0.25 + 0.75 * each.total() / mean)) for word in query)
        for each in counts
    ]

    bm25 = BM25([part.words for part in parts])
    sought = bm25.seek(*keyed_counts(word_views(corpus([" ".join(query)]))))
    scores = [np.zeros((1, len(part)), np.float32) for part in parts]
    for number, each in enumerate(scores):
        bm25.add(each, number, sought, np.ones(1, np.float32))
    np.testing.assert_allclose(np.hstack(scores)[0] * sum(rarity.values()), expected, rtol=1e-4)


def test_stored_vectors_are_unit_rows_close_to_the_originals():
    random = np.random.default_rng(1)
    vectors = directions(random, 50, 128)
    [part], _ = indexed([random_texts(random, 50, 8)], vectors)
    stored = part.vectors(np.arange(50))
    assert stored.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(stored, axis=1), 1, atol=1e-5)
    assert (stored * vectors).sum(axis=1).min() > 0.9995


def test_nearest_cells_give_the_nearest_neighbours():
    random = np.random.default_rng(2)
    subjects = random.integers(60, size=8040)
    vectors = unit(directions(random, 60)[subjects] + 0.7 * directions(random, len(subjects)))
    parts, corpus = indexed([["text"] * 4000] * 2, vectors[:8000], (subjects % 5).astype(np.int32))
    best = Ranker(parts, everyone(parts)).best(Asked(corpus(["unknown"] * 40), vectors[8000:]), 10)
    stored = np.vstack([part.vectors(slice(None)) for part in parts])
    expected = np.argsort(-vectors[8000:] @ stored.T)[:, :10]
    assert np.mean([np.isin(*pair) for pair in zip(expected, best.texts, strict=True)]) >= 0.99


def test_dead_texts_are_never_found_and_ties_go_to_the_earlier():
    parts, corpus = indexed([["kettle"] * 3] * 2, np.ones((6, 1), np.float32))
    living = [np.array([False, True, True]), np.array([True, False, True])]
    best = Ranker(parts, living).best(Asked(corpus(["kettle"]), np.ones((1, 1), np.float32)), 10)
    assert best.texts.tolist() == [[1, 2, 3, 5, -1, -1]]


def test_topics_decide_between_texts_that_are_otherwise_alike():
    factors = np.array([[0.9, 0.1], [0.1, 0.9]], np.float32)
    parts, corpus = indexed([["bank", "bank"]], np.ones((2, 1), np.float32), factors=factors)
    best = Ranker(parts, everyone(parts)).best(Asked(corpus(["bank"] * 2), np.ones((2, 1), np.float32), factors), 2)
    assert best.texts.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("spelling", ["get_user_by_id", "GetUserByID", "get-user-by-id", " Get user by id "])
def test_a_name_is_the_same_however_it_is_joined(spelling):
    same, other = name_keys([spelling, "getUserByName"]) == name_keys(["getUserById"])
    assert same
    assert not other
