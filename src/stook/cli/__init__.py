"""The command line. A command's module is imported only when it runs, and holds no logic of its own."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

from cyclopts import App, Parameter

import stook
from stook.errors import StookError

_M_ARENA_MAX = -8
_OPEN_FILES = 24_576
_COMMANDS = {
    "cluster": "Find named clusters in tables, folders, crawls or service descriptions.",
    "show": "Show the tree of clusters, one cluster, or why a document is where it is.",
    "search": "Find documents by text, by example, or by a service's signature.",
    "duplicates": "List exact and near duplicates.",
    "assign": "Place new documents in the clusters, without changing the model.",
    "update": "Add documents. Clusters last, and new subjects get new ones.",
    "edit": "Rename, merge, split, move or undo.",
    "evaluate": "Score the clusters, against known classes if you have them.",
    "compare": "Run several methods at several k, and tabulate and plot their scores.",
    "report": "Write report.html for a model.",
    "serve": "Serve the report and a JSON API, or answer over MCP.",
}
EDITS = {
    "rename": "CLUSTER 'NEW LABEL'",
    "merge": "CLUSTER CLUSTER... [--label LABEL]",
    "split": "CLUSTER [-k PARTS]",
    "move": "DOCUMENT... CLUSTER",
    "undo": "",
}
_DETAILS = {
    "update": "\n\nA document whose own id is already in the model replaces that row, or is skipped if it is the same.",
    "edit": "\n\nAn edit also holds for documents that come later. Name a cluster by its id or its label.\n"
    + "".join(f"\n  stook edit OUT {action} {arguments}" for action, arguments in EDITS.items()),
}

app = App(
    name="stook",
    help="Named clusters from spreadsheets, crawls and API descriptions, in seconds and offline.",
    version=stook.__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
)
for place, (name, summary) in enumerate(_COMMANDS.items()):
    app.command(f"stook.cli.{name}:{name}", name=name, help=summary + _DETAILS.get(name, ""), sort_key=place)


def main() -> None:
    # Stook runs its own threads and keeps BLAS serial, so BLAS need not start a pool of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and readers make millions of objects that live on. Looking through them for cycles gains nothing.
    gc.set_threshold(500_000)
    sys.setswitchinterval(2e-4)  # A thread between two kernels should not wait long for the interpreter.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)  # With one heap, each thread can reuse the memory that another has freed.
    _allow_many_open_files()
    try:
        try:
            app(sys.argv[1:])
        finally:
            sys.stdout.flush()  # If it cannot be written, fail here and not in the interpreter's last moments.
    except StookError as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this input. Try a smaller -k, or fewer --threads.")
    except BrokenPipeError:  # As under `| head`.
        _discard_output()
    except OSError as error:
        _discard_output()
        _fail(f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "."))
    finally:
        gc.freeze()  # Spares the interpreter a last collection on its way out.


def _allow_many_open_files() -> None:
    """A large model is mapped from thousands of files, and shells often start with a limit of 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), ceiling))


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> None:
    from stook.cli.output import warn

    warn(f"Error: {message}")
    sys.exit(1)
