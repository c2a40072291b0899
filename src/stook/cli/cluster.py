import time
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import stook
from stook.cli.options import Encoder, Flag, Inputs, Json, Reading, Scheduler, Threads, Tuning
from stook.cli.output import counted, print_json, say
from stook.cli.summaries import overview, print_notes, print_tally, print_tree
from stook.cli.watching import watching
from stook.model.settings import Format, Method

_MOST_LINES = 40


def cluster(
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path, Parameter(alias="-o")],
    k: Annotated[int | None, Parameter(name="-k")] = None,
    method: Method = "auto",
    topics: Path | None = None,
    encoder: Encoder = None,
    format: Format = "csv",
    no_report: Flag = False,
    force: Flag = False,
    seed: int = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    json: Json = False,
    reading: Reading = Reading(),  # noqa: B008
    tuning: Tuning = Tuning(),  # noqa: B008
) -> None:
    """Find named clusters in tables, folders, crawls or service descriptions.

    Args:
        out: The folder for the tables, the report and the model.
        k: How many clusters. Without it, the data decides.
        method: The default, or a method from the papers.
        topics: A YAML or JSON file of clusters that should exist, each with a few words or examples.
        format: Of the two tables.
        no_report: Leave out report.html.
        force: Replace a model even if it holds edits or updates.
        seed: The same seed gives the same result.
    """
    started = time.perf_counter()
    with watching():
        from stook.model.store import REPORT, Store, table_names
        from stook.model.tables import check_format

        check_format(format)
        names = [*table_names(format), *[REPORT] * (not no_report)]
        Store(out).check(names, force=force)
        options = {**vars(reading), **tuning.given()}
        model = stook.cluster(
            inputs, k, method, topics=topics, encoder=encoder, threads=threads, client=scheduler, seed=seed, **options
        )
        model.save(out, format=format, report=not no_report, force=force)
    tally = model.summary.input
    print_notes(tally)
    if json:
        print_json({**overview(model), "files": [str(out / each) for each in names]})
        return
    clusters = model.clusters
    print_tally(tally)
    say(f"Found {counted(len(clusters), 'cluster')} in {time.perf_counter() - started:.1f} s.\n")
    print_tree(model.tree, clusters, None if len(clusters) <= _MOST_LINES else 2)
    say(f"\nWrote {', '.join(names)} and model/ in {out}. Look closer with: stook show {out} {clusters[0].id}")
