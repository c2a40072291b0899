"""Which phrases tell what a group of clusters is about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stook.compute.rows import as_rows, stacked
from stook.describe.excerpts import Excerpt, spans
from stook.describe.phrases import phrases_of
from stook.describe.spelling import joined, spelled
from stook.describe.wording import CONTENT, wording_of
from stook.features.vocabulary import Indexed
from stook.features.word_vectors import WordVectors

P = dict(eps=0.02, cov=0.7, close=2.0, att=0.45, gain=0.4, rival=0.5, cost=0.85)
_SHORTLIST = 60
_KEYWORDS = 10


class Shortlist(NamedTuple):
    phrases: np.ndarray
    scores: np.ndarray


class Prose:
    def __init__(self, excerpt: Excerpt, indexed: Indexed, vectors: WordVectors) -> None:
        self.excerpt, self.indexed, self.vectors = excerpt, indexed, vectors
        self.wording = wording_of(excerpt, indexed)
        self.shares = excerpt.shares
        self.phrases = phrases_of(self.wording, self.shares)
        texts = np.arange(len(self.shares))
        membership = sparse.csr_array((self.shares, (texts, excerpt.clusters)), shape=(len(texts), len(excerpt.sizes)))
        self.coverage = (self.phrases.presence @ membership).T.tocsr()
        self.weights = np.sqrt(excerpt.sizes)
        self.overall = self.weights @ self.coverage

    def suggest(self, group: Sequence[int]) -> tuple[Iterator[str], tuple[str, ...]]:
        phrases, wording = self.phrases, self.wording
        weights = np.zeros(len(self.weights))
        weights[list(group)] = self.weights[list(group)]
        if not weights.any():
            return iter(()), ()
        total = weights @ self.coverage
        inside = (weights @ self.coverage.sqrt() / weights.sum()) ** 2
        outside = (self.overall - total) / max(self.weights.sum() - weights.sum(), 1e-9)
        strength = inside ** P["cov"] * np.log((total / weights.sum() + P["eps"]) / (outside + P["eps"])).clip(1e-3)
        first = strength * phrases.fluency * np.where(phrases.lengths > 1, 1.5, 1)
        best = np.argsort(-first, kind="stable")[:_SHORTLIST]
        best = best[first[best] > 0]
        if not len(best):
            return iter(()), ()
        lengths, examples = phrases.lengths[best], phrases.starts[phrases.offsets[best]]
        positions, owners = spans(examples, lengths), np.repeat(np.arange(len(best)), lengths)
        content = wording.kinds[positions] == CONTENT
        positions, owners = positions[content], owners[content]
        words = phrases.of_word[positions]
        summed = np.bincount(owners, strength[words] * (inside[best][owners] / inside[words]) ** P["att"])
        summed *= P["cost"] ** (lengths - 1)
        unspaced = wording.unspaced[examples]
        value = np.where(unspaced, strength[best], summed)
        member = weights[self.excerpt.clusters] > 0

        def spell(phrase: int) -> str:
            uses = phrases.uses(phrase)
            return spelled(wording, self.indexed.forms, uses[member[wording.texts[uses]]], phrases.lengths[phrase])

        texts = [spell(each) for each in best.tolist()]
        vectors = self.vectors.of([text.lower() for text in texts])
        norms = np.linalg.norm(vectors, axis=1)
        vectors /= norms[:, None]
        centre = (np.sqrt(strength[best]) * (lengths == 1) + 1e-6) @ vectors
        closeness = (vectors @ centre / np.linalg.norm(centre)).clip(0.05)
        scores = value * phrases.fluency[best] * np.where(unspaced, 0.3, closeness) ** P["close"]
        stems = [set(words[owners == each].tolist()) for each in range(len(best))]
        order = np.argsort(-scores, kind="stable").tolist()
        keywords: list[int] = []
        for each in order:
            if not any(stems[each] <= stems[other] or stems[other] <= stems[each] for other in keywords):
                keywords.append(each)
        presence = phrases.presence[best].toarray()[:, member]
        presence_weights = (self.shares * weights[self.excerpt.clusters])[member]

        def labels() -> Iterator[str]:
            for head in order:
                parts, left = [head], presence_weights * (1 - presence[head])
                while len(parts) < 3:
                    gains = scores * np.sqrt((presence @ left) / (presence @ presence_weights))
                    gains[[any(each & stems[part] for part in parts) for each in stems]] = 0
                    if gains.max() < P["gain"] * scores[head] * len(parts):
                        break
                    parts.append(int(gains.argmax()))
                    left = left * (1 - presence[parts[-1]])
                yield joined([texts[part] for part in parts])

        return labels(), tuple(texts[each] for each in keywords[:_KEYWORDS])
