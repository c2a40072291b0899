from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

import stook
from stook.cli.options import Folder, Json
from stook.cli.output import clipped, one_line, print_json, say, terminal_width
from stook.cli.watching import watching
from stook.errors import StookError

if TYPE_CHECKING:
    from stook.model.searching import Hit

Types = Annotated[tuple[str, ...], Parameter(show_default=False)]


def search(
    folder: Folder,
    /,
    *text: str,
    like: str | None = None,
    input: Types = (),
    output: Types = (),
    queries: Path | None = None,
    top: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 10,
    json: Json = False,
) -> None:
    """Find documents by text, by example, or by a service's signature.

    Args:
        text: Words, a question or a name.
        like: An example: a document's id, or a file.
        input: A type that a service should take. Repeat it for several.
        output: A type that a service should give. Repeat it for several.
        queries: A JSON Lines file with a query on each line: id, text, and optionally title, like, inputs and outputs.
        top: How many hits to show.
    """
    if queries and (text or like is not None or input or output):
        raise StookError("Give one query or --queries, but not both.")
    with watching():
        from stook.model.queries import Query, id_or_file, read_queries

        model = stook.load(folder)
        example = None if like is None else id_or_file(like, model.state.catalogue)
        asked = read_queries(queries) if queries else [Query(" ".join(text) if text else None, example, input, output)]
        answers = model.search_many(asked, top, explain=not (queries and json))
    for query, hits in zip(asked, answers, strict=True):
        if json and queries:
            print_json({"query": query.id, "hits": [{"id": hit.id, "score": hit.score} for hit in hits]})
        elif json:
            print_json({"query": query.text, "hits": hits})
        elif queries:
            say(clipped(one_line(f"Query {query.id}: {query.text or query.title or ''}"), terminal_width()))
            _print_hits(hits)
            say()
        else:
            _print_hits(hits)


def _print_hits(hits: list["Hit"]) -> None:
    if not hits:
        say("Nothing matches.")
    margin = len(str(len(hits))) + 2
    for rank, hit in enumerate(hits, 1):
        name = f"{hit.id} > {hit.operation}" if hit.operation else hit.id
        say(
            f"{rank}. ".rjust(margin)
            + f"{one_line(name)}  ({hit.score:.2f})  cluster {hit.cluster}: {one_line(hit.label)}"
        )
        for line in filter(None, [hit.snippet, f"Why: {'; '.join(hit.why)}"]):
            say(" " * margin + clipped(one_line(line), max(30, terminal_width() - margin)))
