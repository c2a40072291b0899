"""A user's corrections. Each gives a new state, changes later assignments too, and leaves other clusters alone."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import asdict, replace

from stook.compute.runner import Runner
from stook.errors import StookError
from stook.features.texts import NO_TEXT
from stook.model.dividing import divide
from stook.model.naming import checked_label, name
from stook.model.placing import relocated
from stook.model.rule import NO_CLUSTER, Placement, Seen
from stook.model.state import MOST_UNDOS, Naming, State
from stook.model.tree import Group

T = TypeVar("T")

_SAMPLE = 20_000
_BACKGROUND = 3_000


def rename(state: State, cluster: int, label: str) -> State:
    old = state.names[cluster]
    names = {**state.names, cluster: replace(old, label=_checked(state, label, [cluster]))}
    return state.changed(f"renamed {cluster} from {old.label!r} to {names[cluster].label!r}", names=names)


def merge(runner: Runner, state: State, clusters: Sequence[int], label: str | None) -> State:
    """The first cluster takes in the others, and keeps its id and, unless a new one is given, its label."""
    kept, *others = dict.fromkeys(clusters) or [NO_CLUSTER]
    if not others:
        raise StookError("A merge needs at least two different clusters.")
    namings = [state.names[each] for each in (kept, *others)]
    names = {cluster: naming for cluster, naming in state.names.items() if cluster not in others}
    names[kept] = Naming(
        namings[0].label if label is None else _checked(state, label, clusters),
        _interleaved([each.keywords for each in namings]),
        _interleaved([each.examples for each in namings]),
    )
    rule = state.rule.with_clusters(np.flatnonzero(np.isin(state.rule.cluster_of, others)), kept)
    # A document on the border between them is no longer in doubt.
    keys = np.sort(np.concatenate([state.members(each) for each in (kept, *others)]))
    segments = state.segments
    if len(keys):
        segments = tuple(relocated(segments, keys, rule.judge(state.components_at(keys), _see(runner, state, keys))))
    description = f"merged {', '.join(map(str, others))} into {kept}"
    tree = state.tree.replacing(dict.fromkeys(others))
    return state.changed(description, rule=rule, segments=segments, names=names, tree=tree)


def split(runner: Runner, state: State, cluster: int, parts: int) -> State:
    """The parts get new ids, and the old label becomes the group above them."""
    keys, parents = state.members(cluster), state.rule.components_of(cluster)
    if parts < 2:
        raise StookError("A split needs at least two parts.")
    if parts > len(keys):
        raise StookError(f"Cannot split cluster {cluster} in {parts}: it has too few different texts ({len(keys):,}).")
    seen = _see(runner, state, keys)
    scorer = divide(runner, seen.latent.take(slice(_SAMPLE)), parts, np.random.default_rng(state.settings.seed))
    if len(scorer.biases) < parts:
        raise StookError(f"Cannot split cluster {cluster} in {parts}: its documents are too much alike.")
    columns = scorer.of(seen.vectors).argmax(axis=1)
    children, ids = len(state.rule) + np.arange(parts), state.next_id + np.arange(parts)
    largest_first = np.argsort(-np.bincount(columns), kind="stable")
    rule = state.rule.with_branch(parents, scorer).with_clusters(children[largest_first], ids)
    rule = rule.with_clusters(parents, NO_CLUSTER).measured(children[columns], seen.vectors)
    is_pinned = np.isin(keys, rule.pinned_keys)
    rule = rule.without_pins_to(parents).with_pins(keys[is_pinned], children[columns][is_pinned])

    segments = tuple(relocated(state.segments, keys, rule.judge(children[columns], seen)))
    divided = replace(state, rule=rule, segments=segments)
    group = Group(state.names[cluster].label, tuple(ids.tolist()))
    names = {**state.names, **name_new(divided, group, keys[:_SAMPLE])}
    del names[cluster]
    return state.changed(
        f"split {cluster} into {', '.join(map(str, group.children))}",
        rule=rule,
        segments=segments,
        names=names,
        tree=state.tree.replacing({cluster: group}),
        next_id=state.next_id + parts,
    )


def move(state: State, documents: Sequence[str], cluster: int) -> State:
    """Pin some documents' texts to a cluster, and so every copy of them, now and later."""
    keys = state.catalogue.keys[[state.catalogue.row_named(each) for each in documents]]
    if not len(keys):
        raise StookError("Name at least one document to move.")
    if NO_TEXT in keys:
        raise StookError(f"Document {documents[int(keys.argmin())]!r} has no text, so it cannot have a cluster.")
    keys = np.unique(keys)
    origins = state.components_at(keys)
    targets = np.full(len(keys), state.rule.components_of(cluster)[0], np.int32)
    segments = relocated(state.segments, keys, Placement(targets, origins, np.ones(len(keys), np.float32)))
    moved = repr(documents[0]) if len(documents) == 1 else f"{len(documents)} documents"
    return state.changed(
        f"moved {moved} to {cluster}", rule=state.rule.with_pins(keys, targets), segments=tuple(segments)
    )


def undo(state: State) -> State:
    if not state.changes:
        raise StookError("There is nothing to undo.")
    if (before := state.changes[-1].before) is None:
        raise StookError(f"Only the latest {MOST_UNDOS} edits and updates can be undone.")
    return replace(state, changes=state.changes[:-1], **asdict(before))


def name_new(state: State, group: Group, members: np.ndarray) -> dict[int, Naming]:
    """Name clusters that are placed but not yet named, against a sample of the rest, in their own vocabulary."""
    keys = np.union1d(members, state.placed.keys[1 : 1 + _BACKGROUND])
    placed, taken = state.placed.at(keys), [naming.label for naming in state.names.values()]
    corpus = state.features.fresh_corpus(state.documents(keys))
    return name(state.features, corpus, placed.clusters, placed.confidences, group, taken)[0]


def _see(runner: Runner, state: State, keys: np.ndarray) -> Seen:
    def see(some: np.ndarray) -> Seen:
        return state.features.see(state.features.corpus_of(state.documents(some))[1], state.rule.later_stems)

    return Seen.joined(runner.each(see, np.split(keys, range(_SAMPLE, len(keys), _SAMPLE))))


def _checked(state: State, label: str, own: Sequence[int]) -> str:
    label = checked_label(label)
    for cluster, naming in state.names.items():
        if cluster not in own and naming.label.casefold() == label.casefold():
            raise StookError(
                f"Cluster {cluster} is already called {naming.label!r}. Merge them, or choose another label."
            )
    return label


def _interleaved(lists: Sequence[tuple[T, ...]]) -> tuple[T, ...]:
    """The first of each list, then the second of each, up to the length of the longest."""
    longest = max(map(len, lists))
    return tuple(dict.fromkeys(each[at] for at in range(longest) for each in lists if at < len(each)))[:longest]
