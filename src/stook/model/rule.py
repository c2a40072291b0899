"""The one assignment rule. A fit, `assign`, an edit and an update all place documents by it.

A method's scorer picks a *component*. Branches, added by edits and updates, may then hand the document on to a later
component, and a pin overrides both. Components map to clusters. Nothing that is added refits what was there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from stook.algorithms.discriminant import Linear
from stook.compute.collection import Block
from stook.compute.products import multiply, sums_by_label
from stook.compute.rows import as_rows, unit
from stook.model.scorers import AnyScorer

STAY = -1  # as a branch's target: leave the document where it is
NO_CLUSTER = 0  # cluster ids start at 1

_TEMPERATURE = 0.08  # a lead of this much in cosine makes one centre e times as likely as another


class Seen(NamedTuple):
    """Some texts as the rule sees them."""

    block: Block  # in the method's own space
    vectors: np.ndarray  # in the latent space
    evidence: np.ndarray  # from 0 to 1: how much of each is in words that the model knows

    @staticmethod
    def joined(parts: Sequence["Seen"]) -> "Seen":
        blocks, vectors, evidence = zip(*parts, strict=True)
        return Seen(Block.joined(blocks), np.concatenate(vectors), np.concatenate(evidence))

    def take(self, chosen: np.ndarray) -> "Seen":
        return Seen(self.block.take(chosen), self.vectors[chosen], self.evidence[chosen])

    @property
    def latent(self) -> Block:
        return self.block._replace(rows=self.vectors)


class Placement(Struct, frozen=True):
    """Where some texts are. `seconds` has the nearest component of another cluster, or the text's own if none is."""

    components: np.ndarray
    seconds: np.ndarray
    confidences: np.ndarray

    def take(self, chosen: np.ndarray) -> "Placement":
        return Placement(self.components[chosen], self.seconds[chosen], self.confidences[chosen])


class Branch(Struct, frozen=True):
    """A local scorer in the latent space, for the documents that reach one of the components `under`."""

    under: np.ndarray
    scorer: Linear
    targets: np.ndarray  # a component for each of its columns, or STAY


class Rule(Struct, frozen=True):
    """Attributes:
    is_open: For each of the scorer's components, whether it may be picked.
    pinned_keys: The content hashes, sorted, of the texts that are pinned to `pinned_components`.
    cluster_of: Each component's cluster, or NO_CLUSTER if no document can end there.
    centres: A column for each component: its members' mean direction in the latent space.
    typical: For each component, the cosine between a typical member and that centre.
    later_stems: The keys of the stems that updates have made known.
    """

    scorer: AnyScorer
    is_open: np.ndarray
    branches: tuple[Branch, ...]
    pinned_keys: np.ndarray
    pinned_components: np.ndarray
    cluster_of: np.ndarray
    centres: np.ndarray
    typical: np.ndarray
    later_stems: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))

    @staticmethod
    def of(scorer: AnyScorer, is_open: np.ndarray, dimensions: int) -> "Rule":
        nothing = np.zeros(0, np.int32)
        bare = Rule(scorer, is_open, (), nothing.astype(np.uint64), nothing, nothing, *_unmeasured(dimensions, 0))
        return bare.with_components(len(is_open))

    def __len__(self) -> int:
        return len(self.cluster_of)

    def choose(self, scores: np.ndarray, vectors: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """Each text's component, given what the scorer made of it."""
        components: np.ndarray = np.where(self.is_open, scores, -np.inf).argmax(axis=1).astype(np.int32)
        for branch in self.branches:
            reached = np.flatnonzero(np.isin(components, branch.under))
            targets = branch.targets[branch.scorer.of(vectors[reached]).argmax(axis=1)]
            components[reached] = np.where(targets == STAY, components[reached], targets)
        is_pinned, places = self._pins(keys)
        components[is_pinned] = self.pinned_components[places]
        return components

    def judge(self, components: np.ndarray, seen: Seen) -> Placement:
        """Confidence is high for a text in known words, as near its centre as most, and clearly far from others."""
        everyone = np.arange(len(components))
        cosines = multiply(seen.vectors, self.centres)
        own = cosines[everyone, components]
        is_rival = (self.cluster_of != self.cluster_of[components, None]) & (self.cluster_of != NO_CLUSTER)
        cosines[~is_rival] = -2
        seconds = cosines.argmax(axis=1)
        clarity = 0.5 + 0.5 * np.tanh((own - cosines[everyone, seconds]) / (2 * _TEMPERATURE))
        closeness = np.tanh(2 * (own / self.typical[components]).clip(min=0) ** 2)
        confidences = (seen.evidence * closeness * clarity).astype(np.float32)
        confidences[self._pins(seen.block.keys)[0]] = 1
        seconds = np.where(is_rival[everyone, seconds], seconds, components).astype(np.int32)
        return Placement(components, seconds, confidences)

    def with_components(self, count: int) -> "Rule":
        """Room for more components, which belong to no cluster yet."""
        centres, typical = _unmeasured(len(self.centres), count)
        return replace(
            self,
            cluster_of=np.append(self.cluster_of, np.full(count, NO_CLUSTER, np.int32)),
            centres=np.hstack([self.centres, centres]),
            typical=np.append(self.typical, typical),
        )

    def with_branch(self, under: np.ndarray, scorer: Linear, staying: int = 0) -> "Rule":
        """A new component for each of a scorer's columns, but for the first `staying`, which leave documents be."""
        added = len(scorer.biases) - staying
        targets = np.append(np.full(staying, STAY), len(self) + np.arange(added)).astype(np.int32)
        return replace(self.with_components(added), branches=(*self.branches, Branch(under, scorer, targets)))

    def keeping_only(self, components: np.ndarray) -> "Rule":
        """With every other component closed, so that no later document can end where no cluster is."""
        is_open = np.isin(np.arange(len(self.is_open)), components)
        branches = []
        for branch in self.branches:
            kept = np.flatnonzero(np.isin(branch.targets, components) | ((branch.targets == STAY) & is_open.any()))
            if len(kept):
                branches.append(Branch(branch.under, branch.scorer.only(kept), branch.targets[kept]))
        return replace(self, is_open=is_open, branches=tuple(branches))

    def with_pins(self, keys: np.ndarray, components: np.ndarray) -> "Rule":
        keys, newest = np.unique(np.append(keys, self.pinned_keys), return_index=True)
        components = np.append(components, self.pinned_components).astype(np.int32)[newest]
        return replace(self, pinned_keys=keys, pinned_components=components)

    def without_pins_to(self, components: np.ndarray) -> "Rule":
        kept = ~np.isin(self.pinned_components, components)
        return replace(self, pinned_keys=self.pinned_keys[kept], pinned_components=self.pinned_components[kept])

    def with_clusters(self, components: np.ndarray, clusters: np.ndarray | int) -> "Rule":
        cluster_of = self.cluster_of.copy()
        cluster_of[components] = clusters
        return replace(self, cluster_of=cluster_of)

    def measured(self, components: np.ndarray, vectors: np.ndarray) -> "Rule":
        """With the centres and typical cosines of those components that have members among some vectors."""
        present, labels, sizes = np.unique(components, return_inverse=True, return_counts=True)
        centres, typical = self.centres.copy(), self.typical.copy()
        sums = sums_by_label(vectors, labels, np.ones(len(labels)), len(present))
        centres[:, present] = unit(sums).T
        # The length of the mean is the members' mean cosine with it.
        typical[present] = (np.linalg.norm(sums, axis=1) / sizes).clip(min=1e-3)
        return replace(self, centres=as_rows(centres), typical=typical)

    def components_of(self, cluster: int) -> np.ndarray:
        return np.flatnonzero(self.cluster_of == cluster)

    def latent_direction(self, component: int, *, is_native: bool) -> np.ndarray:
        """What draws a latent vector to a component. `is_native` says that the scorer works in that space."""
        if is_native and component < len(self.is_open) and len(self.is_open) > 1:
            return self.scorer.direction(component)
        others = (self.cluster_of != NO_CLUSTER) & (self.cluster_of != self.cluster_of[component])
        direction: np.ndarray = self.centres[:, component] - self.centres[:, others].sum(axis=1) / max(1, others.sum())
        return direction

    def _pins(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_pinned = np.isin(keys, self.pinned_keys)
        return is_pinned, self.pinned_keys.searchsorted(keys[is_pinned])


def _unmeasured(dimensions: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros((dimensions, count), np.float32), np.ones(count, np.float32)
