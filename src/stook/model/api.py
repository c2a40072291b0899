"""`stook.cluster`, `stook.load`, `stook.edit` and `stook.read`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from stook import readers
from stook.compute.connecting import runner_for
from stook.document import Document
from stook.errors import StookError
from stook.features.encoder_files import load_encoder
from stook.model.build import build
from stook.model.intake import documents_in
from stook.model.model import Columns, Model, listed
from stook.model.settings import Method, Settings, Unit
from stook.model.topics import GivenTopics, read_topics
from stook.readers import Findings, ReadOptions

Folders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

load = Model.load
edit = Model.editing


def cluster(
    inputs: object,
    k: int | None = None,
    method: Method = "auto",
    *,
    text: Columns = (),
    id: str | None = None,
    ontology: Folders = (),
    topics: GivenTopics | None = None,
    encoder: str | os.PathLike[str] | None = None,
    vectors: object = None,
    threads: int | None = None,
    client: object = None,
    **options: Any,
) -> Model:
    """Find named clusters in a path, a list of paths, a list of texts or dicts, or a data frame.

    Args:
        k: How many clusters. Without it, the data decides.
        text: The columns that hold the text, if they should not be found from the data.
        id: The column that holds the ids, likewise.
        ontology: Folders of ontologies for the types of services.
        topics: Clusters that should exist, each with a few words or examples, or a YAML or JSON file of them.
        encoder: A sentence encoder: a folder, or a name on the Hugging Face hub.
        vectors: Your own embeddings in place of an encoder's, a row for each record.
        threads: How many cores to use. It never changes the result.
        client: A Dask client, a scheduler's address, or "local". Nor does this change the result.
        options: `seed`, `view`, `unit`, `content_words` and a method's own options, as on the command line.
    """
    settings, findings, guides = Settings.checked(k=k, method=method, **options), Findings(), read_topics(topics)
    if encoder is not None and vectors is not None:
        raise StookError("Give an encoder or your own vectors, not both.")
    loaded = None if encoder is None else load_encoder(encoder)
    with runner_for(threads, client) as runner:
        documents = documents_in(
            runner, inputs, read_options(text, id, settings.unit, ontology, threads), settings, findings, vectors
        )
        return Model(build(runner, documents, findings, settings, guides, loaded), threads)


def read(
    inputs: object, *, text: Columns = (), id: str | None = None, unit: Unit = "service", threads: int | None = None
) -> Iterator[Document]:
    """The documents that `cluster` would see, as a lazy stream."""
    return readers.read(inputs, read_options(text, id, unit, (), threads), Findings())


def read_options(text: Columns, id: str | None, unit: Unit, ontology: Folders, threads: int | None) -> ReadOptions:
    folders = [ontology] if isinstance(ontology, str | os.PathLike) else ontology
    return ReadOptions(listed(text), id, (), unit, tuple(map(Path, folders)), threads)
