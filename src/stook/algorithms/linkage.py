"""Trees of weighted points, in SciPy's linkage format: Müllner's generic algorithm with Lance-Williams updates.

SciPy's own `linkage` takes no weights and has no cosine between centroids.
"""

from typing import Literal

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.rows import Rows, arrays_of, as_rows, is_dense, reciprocal
from stook.compute.runner import Runner

Method = Literal["ward", "average", "centroid"]
Metric = Literal["euclidean", "cosine"]

_WARD, _MILD_WARD, _AVERAGE, _CENTROID, _CENTROID_ANGLE = range(5)
_RULES = {"ward": _WARD, "mild-ward": _MILD_WARD, "average": _AVERAGE, "centroid": _CENTROID}
_MILDNESS = 0.6
_ROWS_A_BAND = 64


def link(
    points: Rows,
    weights: np.ndarray,
    method: Method | Literal["mild-ward"],
    metric: Metric = "euclidean",
    runner: Runner | None = None,
) -> np.ndarray:
    """Merge the nearest two clusters until one is left. A point of weight 2 acts as two equal points.

    Of equally near pairs, the one with the earliest cluster goes first. Under `cosine`, Ward's method works on the
    points' directions, and the centroid method on the angle between the means of the points as they are given.
    Ward multiplies a squared distance by the harmonic mean of the two weights, and `mild-ward` by a power of that.
    """
    rule = _CENTROID_ANGLE if (method, metric) == ("centroid", "cosine") else _RULES[method]
    masses = weights.astype(np.float64)
    distances, starts, lengths = _distances(runner or Runner(1), as_rows(points), masses, rule, metric)
    merges = _merge(distances, starts, masses * lengths if rule == _CENTROID_ANGLE else masses, rule)
    heights = merges[:, 2].clip(min=0)
    if rule in (_WARD, _AVERAGE):  # These never fall, except by rounding.
        heights = np.maximum.accumulate(heights)
    merges[:, 2] = np.sqrt(heights) if rule in (_WARD, _CENTROID) else heights
    merges[:, :2].sort(axis=1)
    return merges


def cut(merges: np.ndarray, k: int) -> np.ndarray:
    """Each point's cluster before the last k - 1 merges, whatever their heights."""
    labels: np.ndarray = np.unique(_tops(merges, k), return_inverse=True)[1]
    return labels


def above_cut(merges: np.ndarray, k: int) -> np.ndarray:
    """The last k - 1 merges, as a linkage matrix over the clusters that `cut` gives."""
    last = merges[max(0, len(merges) + 1 - k) :]
    return linkage_of(np.unique(last[:, :2], return_inverse=True)[1].reshape(-1, 2), last[:, 2])


def over_items(merges: np.ndarray, point_of_item: np.ndarray) -> np.ndarray:
    """The same tree over the items that its points stand for. The items of one point join first, at height 0."""
    count, pairs = len(point_of_item), []
    nodes = [-1] * (len(merges) + 1)
    for item, point in enumerate(point_of_item.tolist()):
        if nodes[point] >= 0:
            pairs.append((nodes[point], item))
        nodes[point] = item if nodes[point] < 0 else count + len(pairs) - 1
    renamed = np.append(nodes, count + len(pairs) + np.arange(len(merges)))[merges[:, :2].astype(np.intp)]
    every = np.vstack([np.array(pairs, np.intp).reshape(-1, 2), renamed])
    return linkage_of(every, np.append(np.zeros(len(pairs)), merges[:, 2]))


def linkage_of(pairs: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """A linkage matrix from the two nodes that each merge joins, and its height."""
    sizes = [1] * (len(pairs) + 1)
    for left, right in pairs.tolist():
        sizes.append(sizes[left] + sizes[right])
    return np.column_stack([np.sort(pairs, axis=1), heights, sizes[len(pairs) + 1 :]]).astype(np.float64)


def _tops(merges: np.ndarray, k: int) -> np.ndarray:
    count = len(merges) + 1
    made = merges[: max(0, count - k), :2].astype(np.intp)
    parents = np.arange(count + len(made))
    parents[made] = count + np.arange(len(made))[:, None]
    for _ in range(count.bit_length()):
        parents = parents[parents]
    return parents[:count]


def _distances(
    runner: Runner, points: Rows, masses: np.ndarray, rule: int, metric: Metric
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The upper triangle in bands of rows, where `distances[starts[i] + j]` is for i < j, and the points' lengths."""
    count = points.shape[0]
    if is_dense(points):  # Distances come from dot products, which cancel badly far from the origin.
        points = points - (points.mean(axis=0, dtype=np.float64) if metric == "euclidean" else np.zeros(1))
        squares = np.einsum("ij,ij->i", points, points)
    else:
        squares = points.astype(np.float64).power(2).sum(axis=1)
        postings = arrays_of(as_rows(points.T))
    inverse_lengths, half_inverse_masses = reciprocal(np.sqrt(squares)), 0.5 / masses
    firsts = np.arange(count) // _ROWS_A_BAND * _ROWS_A_BAND
    offsets = offsets_of(count - firsts)
    distances = np.empty(offsets[-1], np.float32)

    def fill(first: int) -> None:
        own, later = slice(first, first + _ROWS_A_BAND), slice(first, None)
        if is_dense(points):
            band = points[own] @ points[later].T
        else:
            band = _later_products(*arrays_of(points[own]), *postings, first, count)
        if metric == "cosine":
            band *= -inverse_lengths[own, None]
            band *= inverse_lengths[later]
            band += 1
            band[np.ix_(squares[own] == 0, squares[later] == 0)] = 0  # Rows of zeros are like only each other.
        else:
            band *= -2
            band += squares[own, None]
            band += squares[later]
        if rule in (_WARD, _MILD_WARD):  # Twice the cosine distance is the squared distance between directions.
            inverse_means = half_inverse_masses[own, None] + half_inverse_masses[later]
            band /= (inverse_means if rule == _WARD else inverse_means**_MILDNESS) / (2 if metric == "cosine" else 1)
        elif rule == _AVERAGE and metric == "euclidean":
            np.sqrt(band.clip(min=0), out=band)
        distances[offsets[first] : offsets[first] + band.size] = band.ravel()

    runner.each(fill, range(0, count, _ROWS_A_BAND))
    return distances, offsets[:-1] - firsts, np.sqrt(squares)


@kernel
def _later_products(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    posting_offsets: np.ndarray,
    posted_rows: np.ndarray,
    posted_values: np.ndarray,
    first: int,
    count: int,
) -> np.ndarray:
    """Dot products of the sparse rows from `first` on with the rows after them, through an inverted index."""
    products = np.zeros((len(offsets) - 1, count - first))
    for row in range(len(products)):
        out = products[row]
        for at in range(offsets[row], offsets[row + 1]):
            value, post = np.float64(values[at]), np.int64(posting_offsets[columns[at] + 1]) - 1
            while posted_rows[np.uint64(post)] > first + row:  # The row's own posting ends the walk.
                out[np.uint64(posted_rows[np.uint64(post)] - first)] += value * posted_values[np.uint64(post)]
                post -= 1
    return products


@kernel
def _merge(distances: np.ndarray, starts: np.ndarray, masses: np.ndarray, rule: int) -> np.ndarray:
    """Use up the distances and masses. Under `_CENTROID_ANGLE`, a cluster's mass is the length of its sum.

    Each cluster keeps a lower bound on its distance to the later ones, which is checked only when it is the least.
    """
    count = len(masses)
    merges = np.empty((count - 1, 4))
    live, nearest, nodes = np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty((count, 2))
    bounds = np.empty(count, np.float32)
    for each in range(count):
        live[each], nodes[each, 0], nodes[each, 1] = each, each, 1
    unsearched = count - 1
    left = count
    while left > 1:
        if unsearched:
            unsearched -= 1
            place = unsearched
        else:
            place, least = 0, bounds[live[0]]
            for at in range(1, left - 1):
                if bounds[live[np.uint64(at)]] < least:
                    place, least = at, bounds[live[at]]
            a, b = live[place], nearest[live[place]]
            if not distances[starts[a] + b] > least:
                merge = merges[count - left]
                merge[0], merge[1], merge[2], merge[3] = nodes[a, 0], nodes[b, 0], least, nodes[a, 1] + nodes[b, 1]
                nodes[b, 0], nodes[b, 1] = 2 * count - left, merge[3]
                left -= 1
                for at in range(place, left):
                    live[np.uint64(at)] = live[np.uint64(at + 1)]
                place = _join(distances, starts, masses, rule, live[:left], nearest, bounds, a, b)
        if place < left - 1:
            row, best = starts[live[place]], live[place + 1]
            least = distances[row + best]
            for at in range(place + 2, left):
                distance = distances[np.uint64(row + live[np.uint64(at)])]
                if distance < least:
                    best, least = live[at], distance
            nearest[live[place]], bounds[live[place]] = best, least
    return merges


@kernel
def _mild(one: float, other: float) -> float:
    return float((2 * one * other / (one + other)) ** _MILDNESS)


@kernel
def _join(
    distances: np.ndarray,
    starts: np.ndarray,
    masses: np.ndarray,
    rule: int,
    live: np.ndarray,
    nearest: np.ndarray,
    bounds: np.ndarray,
    a: int,
    b: int,
) -> int:
    """Make `b` stand for `a` and `b` together, and give its place among the live clusters."""
    apart, p, q = distances[starts[a] + b], masses[a], masses[b]
    total, shift, place = p + q, 0.0, 0
    if rule == _CENTROID:
        shift = -p * q * apart / total
    elif rule == _CENTROID_ANGLE:
        total = np.sqrt(max(total * total - 2 * p * q * apart, 1e-60))
        shift = total - p - q
    masses[b] = total
    for at in range(len(live)):
        c = live[at]
        if c == b:
            place = at
            continue
        to_a = distances[np.uint64(starts[c] + a if c < a else starts[a] + c)]
        cell = np.uint64(starts[c] + b if c < b else starts[b] + c)
        to_b, extra = distances[cell], masses[c] if rule == _WARD else 0.0
        if rule == _MILD_WARD:  # The update holds for the squared distances between the means.
            between = p * to_a / _mild(p, masses[c]) + q * to_b / _mild(q, masses[c])
            distances[cell] = (between - p * q / total * apart / _mild(p, q)) / total * _mild(total, masses[c])
        else:
            distances[cell] = ((p + extra) * to_a + (q + extra) * to_b - extra * apart + shift) / (total + extra)
        if c < b and (distances[cell] < bounds[c] or nearest[c] == a):
            nearest[c], bounds[c] = b, min(bounds[c], distances[cell])
    return place
