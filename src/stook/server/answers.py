"""From a request to a call on the model, and from its result to an answer. No string is ever taken for a path."""

from collections.abc import Sequence

from stook.features.views import display_text
from stook.model.model import ClusterName, Model
from stook.server import schemas


def summary(model: Model) -> schemas.Summary:
    return schemas.Summary.model_validate(model.summary)


def clusters(model: Model) -> schemas.Clusters:
    return schemas.Clusters.model_validate({"clusters": model.clusters})


def cluster(model: Model, name: ClusterName) -> schemas.Cluster:
    return schemas.Cluster.model_validate(model.cluster_named(name))


def documents(model: Model, cluster: ClusterName | None, offset: int, limit: int) -> schemas.Page:
    return schemas.Page.model_validate(model.documents(cluster, offset=offset, limit=limit))


def document(model: Model, name: schemas.Name, part: slice = slice(None)) -> schemas.Document:
    found = model.explain(name)
    record = found.document
    text = display_text(record) if record.fields else ""
    return schemas.Document.model_validate(
        {
            **found._asdict(),
            "id": record.id,
            "reason": record.problem,
            "text": text[part],
            "length": len(text),
            "columns": {column: cell for column, cell in record.columns.items() if column not in record.fields},
            "operations": record.operations,
            "words": dict(found.words),
        }
    )


def search(
    model: Model, text: str | None, like: schemas.Name | None, inputs: Sequence[str], outputs: Sequence[str], top: int
) -> schemas.Hits:
    hits = model.search(text, like=like, inputs=inputs, outputs=outputs, top=top)
    return schemas.Hits.model_validate({"hits": hits})


def assign(model: Model, new: schemas.NewDocuments) -> schemas.Assignments:
    # As records, because a list of bare strings could be read as a list of paths.
    records = new.records or [{"text": text} for text in new.texts]
    found = model.assign(records, text=() if new.records else "text") if records else []
    return schemas.Assignments.model_validate({"assignments": found})


def edit(model: Model, request: schemas.Edit) -> schemas.Edited:
    match request:
        case schemas.Rename():
            done = model.rename(request.cluster, request.label)
        case schemas.Merge():
            done = model.merge(*request.clusters, label=request.label)
        case schemas.Split():
            done = model.split(request.cluster, request.parts)
        case schemas.Move():
            done = model.move(request.documents, request.cluster)
        case schemas.Undo():
            done = model.undo()
    return schemas.Edited.model_validate(done)
