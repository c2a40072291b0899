import stook
from stook.cli.options import Folder, Json, Threads, Truth
from stook.cli.output import print_json, say
from stook.cli.watching import watching


def report(folder: Folder, /, *, truth: Truth = None, threads: Threads = None, json: Json = False) -> None:
    """Write report.html for a model. With --truth, it has a confusion matrix."""
    with watching():
        path = stook.Model.write_report(folder, truth, threads)
    if json:
        print_json({"files": [str(path)]})
    else:
        say(f"Wrote {path}.")
