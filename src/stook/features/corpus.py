"""Distinct texts, indexed in every view: what a space turns into rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from stook.compute.collection import Block, Collection
from stook.compute.packed import Packed
from stook.compute.rows import Rows
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.features import vocabulary
from stook.features.texts import Texts
from stook.features.views import LISTED_VIEWS
from stook.features.vocabulary import Indexed, Vocabulary


@dataclass(frozen=True)
class Corpus:
    texts: Shards[Texts]
    keys: Shards[np.ndarray]
    views: dict[str, Indexed]

    @staticmethod
    def learn(texts: Shards[Texts], views: tuple[str, ...], stemmer: str | None = None) -> "Corpus":
        indexed = {view: vocabulary.learn(texts.lazily(_view, view), view in LISTED_VIEWS, stemmer) for view in views}
        return Corpus(texts, texts.map(_keys), indexed)

    @staticmethod
    def using(texts: Shards[Texts], vocabularies: Mapping[str, Vocabulary]) -> "Corpus":
        indexed = {view: vocabulary.index(texts.lazily(_view, view), known) for view, known in vocabularies.items()}
        return Corpus(texts, texts.map(_keys), indexed)

    @staticmethod
    def alone(texts: Texts, vocabularies: Mapping[str, Vocabulary]) -> "Corpus":
        """One shard, indexed where it is: inside a step, or for a few documents."""
        return Corpus.using(Shards.of(Runner(1), [texts]), vocabularies)

    def shards(self) -> list["Corpus"]:
        """A corpus of each shard alone."""
        return [
            Corpus(self.texts.only(at), self.keys.only(at), {view: each.shard(at) for view, each in self.views.items()})
            for at in range(len(self.texts))
        ]

    def view(self, name: str) -> Shards[Packed]:
        return self.texts.lazily(_view, name)

    def seen_in(self, views: Iterable[str]) -> "Corpus":
        return Corpus(self.texts, self.keys, {view: self.views[view] for view in views})

    def __len__(self) -> int:
        return sum(self.keys.collect(len))

    @property
    def runner(self) -> Runner:
        return self.keys.runner

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        return {view: indexed.vocabulary for view, indexed in self.views.items()}

    def blocks(self, rows: Shards[Rows]) -> Shards[Block]:
        """Each distinct text counts once, so that a stock phrase cannot outweigh everything else."""
        return rows.lazily(_block, self.keys)

    def collection(self, rows: Shards[Rows]) -> Collection:
        blocks = self.blocks(rows).kept()
        return Collection(blocks, self.keys.collect(len), blocks.first(1).collect(_width)[0])


def _view(texts: Texts, view: str) -> Packed:
    return texts.views[view]


def _keys(texts: Texts) -> np.ndarray:
    return texts.keys


def _block(rows: Rows, keys: np.ndarray) -> Block:
    return Block(rows, np.ones(len(keys), np.float32), keys)


def _width(block: Block) -> int:
    return int(block.rows.shape[1])
