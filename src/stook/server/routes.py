"""The HTTP API and the live page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

import stook
from stook.errors import StookError
from stook.server import answers, schemas
from stook.server.following import Follower

_PROBLEMS_SHOWN = 3

Count = Annotated[int, Query(ge=1, le=schemas.MOST_RESULTS)]


def application(follower: Follower) -> FastAPI:
    app = FastAPI(
        title="Stook",
        version=stook.__version__,
        description="A server that has a token wants it in the header `Authorization: Bearer TOKEN`.",
        docs_url=None,  # Both viewers load their scripts from a CDN.
        redoc_url=None,
        responses={"4XX": {"model": schemas.Problem, "description": "What is wrong with the request"}},
        exception_handlers={StookError: _user_error, RequestValidationError: _invalid_request},
        generate_unique_id_function=lambda route: route.name,
    )
    # Slow work queues here and not in the thread pool, where it would leave no threads for the readers.
    drawing, editing = asyncio.Lock(), asyncio.Lock()

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        async with drawing:
            return HTMLResponse(await run_in_threadpool(lambda: follower.snapshot.page))

    @app.get("/api/summary")
    def get_summary() -> schemas.Summary:
        return answers.summary(follower.model)

    @app.get("/api/clusters")
    def list_clusters() -> schemas.Clusters:
        return answers.clusters(follower.model)

    @app.get("/api/clusters/{cluster:path}")
    def get_cluster(cluster: str) -> schemas.Cluster:
        """By id or label."""
        with _looking_up():
            return answers.cluster(follower.model, cluster)

    @app.get("/api/documents")
    def list_documents(
        cluster: str | None = None, offset: Annotated[int, Query(ge=0)] = 0, limit: Count = 50
    ) -> schemas.Page:
        """One cluster's documents, the most confident first, or every record in input order."""
        with _looking_up():
            return answers.documents(follower.model, cluster, offset, limit)

    @app.get("/api/documents/{id:path}")
    def get_document(id: str) -> schemas.Document:
        """A document, and why it is where it is."""
        with _looking_up():
            return answers.document(follower.model, id)

    @app.get("/api/search")
    def search(
        q: Annotated[str | None, Query(max_length=schemas.LONGEST_QUERY, description="Words or a name.")] = None,
        like: Annotated[str | None, Query(description="The id of an example document.")] = None,
        input: Annotated[tuple[str, ...], Query(description="A type that a service should take.")] = (),
        output: Annotated[tuple[str, ...], Query(description="A type that a service should give.")] = (),
        top: Count = 10,
    ) -> schemas.Hits:
        return answers.search(follower.model, q, like, input, output, top)

    @app.post("/api/assign")
    def assign(new: schemas.NewDocuments) -> schemas.Assignments:
        """Place documents in the clusters, without adding them."""
        return answers.assign(follower.model, new)

    @app.post("/api/edits")
    async def edit(request: Annotated[schemas.Edit, Body(discriminator="action")]) -> schemas.Edited:
        """Change the clusters, and save the model with its tables and report."""

        def saved() -> schemas.Edited:
            with follower.editing() as model:
                return answers.edit(model, request)

        async with editing:
            return await run_in_threadpool(saved)

    return app


@contextmanager
def _looking_up() -> Iterator[None]:
    try:
        yield
    except StookError as error:
        raise HTTPException(404, str(error)) from error


async def _user_error(_: Request, error: StookError) -> JSONResponse:
    return _problem(400, str(error))


async def _invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
    """In one string, like every other error, and without FastAPI's copy of the input."""
    if isinstance(error.body, bytes):
        return _problem(415, "Send JSON, with the header `Content-Type: application/json`.")
    problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:_PROBLEMS_SHOWN]]
    return _problem(422, "; ".join(problems))


def _problem(status: int, message: str) -> JSONResponse:
    # A message may quote the request, and JSON can spell half a surrogate pair, which UTF-8 cannot.
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
