"""The default method: smooth unit vectors over their neighbour graph, then find the dense groups that this leaves."""

from typing import NamedTuple

import numpy as np

from stook.algorithms.cluster_count import best_cut
from stook.algorithms.kmeans import kmeans
from stook.algorithms.linkage import cut, link
from stook.algorithms.measures import Cosine
from stook.compute.collection import Block, Collection
from stook.compute.neighbours import nearest_neighbours
from stook.compute.products import multiply, sums_by_label
from stook.compute.rows import Sparse, as_rows, sparse_rows, unit
from stook.compute.runner import Runner
from stook.compute.svd import multiply_in_parallel

_CANDIDATES = 20
_MOST_LINKS = 10
_LINKS_A_MEMBER = 0.5  # in a cluster of average size; with more, a small cluster's links must leave it
_HUB_PENALTY = 0.5
_SMOOTHING_ROUNDS = 6
_FEWEST_MICRO_CLUSTERS = 100
_MICRO_CLUSTERS_FOR_A_CHOICE = 250
_MICRO_SAMPLE = 6000
_MEMBERS_FOR_A_STEADY_MEAN = 5
_STRAY = 0.5  # cosine
_MOST_STRAY_CENTRES = 30


class GraphFit(NamedTuple):
    labels: np.ndarray  # from 0 up
    smoothed: np.ndarray


def cluster_points(runner: Runner, block: Block, k: int | None, random: np.random.Generator) -> GraphFit:
    """Cluster some unit rows. Without `k`, the graph decides how many clusters there are.

    Equal rows, such as one form letter under many order numbers, count once. They would have no other neighbours.
    """
    probes = np.random.default_rng(0).standard_normal((block.rows.shape[1], 2))
    _, firsts, twins = np.unique(
        multiply(block.rows, probes).view(np.uint64)[:, 0], return_index=True, return_inverse=True
    )
    if len(firsts) == len(twins) or len(firsts) < (k or 1):
        return _cluster_distinct(runner, block, k, random)
    kept = np.sort(firsts)
    fit, places = _cluster_distinct(runner, block.take(kept), k, random), kept.searchsorted(firsts)[twins]
    return GraphFit(fit.labels[places], fit.smoothed[places])


def _cluster_distinct(runner: Runner, block: Block, k: int | None, random: np.random.Generator) -> GraphFit:
    size = len(block.rows)
    if size == 1 or k == 1:
        return GraphFit(np.zeros(size, np.intp), block.rows)
    links = round(np.clip(_LINKS_A_MEMBER * size / (k or np.sqrt(2 * size)), 1, _MOST_LINKS))
    graph = neighbour_graph(runner, block.rows, links)
    points = block.rows
    for _ in range(_SMOOTHING_ROUNDS if 2 * (k or 0) <= size else 0):
        points = unit(multiply_in_parallel(runner, graph, points))
    smoothed = block._replace(rows=points)

    # K-means from random centres splits large clusters and lumps small ones. Ward's merges of many small ones do not.
    wanted = max(_FEWEST_MICRO_CLUSTERS, 3 * k) if k else _MICRO_CLUSTERS_FOR_A_CHOICE
    micro = _micro_clusters(runner, smoothed, wanted, random)
    sizes = np.bincount(micro).astype(np.float32)
    sums = sums_by_label(points, micro, block.weights, len(sizes))
    # With k given, plain Ward would rather halve a large subject than spend a cluster on a small, distant one.
    is_mild = k and sizes.mean() >= _MEMBERS_FOR_A_STEADY_MEAN
    merges = link(as_rows(sums / sizes[:, None]), sizes, "mild-ward" if is_mild else "ward")
    k = min(k, len(sizes)) if k else best_cut(merges, graph, micro, sums)
    start = unit(sums_by_label(sums, cut(merges, k), np.ones(len(sizes)), k))
    return GraphFit(kmeans(Collection.of(runner, smoothed), k, Cosine(), random, start=start).labels, points)


def neighbour_graph(runner: Runner, points: np.ndarray, links: int) -> Sparse:
    """Symmetric weights between each point and its nearest, which fall with rank, and a loop on each point."""
    size = len(points)
    indices, similarities = nearest_neighbours(runner, points, min(_CANDIDATES, 2 * links, size - 1))
    # A bland text is near everything, and would tie unrelated subjects together (Conneau et al.'s CSLS).
    hubness = similarities.clip(min=0).mean(axis=1)
    ranked = np.argsort(_HUB_PENALTY * hubness[indices] - similarities, axis=1, kind="stable")[:, :links]
    columns = np.column_stack([np.arange(size), np.take_along_axis(indices, ranked, axis=1)])
    weights = np.tile(np.append(0.5, 1 / np.sqrt(1 + np.arange(ranked.shape[1]))), size)
    directed = sparse_rows(weights, columns.ravel(), np.arange(size + 1) * columns.shape[1], size)
    return as_rows(directed + directed.T)


def _micro_clusters(runner: Runner, block: Block, wanted: int, random: np.random.Generator) -> np.ndarray:
    if len(block.rows) <= 2 * wanted:
        return np.arange(len(block.rows))
    sample = Collection.of(runner, block.take(slice(max(_MICRO_SAMPLE, 8 * wanted))))
    centres = kmeans(sample, wanted, Cosine(), random, rounds=4).scorer.centres
    cosines = multiply_in_parallel(runner, block.rows, as_rows(unit(centres).T))
    nearest, fits = cosines.argmax(axis=1), cosines.max(axis=1)
    # A subject too small to have been sampled shows as points that are far from every centre.
    strays = np.flatnonzero((fits < _STRAY) & block.rows.any(axis=1))
    points, fits = block.rows[strays], fits[strays]
    for label in range(wanted, wanted + _MOST_STRAY_CENTRES):
        if fits.min(initial=1) >= _STRAY:
            break
        offered = points @ points[fits.argmin()]
        nearest[strays[offered > fits]], fits = label, np.maximum(fits, offered)
    labels: np.ndarray = np.unique(nearest, return_inverse=True)[1]
    return labels
