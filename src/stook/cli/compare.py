import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from stook.cli.options import Encoder, Inputs, Json, Reading, Threads, Truth, Tuning
from stook.cli.output import print_json, print_table, say, warn
from stook.cli.summaries import print_notes, print_tally
from stook.cli.watching import watching
from stook.errors import StookError
from stook.model.settings import MOST_CLUSTERS, Method

if TYPE_CHECKING:
    from stook.compare.results import Result

_RANGE = re.compile(r"\s*([0-9]{1,9})(?::([0-9]{1,9})(?::([1-9][0-9]{0,8}))?)?\s*")


def compare(
    inputs: Inputs,
    /,
    *,
    out: Annotated[Path, Parameter(alias="-o")],
    truth: Truth = None,
    method: Annotated[tuple[Method, ...], Parameter(show_default=False)] = (),
    k: Annotated[tuple[str, ...], Parameter(name="-k", show_default=False)] = (),
    repeats: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=1000))] = 3,
    encoder: Encoder = None,
    seed: int = 0,
    threads: Threads = None,
    json: Json = False,
    reading: Reading = Reading(),  # noqa: B008
    tuning: Tuning = Tuning(),  # noqa: B008
) -> None:
    """Run several methods at several k, and tabulate and plot their scores.

    Args:
        out: The folder for the tables and the plots.
        method: Repeat it for several. Without it, all are run.
        k: Numbers of clusters, such as 20, or 5,10,20, or 5:50:5 for 5 to 50 in fives. Without it, the data decides.
        repeats: How many runs of each, with a seed apiece.
        seed: Of the first repeat.
    """
    ks = sorted({each for text in k for part in text.split(",") for each in _numbers(part)})
    with watching():
        from stook.compare import running
        from stook.compare.results import MAIN_SCORES, check_plots, checked_paths

        try:
            check_plots()
            plots = True
        except StookError as error:
            warn(f"Note: There will be tables only. {error}")
            plots = False
        checked_paths(out, plots=plots)
        options: dict[str, Any] = {"truth": truth, "repeats": repeats, "seed": seed, "encoder": encoder}
        options |= vars(reading) | tuning.given()
        found = running.compare(inputs, method or running.METHODS, ks or [None], threads=threads, **options)
    print_notes(found.input)
    for note in found.notes:
        warn(f"Note: {note}")
    if not json:  # Before saving, so that a full disk does not cost the results too.
        print_tally(found.input)
        say(f"Each figure is the mean of {repeats} runs ± their standard deviation.\n" if repeats > 1 else "")
        _print_results(found.results, list(MAIN_SCORES))
    paths = found.save(out, plots=plots)
    if json:
        files = list(map(str, paths))
        print_json({"results": found.results, "runs": found.runs, "input": found.input, "files": files})
    else:
        say(f"\nWrote {', '.join(path.name for path in paths)} in {out}.")


def _numbers(text: str) -> range:
    if match := _RANGE.fullmatch(text):
        first, last, step = int(match[1]), int(match[2] or match[1]), int(match[3] or 1)
        if 1 <= first <= last <= MOST_CLUSTERS:
            return range(first, last + 1, step)
    raise StookError(f"-k cannot be {text!r}. Give numbers from 1 to {MOST_CLUSTERS:,}, as in 20 or 5,10,20 or 5:50:5.")


def _print_results(results: list["Result"], scores: list[str]) -> None:
    def figure(result: "Result", name: str, digits: int) -> str:
        spread = f" ±{result.sd[name]:.{digits}f}" if name in result.sd else ""
        return f"{result.mean[name]:.{digits}f}{spread}" if name in result.mean else ""

    def clusters(result: "Result") -> str:
        found = f"{round(result.mean['clusters'], 1):g}"
        return found if result.k in (None, result.mean["clusters"]) else f"{result.k} (got {found})"

    shown = [name for name in scores if any(name in each.mean for each in results)]
    rows = (
        [each.method, clusters(each), *(figure(each, name, 3) for name in shown), figure(each, "seconds", 2)]
        for each in results
    )
    print_table(["method", "k", *shown, "seconds"], rows)
