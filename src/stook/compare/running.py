"""Reading an input once, and building and scoring a model for each method, k and seed."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, get_args

from msgspec.structs import replace

from stook.compare.results import Comparison, Run
from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError
from stook.features.encoder import Encoder
from stook.features.encoder_files import load_encoder
from stook.model.api import Folders, read_options
from stook.model.build import build
from stook.model.evaluation import Truth
from stook.model.intake import Reading
from stook.model.model import Columns, Model
from stook.model.settings import Method, Settings
from stook.model.state import State
from stook.model.summary import Tally, tally
from stook.progress import stage, watched_by
from stook.readers import Findings, read

METHODS: tuple[Method, ...] = get_args(Method)
_WARM_UP = 200  # documents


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
    encoder: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Comparison:
    """Run every method at every k, with the seeds `seed`, `seed + 1` and so on. The input is read once.

    The `encoder` and each of the `options`, which are those of `stook.cluster`, go to the methods that take them.
    """
    ks, notes = list(dict.fromkeys(ks)), list[str]()
    if repeats < 1 or not methods or not ks:
        raise StookError("A comparison needs at least one method, one k and one repeat.")
    bases = _settings(list(dict.fromkeys(methods)), options, notes)
    grid = [Settings.checked(k=k, seed=seed + repeat) for k in ks for repeat in range(repeats)]
    if not isinstance(truth, str | os.PathLike | Mapping | None):
        truth = list(truth)
    encoders = {} if encoder is None else _encoders(methods, encoder, notes)

    findings = Findings()
    with stage("Reading"):
        documents = list(read(inputs, read_options(text, id, bases[0].unit, ontology, threads), findings))
    bench = _Bench(documents, findings, truth, encoders, threads, notes)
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
    encoders: Mapping[Method, Encoder]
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
            return build(
                runner, iter(documents), deepcopy(self.findings), settings, {}, self.encoders.get(settings.method)
            )


def _encoders(methods: Sequence[Method], name: str | os.PathLike[str], notes: list[str]) -> dict[Method, Encoder]:
    if "auto" not in methods:
        raise StookError("--encoder goes only with --method auto. Add that method, or leave the encoder out.")
    if others := [method for method in dict.fromkeys(methods) if method != "auto"]:
        notes.append(f"--encoder does not apply to: {', '.join(others)}.")
    return {"auto": load_encoder(name)}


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
