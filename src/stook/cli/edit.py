from typing import Annotated, Literal

from cyclopts import Parameter

import stook
from stook.cli import EDITS
from stook.cli.options import Folder, Json, Threads
from stook.cli.output import one_line, print_json, print_table, say
from stook.cli.watching import watching
from stook.errors import StookError

Action = Literal["rename", "merge", "split", "move", "undo"]


def edit(
    folder: Folder,
    action: Action,
    /,
    *arguments: str,
    label: str | None = None,
    parts: Annotated[int | None, Parameter(name=["-k", "--parts"])] = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Correct the clusters.

    Args:
        arguments: Clusters by id or label, and documents by id.
        label: For merge: the label of the merged cluster.
        parts: For split: how many parts. The default is 2.
    """
    with watching(), stook.edit(folder, threads) as model:
        match action, arguments, label, parts:
            case "rename", [cluster, new_label], None, None:
                done = model.rename(cluster, new_label)
            case "merge", [_, _, *_], _, None:
                done = model.merge(*arguments, label=label)
            case "split", [cluster], None, _:
                done = model.split(cluster, 2 if parts is None else parts)
            case "move", [*documents, cluster], None, None if documents:
                done = model.move(documents, cluster)
            case "undo", [], None, None:
                done = model.undo()
            case _:
                raise StookError(f"Write it as: stook edit {folder} {action} {EDITS[action]}".rstrip())
    if json:
        print_json(done)
        return
    say(one_line(done.change[0].upper() + done.change[1:] + "."))
    if done.clusters:
        print_table(["cluster", "size", "label"], ([each.id, each.size, each.label] for each in done.clusters))
