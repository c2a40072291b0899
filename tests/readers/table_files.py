"""Files in memory, for the tests of the table, text and matrix readers."""

import io
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from stook.readers.context import Findings, ReadOptions
from stook.readers.tables import read_table


@dataclass
class File:
    name: str
    content: bytes | str
    beside: dict = field(default_factory=dict)

    @property
    def suffix(self):
        return PurePosixPath(self.name).suffix

    def read(self):
        return self.content.encode() if isinstance(self.content, str) else self.content

    def open(self):
        return io.BytesIO(self.read())

    def neighbour(self, reference):
        return File(reference, self.beside[reference]) if reference in self.beside else None


def read(name, content, findings=None, **options):
    return list(read_table(File(name, content), ReadOptions(**options), findings or Findings()))


def cells(documents):
    return [document.columns for document in documents]


def texts(documents):
    return [" | ".join(document.fields.values()) for document in documents]
