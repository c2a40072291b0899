"""All that a model holds, as immutable data. A change makes a new State that shares most of the old one's arrays."""

from difflib import get_close_matches
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from stook.document import Document
from stook.errors import StookError
from stook.model.catalogue import Catalogue
from stook.model.features import Features
from stook.model.intake import Reading
from stook.model.rule import NO_CLUSTER, Placement, Rule
from stook.model.settings import Settings
from stook.model.tree import Group
from stook.search.index import IndexPart

MOST_UNDOS = 50


class Naming(Struct, frozen=True):
    """What a cluster is called. `examples` are the keys of its most typical texts."""

    label: str
    keywords: tuple[str, ...]
    examples: tuple[int, ...]
    stability: float | None = None


class Segment(Struct, frozen=True):
    """Distinct texts, sorted by key. No text is in two segments.

    Attributes:
        copies: How many rows have each text: none, once an update has replaced them.
    """

    keys: np.ndarray
    copies: np.ndarray
    placement: Placement
    index: IndexPart


class Version(Struct, frozen=True, dict=True):
    """What edits and updates can change."""

    reading: Reading
    catalogue: Catalogue
    segments: tuple[Segment, ...]
    rule: Rule
    names: dict[int, Naming]
    tree: Group

    @cached_property
    def sizes(self) -> dict[int, int]:
        """How many rows each cluster has."""
        rows = sum(np.bincount(each.placement.components, each.copies, len(self.rule)) for each in self.segments)
        totals = np.bincount(self.rule.cluster_of, rows, max(self.names) + 1)
        return {cluster: int(totals[cluster]) for cluster in self.names}

    @cached_property
    def placed(self) -> "Placed":
        living = [(each, each.copies > 0) for each in self.segments]
        return Placed.of([(each.keys[alive], each.placement.take(alive)) for each, alive in living], self.rule)

    def members(self, cluster: int) -> np.ndarray:
        """The keys of a cluster's texts, sorted."""
        is_own = self.rule.cluster_of == cluster
        keys = [each.keys[is_own[each.placement.components] & (each.copies > 0)] for each in self.segments]
        return np.sort(np.concatenate(keys))

    def components_at(self, keys: np.ndarray) -> np.ndarray:
        components = np.zeros(len(keys), np.int32)
        for segment in self.segments:
            places = segment.keys.searchsorted(keys).clip(max=len(segment.keys) - 1)
            components = np.where(segment.keys[places] == keys, segment.placement.components[places], components)
        return components

    def examples(self, cluster: int) -> list[Document]:
        """A cluster's most typical documents, but for any that have since left it."""
        keys = np.array(self.names[cluster].examples, np.uint64)
        keys = keys[self.placed.has(keys)]
        return self.documents(keys[self.placed.at(keys).clusters == cluster])

    def documents(self, keys: np.ndarray) -> list[Document]:
        """The first document that has each of some texts."""
        return self.catalogue.documents(self.catalogue.first_rows(keys).tolist())

    def cluster_named(self, name: int | str) -> int:
        """A cluster's id, given that id or its label."""
        wanted = " ".join(str(name).split()).casefold()
        by_label = {naming.label.casefold(): cluster for cluster, naming in self.names.items()}
        if found := {str(cluster): cluster for cluster in self.names}.get(wanted) or by_label.get(wanted):
            return found
        alike = [by_label[label] for label in get_close_matches(wanted, by_label, 1)]
        guess = "".join(f" Do you mean {each}, {self.names[each].label!r}?" for each in alike)
        raise StookError(f"There is no cluster {name!r}.{guess} `stook show` lists their ids and labels.")


class Change(Struct, frozen=True):
    description: str
    before: Version | None  # None once it is too long ago to undo


class State(Version, frozen=True):
    """Attributes:
    merges: The linkage matrix over the scorer's components, from a method that builds a tree of its own.
    changes: Every edit and update, oldest first.
    next_id: Undoing leaves it alone, so that no id ever means two things.
    """

    settings: Settings
    features: Features
    merges: np.ndarray | None
    changes: tuple[Change, ...]
    next_id: int

    def changed(self, description: str, **fields: object) -> "State":
        before = Version(*(getattr(self, name) for name in Version.__struct_fields__))
        changes = (*self.changes, Change(description, before))
        forgotten = (Change(each.description, None) for each in changes[:-MOST_UNDOS])
        return replace(self, changes=(*forgotten, *changes[-MOST_UNDOS:]), **fields)


class Placed(Struct, frozen=True):
    """Each distinct text's cluster, second choice and confidence, by key."""

    keys: np.ndarray
    clusters: np.ndarray
    seconds: np.ndarray
    confidences: np.ndarray

    @staticmethod
    def of(parts: list[tuple[np.ndarray, Placement]], rule: Rule) -> "Placed":
        """NO_TEXT is among the keys, with NO_CLUSTER, so that every row can be looked up."""
        every_key = np.concatenate([np.zeros(1, np.uint64), *(keys for keys, _ in parts)])
        placements = [placement for _, placement in parts]
        order, nowhere = np.argsort(every_key, kind="stable"), np.full(1, NO_CLUSTER, np.int32)
        clusters = np.concatenate([nowhere, *(rule.cluster_of[each.components] for each in placements)])
        seconds = np.concatenate([nowhere, *(rule.cluster_of[each.seconds] for each in placements)])
        seconds[seconds == clusters] = NO_CLUSTER
        confidences = np.concatenate([np.zeros(1, np.float32), *(each.confidences for each in placements)])
        return Placed(every_key[order], clusters[order], seconds[order], confidences[order])

    def at(self, keys: np.ndarray) -> "Placed":
        order, places = np.argsort(keys), np.empty(len(keys), np.intp)
        places[order] = self.keys.searchsorted(keys[order])  # Keys in order find most of what they need in the cache.
        return Placed(keys, self.clusters[places], self.seconds[places], self.confidences[places])

    def together_with(self, other: "Placed") -> "Placed":
        order = np.argsort(np.append(self.keys, other.keys), kind="stable")
        return Placed(*(np.append(own, more)[order] for own, more in zip(astuple(self), astuple(other), strict=True)))

    def has(self, keys: np.ndarray) -> np.ndarray:
        found: np.ndarray = self.keys[self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)] == keys
        return found
