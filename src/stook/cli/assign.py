from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import stook
from stook.cli.options import Folder, Id, Inputs, Json, Scheduler, Text, Threads
from stook.cli.output import print_json, print_table, say
from stook.cli.summaries import print_notes, print_tally
from stook.cli.watching import watching


def assign(
    folder: Folder,
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path | None, Parameter(alias="-o")] = None,
    text: Text = (),
    id: Id = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Place new documents in the clusters, without changing the model.

    Args:
        out: A .csv, .xlsx, .jsonl or .parquet file for the assignments. Without it, they are printed.
    """
    with watching():
        from stook.model.exporting import check_target, export

        if out:
            check_target(out, folder)
        model = stook.load(folder, threads)
        assigned = model.assigned(inputs, text=text, id=id, client=scheduler)
        if out:
            export(assigned.table(), out)
    tally = assigned.tally()
    print_notes(tally)
    if not out:
        if json:
            print_json({"input": tally, "assignments": list(assigned)})
        else:
            rows = ([each.id, each.cluster, each.confidence, each.label or f"({each.status})"] for each in assigned)
            print_table(["id", "cluster", "confidence", "label"], rows)
        return
    sizes = [
        {"cluster": cluster, "rows": rows, "label": assigned.names[cluster].label} for cluster, rows in assigned.sizes()
    ]
    if json:
        print_json({"input": tally, "clusters": sizes, "files": [str(out)]})
        return
    print_tally(tally)
    say()
    print_table(["cluster", "rows", "label"], (list(size.values()) for size in sizes))
    say(f"\nWrote {out}.")
