"""Methods by k by repeats. A run is what `stook cluster` would build, scored as `stook evaluate` would."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError, import_extra
from stook.model.api import Folders, read_options
from stook.model.build import build
from stook.model.evaluation import Truth
from stook.model.exporting import check_replaceable, export, write_file
from stook.model.intake import Reading
from stook.model.model import Columns, Model
from stook.model.settings import Method, Settings
from stook.model.state import State
from stook.model.summary import Tally, tally
from stook.model.tables import Table
from stook.progress import stage, watched_by
from stook.readers import Findings, read

METHODS: tuple[Method, ...] = get_args(Method)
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
_WARM_UP = 200  # documents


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


def compare(
    inputs: object,
    methods: Sequence[Method] = METHODS,
    ks: Iterable[int | None] = (None,),
    *,
    truth: Truth | None = None,
    repeats: int = 3,
    seed: int = 0,
    text: Columns = (),
    id: str | None = None,
    ontology: Folders = (),
    threads: int | None = None,
    **options: Any,
) -> Comparison:
    """Run every method at every k, with the seeds `seed`, `seed + 1` and so on. The input is read once.

    Each of the `options`, which are those of `stook.cluster`, goes to the methods that take it.
    """
    ks, notes = list(dict.fromkeys(ks)), list[str]()
    if repeats < 1 or not methods or not ks:
        raise StookError("A comparison needs at least one method, one k and one repeat.")
    bases = _settings(list(dict.fromkeys(methods)), options, notes)
    grid = [Settings.checked(k=k, seed=seed + repeat) for k in ks for repeat in range(repeats)]
    if not isinstance(truth, str | os.PathLike | Mapping | None):
        truth = list(truth)

    findings = Findings()
    with stage("Reading"):
        documents = list(read(inputs, read_options(text, id, bases[0].unit, ontology, threads), findings))
    bench = _Bench(documents, findings, truth, threads, notes)
    with stage("Comparing", len(bases) * len(grid)) as advance, watched_by(lambda *_: nullcontext(lambda done: None)):
        for base in bases:
            bench.warm_up(base)
            for each in grid:
                bench.run(replace(base, k=each.k, seed=each.seed))
                advance(1)
    return bench.comparison()


@dataclass
class _Bench:
    """One input, and the runs on it so far."""

    documents: list[Document]
    findings: Findings
    truth: Truth | None
    threads: int | None
    notes: list[str]
    runs: list[Run] = field(default_factory=list)
    refusals: list[StookError] = field(default_factory=list)
    tally: Tally | None = None

    def warm_up(self, settings: Settings) -> None:
        """Load or compile a method's kernels, which would otherwise count toward the time of its first run."""
        with suppress(StookError):
            self._build(self.documents[:_WARM_UP], replace(settings, k=4))

    def run(self, settings: Settings) -> None:
        started = time.perf_counter()
        try:
            state = self._build(self.documents, settings)
        except StookError as error:  # One method's refusal should not cost the others' results.
            self.refusals.append(error)
            self.notes.append(f"{settings.method} could not run. {error}")
            return
        seconds = time.perf_counter() - started
        found = Model(state, self.threads).evaluate(self.truth)
        measures = {"clusters": len(state.names), **found.scores, "seconds": seconds}
        self.runs.append(Run(settings.method, settings.k, settings.seed, measures))
        self.tally = self.tally or tally(state.catalogue, Reading.of(self.findings))
        self.notes += found.notes
        self.notes += [f"{settings.method}: {note}" for note in state.reading.notes if note not in self.findings.notes]

    def comparison(self) -> Comparison:
        if self.tally is None:
            raise self.refusals[0]
        return Comparison(self.runs, self.tally, list(dict.fromkeys(self.notes)))

    def _build(self, documents: list[Document], settings: Settings) -> State:
        with Runner(self.threads) as runner:
            return build(runner, documents, deepcopy(self.findings), settings, {})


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


def _settings(methods: list[Method], options: Mapping[str, Any], notes: list[str]) -> list[Settings]:
    """Each method with the options that it takes. An option that none takes is a mistake."""
    taken: dict[Method, dict[str, Any]] = {Settings.checked(method=method).method: {} for method in methods}
    for name in sorted(options, key=lambda name: name != "metric"):  # Which others are allowed depends on it.
        refusals = {}
        for method, own in taken.items():
            try:
                Settings.checked(method=method, **own, **{name: options[name]})
                own[name] = options[name]
            except StookError as error:
                refusals[method] = error
        if len(refusals) == len(methods):
            raise refusals[methods[0]]
        if refusals:
            notes.append(f"--{name.replace('_', '-')} does not apply to: {', '.join(refusals)}.")
    return [Settings.checked(method=method, **own) for method, own in taken.items()]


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
    cells = [[round(row[name], 4) if isinstance(row[name], float) else row[name] for row in rows] for name in rows[0]]
    return Table({name: str if name == "method" else float for name in rows[0]}, len(rows), lambda: iter([cells]))


def _plot(results: list[Result], titles: Mapping[str, str], path: Path) -> None:
    from stook.report.plots import Point, plot

    panels = {
        title: [
            Point(each.method, each.k, each.mean[name], each.sd.get(name, 0)) for each in results if name in each.mean
        ]
        for name, title in titles.items()
    }
    write_file(path, partial(plot, panels))
