import posixpath
from dataclasses import dataclass
from pathlib import Path

import pytest

from stook.errors import UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.services import assemble, may_be_service, parse_service_file


@dataclass
class FileInFolder:
    folder: Path
    name: str

    @property
    def suffix(self):
        return Path(self.name).suffix.lower()

    def open(self):
        return (self.folder / self.name).open("rb")

    def read(self):
        return (self.folder / self.name).read_bytes()

    def neighbour(self, reference):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), reference))
        is_inside = not name.startswith(("/", "..")) and (self.folder / name).is_file()
        return FileInFolder(self.folder, name) if is_inside else None


class Reading:
    """A folder, or only the named files in it, taken through all three steps."""

    def __init__(self, folder, only=None, unit="service", ontology=None):
        self.findings, self.problems, self.others = Findings(), {}, []
        files = self._parse(folder, only)
        ontologies = self._parse(ontology) if ontology else []
        self.documents = list(assemble(files, ReadOptions(unit=unit), self.findings, ontologies))
        self.ids = [document.id for document in self.documents]

    def _parse(self, folder, only=None):
        names = only or sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
        files = []
        for source in (FileInFolder(folder, name) for name in names):
            try:
                file = parse_service_file(source) if may_be_service(source, source.read()[:4096]) else None
            except UnreadableError as error:
                self.problems[source.name] = str(error)
            else:
                files.append(file) if file else self.others.append(source.name)
        return files

    @property
    def document(self):
        assert self.problems == {}
        (document,) = self.documents
        return document

    @property
    def operation(self):
        (operation,) = self.document.operations
        return operation


@pytest.fixture
def read_folder():
    return Reading


@pytest.fixture
def read_services(tmp_path_factory):
    """Writes files, given by name as text or bytes, to a new folder and reads it."""

    def read(files, **options):
        folder = tmp_path_factory.mktemp("services")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Reading(folder, **options)

    return read
