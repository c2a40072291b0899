"""What was read, and the clusters, in words."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from stook.cli.output import clipped, counted, one_line, print_table, say, warn

if TYPE_CHECKING:
    from stook.model.model import Model
    from stook.model.results import Cluster
    from stook.model.summary import Tally
    from stook.model.tree import Group

_LONGEST_LABEL = 60


def overview(model: "Model") -> dict[str, object]:
    """What `cluster` and `show` print as JSON."""
    return {**model.summary._asdict(), "clusters": model.clusters, "tree": model.tree}


def print_tally(tally: "Tally", noun: str = "record") -> None:
    kinds = {"with text": tally.clustered, "empty": tally.empty, "unreadable": tally.unreadable}
    parts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    say(f"Read {counted(tally.records, noun)}" + (f": {parts}." if tally.records > tally.clustered else "."))
    if tally.text_columns:
        texts, ids = ", ".join(tally.text_columns), ", ".join(tally.id_columns) or "row numbers"
        say(one_line(f"Text from: {texts}. Ids from: {ids}."))
    if tally.skipped:
        say("Not documents: " + ", ".join(f"{sort} ({count:,})" for sort, count in tally.skipped.items()) + ".")


def print_notes(tally: "Tally") -> None:
    for note in tally.notes:
        warn(f"Note: {note}")
    for problem in tally.problems:
        warn(f"Unreadable: {one_line(problem)}")
    if tally.unreadable > len(tally.problems):
        warn(f"Unreadable: {tally.unreadable - len(tally.problems):,} more. The `reason` column has every cause.")


def print_tree(tree: "Group", clusters: list["Cluster"], depth: int | None = None) -> None:
    by_id = {cluster.id: cluster for cluster in clusters}
    total = max(1, sum(cluster.size for cluster in clusters))
    print_table(
        ["id", "size", "share", "cluster", "keywords"],
        (
            [number, size, f"{size / total:5.0%}", label, keywords]
            for number, size, label, keywords in _lines(tree, by_id, "", depth or len(clusters))
        ),
    )


def _lines(group: "Group", clusters: Mapping[int, "Cluster"], indent: str, depth: int) -> Iterator[tuple[Any, ...]]:
    def size_of(child: "int | Group") -> int:
        return clusters[child].size if isinstance(child, int) else sum(clusters[each].size for each in child.clusters())

    children = sorted(group.children, key=size_of, reverse=True)
    for child in children:
        twig, below = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        twig, below = (indent + twig, indent + below) if group.label else ("", "")
        label = clipped(one_line(clusters[child].label if isinstance(child, int) else child.label), _LONGEST_LABEL)
        if isinstance(child, int):
            yield child, size_of(child), twig + label, ", ".join(clusters[child].keywords[:6])
        else:
            inside = f"({counted(len(child.clusters()), 'cluster')})" if depth == 1 else ""
            yield None, size_of(child), twig + label, inside
            if depth > 1:
                yield from _lines(child, clusters, below, depth - 1)
