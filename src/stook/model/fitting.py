"""From a method's scorer to a rule under which every cluster has members."""

from typing import NamedTuple

import numpy as np

from stook.algorithms.discriminant import discriminant
from stook.compute.runner import Runner
from stook.model.dividing import divide
from stook.model.rule import Rule, Seen
from stook.model.scorers import AnyScorer

UNCLAIMED = -1


class Reserved(NamedTuple):
    """The texts of a sample that have their clusters before the method runs."""

    is_stock: np.ndarray  # a phrase so often repeated that it is a cluster by itself
    topics: np.ndarray  # the user's topic that claims each text, numbered from 0, or UNCLAIMED

    @property
    def is_free(self) -> np.ndarray:
        is_free: np.ndarray = ~self.is_stock & (self.topics == UNCLAIMED)
        return is_free

    @property
    def topic_count(self) -> int:
        return int(self.topics.max()) + 1

    @property
    def clusters(self) -> int:
        return int(self.is_stock.sum()) + self.topic_count


def settle(
    runner: Runner, scorer: AnyScorer, sample: Seen, scores: np.ndarray, reserved: Reserved, random: np.random.Generator
) -> tuple[Rule, np.ndarray]:
    """The rule, with a provisional cluster for each component that has members, and the components of the topics."""
    rule = Rule.of(scorer, np.ones(scores.shape[1], bool), sample.vectors.shape[1])
    keys, native = sample.block.keys, scores.argmax(axis=1)
    topics = len(rule) + np.arange(reserved.topic_count)
    if len(topics):
        rivals, labels = np.unique(native[reserved.is_free], return_inverse=True)
        classes = reserved.topics + len(rivals)
        classes[reserved.is_free] = labels
        chooser = discriminant(sample.vectors[~reserved.is_stock], classes[~reserved.is_stock])
        rule = rule.with_branch(np.arange(len(rule)), chooser, staying=len(rivals))
    stock = len(rule) + np.arange(reserved.is_stock.sum())
    rule = rule.with_components(len(stock)).with_pins(keys[reserved.is_stock], stock)

    components = rule.choose(scores, sample.vectors, keys)
    wanted = reserved.clusters + scores.shape[1] * reserved.is_free.any()
    rule = rule.keeping_only(np.unique(components))
    indivisible = {*topics.tolist(), *stock.tolist()}
    while True:
        components = rule.choose(scores, sample.vectors, keys)
        rule, sizes = rule.measured(components, sample.vectors), np.bincount(components, minlength=len(rule))
        loosest = np.argsort(-sizes * (1 - rule.typical), kind="stable").tolist()
        parent = next((each for each in loosest if sizes[each] > 1 and each not in indivisible), None)
        if parent is None or np.count_nonzero(sizes) >= wanted:
            return rule.with_clusters(np.flatnonzero(sizes), np.flatnonzero(sizes) + 1), topics
        halves = divide(runner, sample.latent.take(components == parent), 2, random)
        if len(halves.biases) == 2:
            rule = rule.with_branch(np.array([parent]), halves)
        indivisible.add(parent)
