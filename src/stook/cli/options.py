"""Arguments that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from stook.errors import StookError
from stook.model.settings import Linkage, Metric, Start, Unit, View, Weighting

Folder = Annotated[Path, Parameter(name="OUT", help="The folder that `stook cluster` wrote.")]
Inputs = Annotated[list[Path], Parameter(name="INPUT", help="Files, folders or archives.")]
Flag = Annotated[bool, Parameter(show_default=False)]
Json = Annotated[Flag, Parameter(help="Print JSON.")]
Text = Annotated[
    tuple[str, ...], Parameter(help="A column that holds the text. Repeat it for several.", show_default=False)
]
Id = Annotated[str | None, Parameter(help="The column that holds the ids.")]
Encoder = Annotated[
    str | None,
    Parameter(help="A sentence encoder's folder or hub name, such as Xenova/all-MiniLM-L6-v2. Slower, and better."),
]
Truth = Annotated[
    str | None,
    Parameter(help="A column of the input, a table with the columns id and label, or a CLUTO .rclass file."),
]
Threads = Annotated[
    int | None, Parameter(help="How many cores to use. It never changes a result.", validator=validators.Number(gte=1))
]
Scheduler = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, or `local` to start workers. Needs the `dask` extra.")
]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True)
class Reading:
    """Parameters
    ----------
    view
        For services: cluster by what they say, by their inputs and outputs, or by both.
    unit
        For services: whether a record is a whole service or one operation.
    ontology
        A folder of ontologies for the services' types.
    content_words
        Keep only nouns, verbs and adjectives. Needs the `tagger` extra.
    """

    text: Text = ()
    id: Id = None
    view: View = "all"
    unit: Unit = "service"
    ontology: Annotated[tuple[Path, ...], Parameter(show_default=False)] = ()
    content_words: Flag = False


@Parameter(name="*", group="Options of the papers' methods")
@dataclass(frozen=True)
class Tuning:
    """Parameters
    ----------
    weighting
        How terms are weighted.
    metric
        For kmeans, global-kmeans, symbolic and agglomerative: how documents are compared.
    start
        For kmeans, symbolic, plsa and lda. strong-forms also gives each cluster's stability.
    linkage
        For agglomerative.
    threshold
        For agglomerative: stop merging at this distance.
    refine
        For pddp: go on with k-means.
    train_share
        For plsa and lda: train on this share of the documents, and fold in the rest.
    categories
        For symbolic: how many terms each histogram has.
    section_weights
        For symbolic: `learn`, or weights such as title=2,text=1.
    """

    weighting: Weighting | None = None
    metric: Metric | None = None
    start: Start | None = None
    linkage: Linkage | None = None
    threshold: float | None = None
    refine: bool | None = None
    train_share: float | None = None
    categories: int | None = None
    section_weights: str | None = None

    def given(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if self.section_weights not in (None, "learn"):
            pairs = (pair.rpartition("=") for pair in str(self.section_weights).split(","))
            try:
                given["section_weights"] = {name.strip(): float(weight) for name, _, weight in pairs}
            except ValueError as error:
                raise StookError("--section-weights takes `learn`, or weights such as title=2,text=1.") from error
        return given
