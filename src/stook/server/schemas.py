"""What clients send and get. The OpenAPI description and the MCP tools' schemas both come from here."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictInt, model_validator

from stook.model.results import Status
from stook.model.settings import MOST_CLUSTERS

MOST_RESULTS = 1000
MOST_DOCUMENTS = 10_000
LONGEST_QUERY = 10_000

Count = Annotated[int, Field(ge=1, le=MOST_RESULTS)]
Name = StrictInt | str
ClusterName = Annotated[Name, Field(description="A cluster's id or label.")]


class _Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Paging(_Sent):
    cluster: Annotated[str | None, Field(description="A cluster's id or label.")] = None
    offset: Annotated[int, Field(ge=0)] = 0
    limit: Count = 50


class Search(_Sent):
    q: Annotated[str | None, Field(max_length=LONGEST_QUERY, description="Words or a name.")] = None
    like: Annotated[str | None, Field(description="The id of an example document.")] = None
    input: Annotated[tuple[str, ...], Field(description="A type that a service should take.")] = ()
    output: Annotated[tuple[str, ...], Field(description="A type that a service should give.")] = ()
    top: Count = 10


class NewDocuments(_Sent):
    """Either `texts`, or `records` with the columns of the table that was clustered."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    texts: list[str] = Field(default_factory=list, max_length=MOST_DOCUMENTS)
    records: list[dict[str, JsonValue]] = Field(default_factory=list, max_length=MOST_DOCUMENTS)

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("give either `texts` or `records`")
        return self


class Rename(_Sent):
    action: Literal["rename"]
    cluster: ClusterName
    label: str


class Merge(_Sent):
    """The first cluster takes in the others."""

    action: Literal["merge"]
    clusters: Annotated[list[ClusterName], Field(min_length=2, max_length=MOST_CLUSTERS)]
    label: str | None = None


class Split(_Sent):
    action: Literal["split"]
    cluster: ClusterName
    parts: Annotated[int, Field(ge=2, le=MOST_CLUSTERS)] = 2


class Move(_Sent):
    action: Literal["move"]
    documents: Annotated[list[Name], Field(min_length=1, max_length=MOST_DOCUMENTS)]
    cluster: ClusterName


class Undo(_Sent):
    """Takes back the latest edit or update."""

    action: Literal["undo"]


Edit = Rename | Merge | Split | Move | Undo


class _Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Problem(_Answer):
    detail: str


class Tally(_Answer):
    """Each of the `records` is `clustered`, `empty` or `unreadable`."""

    records: int
    clustered: int
    empty: int
    unreadable: int
    skipped: Annotated[dict[str, int], Field(description="How many files were not documents, by sort.")]
    text_columns: list[str]
    id_columns: list[str]
    notes: list[str]
    problems: Annotated[list[str], Field(description="The first few unreadable records, each with its reason.")]


class Summary(_Answer):
    """`changes` are the edits and updates so far, oldest first."""

    method: str
    clusters: int
    languages: list[str]
    changes: list[str]
    input: Tally


class Cluster(_Answer):
    """`groups` hold it, the widest first. `examples` are the ids of its most typical documents."""

    id: int
    label: str
    size: int
    keywords: list[str]
    groups: list[str]
    examples: list[str]
    stability: float | None


class Clusters(_Answer):
    clusters: list[Cluster]


class Assignment(_Answer):
    """Only an `ok` document has a cluster."""

    id: str
    cluster: int | None
    label: str
    confidence: float | None
    status: Status


class Assignments(_Answer):
    assignments: list[Assignment]


class Entry(Assignment):
    snippet: str


class Page(_Answer):
    total: int
    offset: int
    documents: list[Entry]


class Operation(_Answer):
    name: str
    description: str
    inputs: list[str]
    outputs: list[str]


class Document(Assignment):
    reason: Annotated[str | None, Field(description="Why it is unreadable.")]
    text: str
    length: Annotated[int, Field(description="Of the whole text, in characters.")]
    columns: Annotated[dict[str, str], Field(description="Its cells, apart from those that make up the text.")]
    operations: list[Operation]
    words: Annotated[dict[str, float], Field(description="The words that placed it, with their shares of the pull.")]
    second: Annotated[int | None, Field(description="The next nearest cluster.")]
    pinned: bool


class Hit(_Answer):
    """`score` compares the hits of one query only. `operation` is the one of a service's that fits best."""

    id: str
    score: float
    cluster: int
    label: str
    snippet: str
    why: list[str]
    operation: str | None


class Hits(_Answer):
    hits: list[Hit]


class Edited(_Answer):
    """What was done, and the clusters that it made or changed."""

    change: str
    clusters: list[Cluster]
