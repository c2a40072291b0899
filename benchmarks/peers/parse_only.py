"""Merely parse a folder: RDF/XML with rdflib, or YAML and JSON with PyYAML's C loader. Usage: rdflib|yaml FOLDER"""

import sys
from contextlib import suppress
from pathlib import Path


def with_rdflib(path):
    from rdflib import Graph

    Graph().parse(data=path.read_bytes(), format="xml")


def with_yaml(path):
    import yaml

    yaml.load(path.read_bytes(), yaml.CSafeLoader)


if __name__ == "__main__":
    for file in filter(Path.is_file, Path(sys.argv[2]).rglob("*")):
        with suppress(Exception):  # Each refuses a few of the files.
            {"rdflib": with_rdflib, "yaml": with_yaml}[sys.argv[1]](file)
