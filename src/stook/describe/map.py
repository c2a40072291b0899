"""A map of unit vectors, on which neighbours lie close together.

The forces are UMAP's (McInnes, Healy and Melville) with a Cauchy kernel, which needs no powers. Where UMAP samples one
edge at a time, each point here takes one step under all its links, and is pushed away by a run of consecutive points.
The points are shuffled first, so such a run is a fair sample that the processor can take eight at a time.
"""

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.neighbours import nearest_neighbours
from stook.compute.products import sums_by_label
from stook.compute.rows import Sparse, arrays_of, as_rows, sparse_rows, unit
from stook.compute.runner import Runner
from stook.compute.svd import principal_axes

MOST_LAID_OUT = 20_000

_LINKS = 10
_ACROSS_CLUSTERS = 0.4  # what a link between two clusters counts for, so that each has a place for its name
_ROUNDS = (150, 600)
_STEPS_IN_ALL = 3_000_000
_PUSHERS = 32
_PUSH = 20.0
_SOFTENING = 0.04
_GRAVITY = 0.6  # over the root of the count, so that a few islands do not drift apart and leave the map empty
_LANDMARKS_A_CLUSTER = 2000
_LANDMARKS_A_POINT = 3
_PLACED_A_JOB = 2000


def lay_out(runner: Runner, vectors: np.ndarray, clusters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Two coordinates for each vector. Beyond MOST_LAID_OUT, a sample is laid out and the rest are placed from it."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    order = random.permutation(len(vectors))
    is_landmark = np.arange(len(order)) < MOST_LAID_OUT
    is_landmark[np.unique(clusters[order], return_index=True)[1]] = True
    landmarks, others = order[is_landmark], order[~is_landmark]
    positions = np.zeros((len(vectors), 2), np.float32)
    if len(landmarks) > 1:
        positions[landmarks] = _settled(runner, as_rows(vectors[landmarks]), clusters[landmarks], random)

    def place(job: tuple[np.ndarray, np.ndarray]) -> None:
        points, known = job
        positions[points] = _among(vectors[points] @ vectors[known].T, positions[known])

    jobs = []
    for cluster in np.unique(clusters[others]):
        points, known = others[clusters[others] == cluster], landmarks[clusters[landmarks] == cluster]
        pieces = np.array_split(points, -(-len(points) // _PLACED_A_JOB))
        jobs += [(piece, known[:_LANDMARKS_A_CLUSTER]) for piece in pieces]
    runner.each(place, jobs)
    positions[others] += random.normal(0, 0.04, (len(others), 2))
    return _lying_flat(positions)


def _settled(runner: Runner, vectors: np.ndarray, clusters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    start = _start(runner, vectors, clusters) + random.normal(0, 0.05, (len(vectors), 2))
    x, y = np.array(start.T, np.float32, order="C")
    rounds = int(np.clip(_STEPS_IN_ALL // len(x), *_ROUNDS))
    shifts = random.integers(len(x), size=rounds)
    forces = np.array([_PUSH, _SOFTENING, _GRAVITY / np.sqrt(len(x))], np.float32)
    _relax(*arrays_of(_links(runner, vectors, clusters)), x, y, shifts, *forces)
    return np.column_stack([x, y])


def _start(runner: Runner, vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The principal plane, with each point drawn most of the way to its cluster's centre so that none starts torn."""
    centres = unit(sums_by_label(vectors, clusters, np.ones(len(clusters)), clusters.max() + 1))
    sample = (vectors[:2000] + 3 * centres[clusters[:2000]]).astype(np.float32)
    axes = principal_axes(runner, sample - sample.mean(axis=0))[1][:, :2]
    plane = np.zeros((len(vectors), 2))
    plane[:, : axes.shape[1]] = vectors @ axes + 3 * (centres @ axes)[clusters]
    plane -= plane.mean(axis=0)
    start: np.ndarray = 3 * plane / max(plane.std(), 1e-6)
    return start


def _links(runner: Runner, vectors: np.ndarray, clusters: np.ndarray) -> Sparse:
    """The neighbour graph, made symmetric. Weights fall with rank, which suits dense and sparse regions alike."""
    count = min(_LINKS, len(vectors) - 1)
    neighbours = nearest_neighbours(runner, vectors, count).indices
    weights = np.where(clusters[neighbours] == clusters[:, None], 1, _ACROSS_CLUSTERS) / (1 + np.arange(count) / 2)
    graph = sparse_rows(weights.ravel(), neighbours.ravel(), np.arange(len(vectors) + 1) * count, len(vectors))
    return as_rows(graph + graph.T)


def _among(similarities: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Each row's place among its nearest landmarks. One that lies far from the very nearest has little say."""
    nearest = []
    for _ in range(min(_LANDMARKS_A_POINT, len(positions))):
        nearest.append(similarities.argmax(axis=1))
        similarities[np.arange(len(similarities)), nearest[-1]] = -2
    places = positions[np.array(nearest)]
    weights = 1 / (1 + ((places - places[0]) ** 2).sum(axis=2, keepdims=True))
    among: np.ndarray = (weights * places).sum(axis=0) / weights.sum(axis=0)
    return among


def _lying_flat(positions: np.ndarray) -> np.ndarray:
    """Turned so that the longer side runs across, as a screen's does."""
    centred = (positions - positions.mean(axis=0)).astype(np.float64)
    turned: np.ndarray = (centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]).astype(np.float32)
    return turned


@kernel
def _relax(
    offsets: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    shifts: np.ndarray,
    push: np.float32,
    softening: np.float32,
    gravity: np.float32,
) -> None:
    size, one, zero = len(x), np.float32(1), np.float32(0)
    pushers = min(_PUSHERS, size)
    push /= np.float32(pushers)
    for turn in range(len(shifts)):
        done = turn / len(shifts)
        rate = np.float32(1.5 * (1 - done))
        # A weak push at first lets the groups gather before they spread.
        strength = push * np.float32(min(1.0, 0.1 + 4 * done))
        first = shifts[turn] % (size - pushers + 1)
        for point in range(size):
            here_x, here_y = x[point], y[point]
            pull_x, pull_y = -gravity * here_x, -gravity * here_y
            stiffness, push_x, push_y = gravity, zero, zero
            for at in range(offsets[point], offsets[point + 1]):
                dx, dy = x[neighbours[at]] - here_x, y[neighbours[at]] - here_y
                force = weights[at] / (one + dx * dx + dy * dy)
                pull_x += force * dx
                pull_y += force * dy
                stiffness += force
            first = first + 1 if first + pushers < size else 0
            for other in range(np.uint64(first), np.uint64(first + pushers)):
                dx, dy = here_x - x[other], here_y - y[other]
                squared = dx * dx + dy * dy
                force = one / ((softening + squared) * (one + squared))
                push_x += force * dx
                push_y += force * dy
            # Dividing by the links' stiffness keeps a well-linked point from overshooting.
            step = rate / (stiffness + np.float32(0.1))
            x[point] = here_x + step * (pull_x + strength * push_x)
            y[point] = here_y + step * (pull_y + strength * push_y)
