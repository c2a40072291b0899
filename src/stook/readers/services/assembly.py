"""Turn all the parsed files into documents, and account for those that are not services."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from stook.document import Document, Operation
from stook.readers.context import Findings, ReadOptions
from stook.readers.services.graph import Graph
from stook.readers.services.iris import is_standard, local_name
from stook.readers.services.ontology import Hierarchy
from stook.readers.services.owls import find_services
from stook.readers.services.parsed import Service, ServiceFile

_EXAMPLES_IN_A_NOTE = 3


def assemble(
    files: Sequence[ServiceFile], options: ReadOptions, findings: Findings, ontologies: Sequence[ServiceFile] = ()
) -> Iterator[Document]:
    """Yield the services of `files` in their order. `ontologies` only inform them, and are not counted."""
    names = {file.name for file in files}
    linked = {part.name: part for file in files for part in file.linked if part.name not in names}
    everything = [*files, *linked.values(), *ontologies]

    hierarchy = Hierarchy(axiom for file in everything for axiom in file.axioms)
    for name, parent in hierarchy.broader():
        findings.broader.setdefault(name, set()).add(parent)
    owls_services, owls_parts = find_services(Graph(everything, hierarchy))
    built_on = _interfaces_built_on(files)
    services = [
        [] if file.name in built_on else [*file.services, *owls_services.get(position, ())]
        for position, file in enumerate(files)
    ]
    _note_missing([file for file, found in zip(files, services, strict=True) if found], everything, findings)

    for position, (file, found) in enumerate(zip(files, services, strict=True)):
        if not found:
            findings.skipped["part of a service" if position in owls_parts else file.sort] += 1
        elif options.unit == "operation":
            yield from _operation_documents(file.name, found)
        else:
            yield from map(_document, _ids(file.name, [service.key for service in found], len(found) > 1), found)


def _interfaces_built_on(files: Sequence[ServiceFile]) -> set[str]:
    """The abstract files that another one imports. Of abstract files that import each other, the first is kept."""
    importers = defaultdict(list)
    for file in files:
        for part in file.parts:
            importers[part].append(file)
    return {
        file.name
        for file in files
        if file.abstract
        and any(
            not importer.abstract or importer.name not in file.parts or importer.name < file.name
            for importer in importers[file.name]
        )
    }


def _note_missing(files: Sequence[ServiceFile], everything: Sequence[ServiceFile], findings: Findings) -> None:
    # A saved ontology keeps its file name more often than its address.
    at_hand = {_stem(name) for file in everything for name in (file.name, *file.provides)}
    references = {reference for file in files for reference in file.missing}
    imports = {iri for file in files for iri in file.imports if not is_standard(iri) and _stem(iri) not in at_hand}
    for missing, what, remedy in (
        (references, "files", "save them among the inputs, and refer to them by relative paths"),
        (imports, "ontologies", "put them among the inputs, or give their folder with --ontology"),
    ):
        if missing:
            examples = ", ".join(sorted(missing)[:_EXAMPLES_IN_A_NOTE])
            more = f" and {len(missing) - _EXAMPLES_IN_A_NOTE} more" if len(missing) > _EXAMPLES_IN_A_NOTE else ""
            findings.notes.append(
                f"Services were read without imported {what} that are missing or unreadable: {examples}{more}. "
                f"Nothing is fetched: {remedy}."
            )


def _stem(name: str) -> str:
    return local_name(name).removesuffix(".gz").rsplit(".", 1)[0]


def _ids(file_name: str, keys: Sequence[str], qualified: bool = True) -> Iterator[str]:
    """An id for each key. A key that repeats, or is empty, gets a number."""
    taken: set[str] = set()
    for key in keys:
        unique, number = key or "1", 1
        while unique in taken:
            number += 1
            unique = f"{key}~{number}" if key else str(number)
        taken.add(unique)
        yield f"{file_name}#{unique}" if qualified else file_name


def _document(identifier: str, service: Service) -> Document:
    terms = {"model": service.model, "grounding": service.grounding, "messages": service.messages}
    fields = {"name": service.name, "description": service.description}
    fields |= {field: " ".join(found) for field, found in terms.items() if found}
    return Document(identifier, fields, kind="service", operations=service.operations)


def _operation_documents(file_name: str, services: Sequence[Service]) -> Iterator[Document]:
    keys, records = [], []
    for service in services:
        # A service with no operations still gets its row.
        for record in [_as_service(operation, service) for operation in service.operations] or [service]:
            is_shared = len(services) > 1 and record.key != service.key
            keys.append(f"{service.key}/{record.key}" if is_shared else record.key)
            records.append(record)
    return map(_document, _ids(file_name, keys), records)


def _as_service(operation: Operation, service: Service) -> Service:
    is_whole_service = len(service.operations) == 1 or operation.name == service.name
    descriptions = [service.description if is_whole_service else "", operation.description]
    return Service(operation.name or service.key, operation.name, "\n".join(filter(None, descriptions)), (operation,))
