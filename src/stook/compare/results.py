"""A comparison's runs, their means, and its tables and plots."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from stook.errors import StookError, import_extra
from stook.model.exporting import check_replaceable, export, write_file
from stook.model.settings import Method
from stook.model.summary import Tally
from stook.model.tables import Table

MAIN_SCORES = {
    "nmi": "NMI",
    "adjusted_rand": "Adjusted Rand",
    "purity": "Purity",
    "entropy": "Entropy (lower is better)",
    "silhouette": "Silhouette",
    "npmi_coherence": "NPMI coherence",
}
_TABLES = ("comparison.csv", "runs.csv")
_PLOTS = {"scores.png": MAIN_SCORES, "time.png": {"seconds": "Seconds to build a model"}}


class Run(NamedTuple):
    """`k` is None if the method chose it. `measures` are `clusters`, the scores and `seconds`."""

    method: Method
    k: int | None
    seed: int
    measures: dict[str, float]


class Result(NamedTuple):
    """The repeats of one method at one k. `sd` is the sample standard deviation, which one repeat does not have."""

    method: Method
    k: int | None
    repeats: int
    mean: dict[str, float]
    sd: dict[str, float]


@dataclass(frozen=True)
class Comparison:
    runs: list[Run]
    input: Tally
    notes: list[str]

    @property
    def results(self) -> list[Result]:
        return [_result(list(runs)) for _, runs in groupby(self.runs, lambda run: (run.method, run.k))]

    def save(self, folder: str | os.PathLike[str], *, plots: bool = True) -> list[Path]:
        """Write the tables and the plots, and give their paths."""
        paths = checked_paths(Path(folder), plots=plots)
        results, names = self.results, _names(self.runs)
        means = [
            {"method": each.method, "k": each.k, "repeats": each.repeats}
            | {key: of.get(name) for name in names for key, of in [(name, each.mean), (f"{name}_sd", each.sd)]}
            for each in results
        ]
        runs = [
            {"method": each.method, "k": each.k, "seed": each.seed} | {name: each.measures.get(name) for name in names}
            for each in self.runs
        ]
        for path, rows in zip(paths, [means, runs], strict=False):
            export(_table(rows), path)
        for path in paths[len(_TABLES) :]:
            _plot(results, {name: title for name, title in _PLOTS[path.name].items() if name in names}, path)
        return paths


def checked_paths(folder: Path, *, plots: bool) -> list[Path]:
    """The files that `save` would write, unless something stands in their way. Ask before the work, not after it."""
    if plots:
        check_plots()
    if folder.exists() and not folder.is_dir():
        raise StookError(f"{folder} is a file. The output needs a folder.")
    paths = [folder / name for name in (*_TABLES, *(_PLOTS if plots else ()))]
    for path in paths:
        check_replaceable(path)
    return paths


def check_plots() -> None:
    import_extra("matplotlib", "plots", "Drawing the plots")


def _names(runs: Sequence[Run]) -> list[str]:
    """The measures that any of some runs has. A single cluster has no silhouette, for one."""
    fullest_first = sorted((run.measures for run in runs), key=len, reverse=True)
    return list(dict.fromkeys(name for measures in fullest_first for name in measures))


def _result(runs: list[Run]) -> Result:
    values = {name: [run.measures[name] for run in runs if name in run.measures] for name in _names(runs)}
    mean = {name: fmean(each) for name, each in values.items()}
    sd = {name: stdev(each) for name, each in values.items() if len(each) > 1}
    return Result(runs[0].method, runs[0].k, len(runs), mean, sd)


def _table(rows: list[dict[str, Any]]) -> Table:
    cells = {
        name: [round(row[name], 4) if isinstance(row[name], float) else row[name] for row in rows] for name in rows[0]
    }
    return Table.of({name: (str if name == "method" else float, own) for name, own in cells.items()})


def _plot(results: list[Result], titles: Mapping[str, str], path: Path) -> None:
    from stook.report.plots import Point, plot

    panels = {
        title: [
            Point(each.method, each.k, each.mean[name], each.sd.get(name, 0)) for each in results if name in each.mean
        ]
        for name, title in titles.items()
    }
    write_file(path, partial(plot, panels))
