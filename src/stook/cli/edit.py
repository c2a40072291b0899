from typing import Annotated, Literal

from cyclopts import Parameter

import stook
from stook.cli.options import Folder, Json, Threads
from stook.cli.output import one_line, print_json, print_table, say
from stook.cli.watching import watching
from stook.errors import StookError

Action = Literal["rename", "merge", "split", "move", "undo"]
_USAGE = {
    "rename": "rename CLUSTER 'NEW LABEL'",
    "merge": "merge CLUSTER CLUSTER... [--label LABEL]",
    "split": "split CLUSTER [-k PARTS]",
    "move": "move DOCUMENT... CLUSTER",
    "undo": "undo",
}


def edit(
    folder: Folder,
    action: Action,
    /,
    *arguments: str,
    label: str | None = None,
    parts: Annotated[int | None, Parameter(name=["-k", "--parts"])] = None,
    to: str | None = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Correct the clusters.

    Args:
        arguments: Clusters by id or label, and documents by id.
        label: For merge: the label of the merged cluster.
        parts: For split: how many parts. The default is 2.
        to: For move: the cluster, in place of the last argument.
    """
    with watching(), stook.edit(folder, threads) as model:
        before = {(each.id, each.label, each.size) for each in model.clusters}
        match action, [*arguments, *[to] * (to is not None)], label, parts, to:
            case "rename", [cluster, new_label], None, None, None:
                model.rename(str(cluster), str(new_label))
            case "merge", [_, _, *_], _, None, None:
                model.merge(*arguments, label=label)
            case "split", [cluster], None, _, None:
                model.split(str(cluster), 2 if parts is None else parts)
            case "move", [*documents, cluster], None, None, _ if documents:
                model.move([str(each) for each in documents], str(cluster))
            case "undo", [], None, None, None:
                undone = model.undo()
            case _:
                raise StookError(f"Write it as: stook edit {folder} {_USAGE[action]}")
    done = f"undid: {undone}" if action == "undo" else model.summary.changes[-1]
    changed = [each for each in model.clusters if (each.id, each.label, each.size) not in before]
    if json:
        print_json({"change": done, "clusters": changed})
        return
    say(one_line(done[0].upper() + done[1:] + "."))
    if changed:
        print_table(["cluster", "size", "label"], ([each.id, each.size, each.label] for each in changed))
