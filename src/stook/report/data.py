"""All that the page shows, as plain data. A *point* is a document's place in the lists of `Documents`."""

from msgspec import Struct

Counts = list[tuple[int, int, int]]  # (cluster, value or period, how many), over the whole collection
Shares = list[tuple[str, float]]


class _Data(Struct, rename="camel"):
    pass


class Summary(_Data):
    """`problems` has the id and the reason of the first few records that have no cluster."""

    method: str
    records: int
    clustered: int
    empty: int
    unreadable: int
    skipped: dict[str, int]
    text_columns: tuple[str, ...]
    languages: tuple[str, ...]
    notes: tuple[str, ...]
    changes: tuple[str, ...]
    problems: list[tuple[str, str]]


class Cluster(_Data):
    """`typical` are points. `related` are other clusters, each with the cosine between the two centres."""

    id: int
    label: str
    size: int
    keywords: tuple[str, ...]
    typical: list[int]
    related: list[tuple[int, float]]
    stability: float | None


class Branch(_Data):
    """A group in the tree. A child is a cluster's id or a smaller group."""

    label: str
    children: "list[int | Branch]"


class Documents(_Data):
    """Every clustered document, or a fair sample of them, column by column.

    Attributes:
        shortened: The points whose text is only its opening.
        seconds: Each one's second choice of cluster, or 0.
        confidences: In hundredths.
        words: For some points, the words that placed them.
    """

    ids: list[str]
    titles: list[str]
    texts: list[str]
    shortened: list[int]
    clusters: list[int]
    seconds: list[int]
    confidences: list[int]
    x: list[int]
    y: list[int]
    words: dict[int, Shares]


class Facet(_Data):
    """A category column. `codes` has each point's place in `values`."""

    column: str
    values: list[str]
    codes: list[int]
    counts: Counts


class Calendar(_Data):
    """`bounds` has the day since 1970 on which each period starts, and the day after the last."""

    unit: str
    bounds: list[int]
    counts: Counts


class Timeline(_Data):
    """A date column. One that can be read in two ways comes twice, each time with its `order`."""

    column: str
    order: str | None
    days: list[int]
    undated: int
    calendars: list[Calendar]


class Repeat(_Data):
    """Points that repeat one another, and how many documents do in the whole collection."""

    kind: str
    points: list[int]
    size: int


class Dendrogram(_Data):
    """Each leaf's cluster, or 0 if it has none now, and a linkage matrix's (left, right, height)."""

    leaves: list[int]
    merges: list[tuple[int, int, float]]


class Topics(_Data):
    """Each topic's cluster and most telling words, and each point's leading topics with their shares in hundredths."""

    clusters: list[int]
    words: list[Shares]
    leading: list[list[int]]
    shares: list[list[int]]


class Section(_Data):
    name: str
    weight: float
    quality: float
    histograms: dict[int, Shares]  # by cluster


class Symbolic(_Data):
    """Symbolic PCA of some points: each one's rectangle as (left, bottom, right, top), and its centre."""

    sections: list[Section]
    measured_on: int
    inertia_shares: list[float]
    points: list[int]
    rectangles: list[list[float]]
    centres: list[list[float]]


class Services(_Data):
    """The types that each point takes and gives."""

    inputs: list[list[str]]
    outputs: list[list[str]]


class Report(_Data):
    """The whole page.

    Attributes:
        truth: The facet that holds the true classes, if they are known.
        has_near_repeats: Whether `repeats` goes beyond exact copies.
    """

    summary: Summary
    clusters: list[Cluster]
    tree: Branch
    documents: Documents
    facets: list[Facet]
    truth: int | None
    timelines: list[Timeline]
    repeats: list[Repeat]
    has_near_repeats: bool
    dendrogram: Dendrogram | None
    topics: Topics | None
    symbolic: Symbolic | None
    services: Services | None
