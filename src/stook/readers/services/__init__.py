"""Service descriptions in any of their formats, and the ontologies that they lean on."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from stook.document import Document
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source


class ServiceFile(Struct):
    name: str


def may_be_service(suffix: str, head: bytes) -> bool:
    return False


def parse_service_file(source: Source) -> ServiceFile | None:
    return None


def assemble(
    files: Sequence[ServiceFile], options: ReadOptions, findings: Findings, ontologies: Sequence[ServiceFile] = ()
) -> Iterator[Document]:
    yield from ()
