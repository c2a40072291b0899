from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

import stook
from stook.cli.options import Folder, Json
from stook.cli.output import clipped, counted, one_line, print_json, print_table, say
from stook.cli.summaries import overview, print_notes, print_tally, print_tree
from stook.cli.watching import watching
from stook.errors import StookError

if TYPE_CHECKING:
    from stook.model.explaining import Explanation
    from stook.model.results import Cluster

_LONGEST_TEXT = 600


def show(
    folder: Folder,
    cluster: str | None = None,
    /,
    *,
    doc: str | None = None,
    depth: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    json: Json = False,
) -> None:
    """Show the tree of clusters, one cluster, or why a document is where it is.

    Args:
        cluster: A cluster's id or label.
        doc: A document's id.
        depth: How many levels of the tree to show. 1 is the coarsest reading.
    """
    if cluster is not None and doc is not None:
        raise StookError("Give a cluster or --doc, but not both.")
    model = stook.load(folder)
    if doc is not None:
        with watching():
            explanation = model.explain(doc)
        (print_json if json else _print_explanation)(explanation)
    elif cluster is not None:
        _show_cluster(model, model.cluster_named(cluster), json)
    elif json:
        print_json(overview(model))
    else:
        print_notes(model.summary.input)
        print_tally(model.summary.input)
        say()
        print_tree(model.tree, model.clusters, depth)
        if changes := model.summary.changes:
            say("\n" + one_line(f"{counted(len(changes), 'change')} so far. The latest: {changes[-1]}."))


def _show_cluster(model: "stook.Model", cluster: "Cluster", json: bool) -> None:
    from stook.features.views import display_text

    examples = [{"id": each.id, "text": display_text(each)} for each in model.state.examples(cluster.id)]
    if json:
        print_json({**cluster._asdict(), "documents": examples})
        return
    say(one_line(f"Cluster {cluster.id}: {cluster.label}"))
    say(one_line(counted(cluster.size, "document") + (f", in {' > '.join(cluster.groups)}" if cluster.groups else "")))
    if cluster.stability is not None:
        say(f"Stability: {cluster.stability:.2f}")
    say(one_line(f"Keywords: {', '.join(cluster.keywords)}") + "\n")
    print_table(["id", "typical document"], ([each["id"], str(each["text"])[:_LONGEST_TEXT]] for each in examples))


def _print_explanation(found: "Explanation") -> None:
    from stook.features.views import display_text

    say(one_line(f"Document {found.document.id}"))
    if found.cluster is None:
        say(one_line(f"It has no cluster, because it is {found.status}. {found.document.problem or ''}"))
        return
    say(clipped(one_line(display_text(found.document)), _LONGEST_TEXT) + "\n")
    say(one_line(f"Cluster {found.cluster}: {found.label} (confidence {found.confidence:.2f})"))
    if found.pinned:
        say("It is pinned there, by a move or as a stock phrase.")
    elif found.words:
        say(one_line("Placed by: " + ", ".join(f"{word} {share:.0%}" for word, share in found.words if share >= 0.01)))
    if found.second:
        say(one_line(f"Next nearest: cluster {found.second}, {found.second_label}"))
