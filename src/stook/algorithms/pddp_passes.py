"""PDDP's passes over one shard. Each serves several leaves at once, and none copies or centres a row.

A leaf's rows in one shard are a piece. What goes in and out of a pass covers only the columns that each piece uses, so
a small leaf costs little however wide the matrix is.
"""

from typing import NamedTuple

import numpy as np

from stook.compute.collection import Block
from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.rows import arrays_of, is_dense


class Survey(NamedTuple):
    """The pieces of some leaves, one after another."""

    bounds: np.ndarray  # of each piece's columns
    columns: np.ndarray
    moments: np.ndarray  # for each of those columns, the weighted sums of its values and of their squares
    masses: np.ndarray
    sizes: np.ndarray


class Places(NamedTuple):
    """Where the columns of each piece are in a vector that holds the leaves' own vectors, one after another."""

    bounds: np.ndarray
    places: np.ndarray


class Plan(NamedTuple):
    """The pieces that are being split."""

    member_bounds: np.ndarray
    members: np.ndarray
    bounds: np.ndarray
    places: np.ndarray
    columns: np.ndarray


def survey_root(block: Block) -> tuple[np.ndarray, Survey]:
    """Each row's node, which is the root, and the root's piece."""
    count = len(block.weights)
    return np.zeros(count, np.int32), _survey(block, np.array([0, count]), np.arange(count, dtype=np.uint32))


def plan(nodes: np.ndarray, slot_of_node: np.ndarray, places: Places, columns: np.ndarray) -> Plan:
    """Group the rows of the nodes that have a slot, which is a number from 0 up."""
    slots = slot_of_node[nodes]
    members = np.flatnonzero(slots >= 0).astype(np.uint32)
    return Plan(*_grouped(members, slots[members], len(places.bounds) - 1), *places, columns[places.places])


def spread(
    block: Block, plan: Plan, slots: np.ndarray, vector: np.ndarray, shifts: np.ndarray, scales: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For some pieces, Σ f x and Σ f over their rows x, where f = weight × scale × (x·v - shift)."""
    return _sweep(*_entries(block), block.weights, *plan, slots, vector, shifts, scales, True)[:2]


def divide(
    block: Block, nodes: np.ndarray, plan: Plan, normals: np.ndarray, thresholds: np.ndarray, first_child: int
) -> tuple[np.ndarray, Survey]:
    """Send each row to the child on its side of its leaf's hyperplane, and survey the children."""
    slots = np.arange(len(thresholds))
    margins = _sweep(*_entries(block), block.weights, *plan, slots, normals, thresholds, thresholds, False)[2]
    children = np.repeat(2 * slots, np.diff(plan.member_bounds)) + (margins > 0)
    nodes = nodes.copy()
    nodes[plan.members] = first_child + children
    return nodes, _survey(block, *_grouped(plan.members, children, 2 * len(slots)))


def _grouped(members: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")  # Small integers get a radix sort.
    return offsets_of(np.bincount(groups, minlength=count)), members[order]


def _entries(block: Block) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool, int]:
    """Offsets, columns, values, whether all rows share the one list of columns, and the width."""
    count, width = block.rows.shape
    if not is_dense(block.rows):
        return *arrays_of(block.rows), False, width
    offsets = np.arange(count + 1, dtype=np.uint32) * np.uint32(width)
    return offsets, np.arange(width, dtype=np.uint32), block.rows.reshape(-1), True, width


def _survey(block: Block, member_bounds: np.ndarray, members: np.ndarray) -> Survey:
    return Survey(*_moments(*_entries(block), block.weights, member_bounds, members), np.diff(member_bounds))


@kernel
def _moments(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    shared_columns: bool,
    width: int,
    weights: np.ndarray,
    member_bounds: np.ndarray,
    members: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    pieces = len(member_bounds) - 1
    room = min(len(values), pieces * width) + 1
    bounds, masses = np.zeros(pieces + 1, np.int64), np.zeros(pieces)
    found, moments, totals = np.empty(room, np.uint32), np.empty((room, 2)), np.zeros((width, 2))
    used = np.uint64(0)
    for piece in range(pieces):
        for row in members[member_bounds[piece] : member_bounds[piece + 1]]:
            weight, entries = np.float64(weights[row]), values[offsets[row] : offsets[row + 1]]
            picks = columns if shared_columns else columns[offsets[row] : offsets[row + 1]]
            masses[piece] += weight
            for at in range(len(entries)):
                column, value = picks[at], weight * entries[at]
                found[used] = column  # Kept only if it is new. A branch here would be mispredicted too often.
                used += np.uint64(totals[column, 1] == 0)
                totals[column, 0] += value
                totals[column, 1] += max(value * entries[at], 1e-300)
        bounds[piece + 1] = used
        for at in range(np.uint64(bounds[piece]), used):
            moments[at, 0], moments[at, 1] = totals[found[at], 0], totals[found[at], 1]
            totals[found[at], 0] = totals[found[at], 1] = 0
    return bounds, found[:used], moments[:used], masses


@kernel
def _sweep(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    shared_columns: bool,
    width: int,
    weights: np.ndarray,
    member_bounds: np.ndarray,
    members: np.ndarray,
    bounds: np.ndarray,
    places: np.ndarray,
    used: np.ndarray,
    slots: np.ndarray,
    vector: np.ndarray,
    shifts: np.ndarray,
    scales: np.ndarray,
    spreading: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Project each row and, while it is still in the cache, add it to the product."""
    product, factors = np.empty(len(places), np.float32), np.zeros(len(shifts))
    margins = np.empty(len(members), np.float32)
    table = np.empty(2 * width, np.float32)  # A column's input and output share a cache line.
    given, made = table, table[1:]
    one, two = np.uint64(1), np.uint64(2)
    for slot in slots:
        span = range(np.uint64(bounds[slot]), np.uint64(bounds[slot + 1]))
        for at in span:
            given[two * used[at]], made[two * used[at]] = vector[places[at]], 0
        shift, scale, total = shifts[slot], scales[slot], np.float64(0)
        for member in range(np.uint64(member_bounds[slot]), np.uint64(member_bounds[slot + 1])):
            row = members[member]
            start, stop = np.uint64(offsets[row]), np.uint64(offsets[row + one])
            skipped = start if shared_columns else np.uint64(0)
            dot = np.float32(0)
            for at in range(start, stop):
                dot += values[at] * given[two * columns[at - skipped]]
            margins[member] = dot - shift
            if spreading:
                factor = np.float32(weights[row] * scale * (dot - shift))
                total += factor
                for at in range(start, stop):
                    made[two * columns[at - skipped]] += factor * values[at]
        factors[slot] = total
        for at in span:
            product[at] = made[two * used[at]]
    return product, factors, margins
