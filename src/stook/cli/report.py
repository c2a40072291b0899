import stook
from stook.cli.options import Folder, Json
from stook.cli.output import print_json, say
from stook.cli.watching import watching


def report(folder: Folder, /, *, truth: str | None = None, json: Json = False) -> None:
    """Write report.html for a model.

    Args:
        truth: Known classes for the confusion matrix, as for `stook evaluate`.
    """
    with watching():
        path = stook.Model.write_report(folder, truth)
    if json:
        print_json({"files": [str(path)]})
    else:
        say(f"Wrote {path}.")
