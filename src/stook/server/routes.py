"""The HTTP API and the live page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.convertors import PathConvertor, register_url_convertor

import stook
from stook.errors import StookError
from stook.server import answers, schemas
from stook.server.following import Follower

_PROBLEMS_SHOWN = 3


class _AnyText(PathConvertor):
    regex = "(?s:.*)"  # Starlette's `path` stops at a line break, which an id can hold.


register_url_convertor("any_text", _AnyText())


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The guard checks the token, out of FastAPI's sight. The empty requirement makes it optional."""
        description = super().openapi()
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}, {}]
        return description


def application(follower: Follower) -> FastAPI:
    app = _Api(
        title="Stook",
        version=stook.__version__,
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

    @app.get("/api/clusters/{cluster:any_text}")
    def get_cluster(cluster: str) -> schemas.Cluster:
        """By id or label."""
        with _failing_with(404):
            return answers.cluster(follower.model, cluster)

    @app.get("/api/documents")
    def list_documents(asked: Annotated[schemas.Paging, Query()]) -> schemas.Page:
        """One cluster's documents, the most confident first, or every record in input order."""
        with _failing_with(404):
            return answers.documents(follower.model, asked.cluster, asked.offset, asked.limit)

    @app.get("/api/documents/{id:any_text}")
    def get_document(id: str) -> schemas.Document:
        """A document, and why it is where it is."""
        with _failing_with(404):
            return answers.document(follower.model, id)

    @app.get("/api/search")
    def search(asked: Annotated[schemas.Search, Query()]) -> schemas.Hits:
        return answers.search(follower.model, asked.q, asked.like, asked.input, asked.output, asked.top)

    @app.post("/api/assign")
    def assign(new: schemas.NewDocuments) -> schemas.Assignments:
        """Place documents in the clusters, without adding them."""
        return answers.assign(follower.model, new)

    @app.post("/api/edits", responses={500: {"model": schemas.Problem, "description": "Why it could not be saved"}})
    async def edit(request: Annotated[schemas.Edit, Body(discriminator="action")]) -> schemas.Edited:
        """Change the clusters, and save the model with its tables and report."""

        def saved() -> schemas.Edited:
            # A folder that cannot be read or written is no fault of the request's. An edit that is refused is.
            with _failing_with(500), follower.editing() as model, _failing_with(400):
                return answers.edit(model, request)

        async with editing:
            return await run_in_threadpool(saved)

    return app


@contextmanager
def _failing_with(status: int) -> Iterator[None]:
    try:
        yield
    except StookError as error:
        raise HTTPException(status, _encodable(str(error))) from error


async def _user_error(_: Request, error: StookError) -> JSONResponse:
    return _problem(400, str(error))


async def _invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
    """In one string, like every other error, and without FastAPI's copy of the input."""
    if isinstance(error.body, bytes):
        return _problem(415, "Send JSON, with the header `Content-Type: application/json`.")
    problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:_PROBLEMS_SHOWN]]
    return _problem(422, "; ".join(problems))


def _problem(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": _encodable(message)}, status)


def _encodable(message: str) -> str:
    """A message may quote the request, and JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return message.encode(errors="replace").decode()
