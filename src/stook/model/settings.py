"""What a user can ask of a run. Together with the input, these settle the result."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from stook.errors import StookError

MOST_CLUSTERS = 5000

Method = Literal["auto", "kmeans", "global-kmeans", "symbolic", "agglomerative", "pddp", "plsa", "lda"]
View = Literal["all", "text", "functional"]
Unit = Literal["service", "operation"]
Format = Literal["csv", "xlsx", "jsonl", "parquet"]
Metric = Literal[
    "cosine", "euclidean", "jaccard", "extended-jaccard", "weighted-jaccard", "affinity", "jensen-shannon", "l1"
]
Weighting = Literal["counts", "tfidf", "tfidf2", "sublinear"]
Linkage = Literal["ward", "average", "centroid"]
Start = Literal["good", "random", "global", "strong-forms"]


class Settings(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """None leaves a choice to the method."""

    k: Annotated[int, Meta(ge=1, le=MOST_CLUSTERS)] | None = None
    method: Method = "auto"
    view: View = "all"
    unit: Unit = "service"
    content_words: bool = False
    seed: Annotated[int, Meta(ge=0, lt=1 << 62)] = 0
    weighting: Weighting | None = None
    metric: Metric | None = None
    start: Start | None = None
    linkage: Linkage | None = None
    threshold: Annotated[float, Meta(ge=0, le=1e30)] | None = None
    refine: bool | None = None
    train_share: Annotated[float, Meta(gt=0, le=1)] | None = None
    categories: Annotated[int, Meta(ge=1)] | None = None
    section_weights: dict[str, Annotated[float, Meta(ge=0, le=1e30)]] | Literal["learn"] | None = None

    @staticmethod
    def checked(**given: object) -> "Settings":
        """Settings from a user's options. One that the method would ignore is a mistake, and is refused."""
        # NumPy's numbers are welcome too.
        plain = {name: value.item() if hasattr(value, "item") else value for name, value in given.items()}
        for name, value in plain.items():
            if name not in Settings.__struct_fields__:
                raise StookError(f"There is no option {name!r}.")
            try:
                msgspec.convert({name: value}, Settings)
            except msgspec.ValidationError as error:
                raise StookError(f"{_flag(name)} cannot be {value!r}. It must be {_ALLOWED[name]}.") from error
        settings = msgspec.convert(plain, Settings)
        taken = _OPTIONS[settings.method]
        for name in sorted({name for options in _OPTIONS.values() for name in options}):
            value = getattr(settings, name)
            if value is not None and name not in taken:
                takers = ", ".join(method for method, options in _OPTIONS.items() if name in options)
                raise StookError(f"{_flag(name)} is not an option of --method {settings.method}, only of: {takers}.")
            if value is not None and taken[name] and value not in taken[name]:
                raise StookError(f"With --method {settings.method}, {_flag(name)} must be {_one_of(taken[name])}.")
        if (settings.categories or settings.section_weights) and not settings.has_sections:
            raise StookError(f"--categories and --section-weights need --metric to be {_one_of(_SECTIONED)}.")
        if settings.has_sections and settings.start == "random":
            raise StookError(f"--start random does not go with --metric {settings.metric}.")
        if isinstance(settings.section_weights, dict) and not any(settings.section_weights.values()):
            raise StookError("--section-weights must give some section a weight above 0.")
        return settings

    @property
    def has_sections(self) -> bool:
        """Whether documents are compared field by field."""
        return self.method == "symbolic" or self.metric in _SECTIONED


def _flag(name: str) -> str:
    return "-k" if name == "k" else "--" + name.replace("_", "-")


def _one_of(choices: tuple[str, ...]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


_SECTIONED = ("affinity", "jensen-shannon", "l1", "weighted-jaccard")
_ANY = ()
_BY_CENTRES = {"weighting": _ANY, "metric": _ANY, "categories": _ANY, "section_weights": _ANY}
_BY_TOPICS = {"weighting": _ANY, "start": ("good", "random"), "train_share": _ANY}
_OPTIONS: dict[Method, Mapping[str, tuple[str, ...]]] = {
    "auto": {},
    "kmeans": {**_BY_CENTRES, "start": _ANY},
    "global-kmeans": _BY_CENTRES,
    "symbolic": {**_BY_CENTRES, "metric": _SECTIONED, "start": ("good", "global", "strong-forms")},
    "agglomerative": {"weighting": _ANY, "metric": ("cosine", "euclidean"), "linkage": _ANY, "threshold": _ANY},
    "pddp": {"weighting": _ANY, "refine": _ANY},
    "plsa": _BY_TOPICS,
    "lda": _BY_TOPICS,
}
_ALLOWED = {
    "k": f"a whole number from 1 to {MOST_CLUSTERS:,}",
    "method": _one_of(get_args(Method)),
    "view": _one_of(get_args(View)),
    "unit": _one_of(get_args(Unit)),
    "content_words": "true or false",
    "seed": "a whole number, 0 or more",
    "weighting": _one_of(get_args(Weighting)),
    "metric": _one_of(get_args(Metric)),
    "start": _one_of(get_args(Start)),
    "linkage": _one_of(get_args(Linkage)),
    "threshold": "a number, 0 or more",
    "refine": "true or false",
    "train_share": "above 0 and at most 1",
    "categories": "a whole number, 1 or more",
    "section_weights": "'learn', or a weight of 0 or more for each of some sections, as in title=2,text=1",
}
