"""Whole runs on service descriptions beside merely parsing them, and the purity on owls-tc3."""

import tempfile
from pathlib import Path

from harness import classes_and_clusters, clustering_cost, folder, peer, print_table, process_cost, source

from stook.metrics import purity


def services(work):
    for corpus, parser in (("owls-tc3", "rdflib"), ("openapi-guru", "yaml")):
        ours = clustering_cost(source(corpus), work / "out").seconds
        theirs = process_cost(*peer("parse_only"), parser, source(corpus)).seconds
        yield corpus, ours, parser, theirs, ours / theirs


def owls_purity(work):
    for ontology in ([], ["--ontology", folder("owls-tc3") / "ontology"]):
        scores = []
        for k in (7, 50):
            clustering_cost(source("owls-tc3"), work / "out", "-k", k, *ontology, repeats=1)
            scores.append(purity(*classes_and_clusters("owls-tc3", work / "out" / "assignments.csv")))
        yield "with" if ontology else "without", *scores


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print_table(["Corpus", "Stook, s", "Parser", "Parser alone, s", "Ratio"], services(Path(name)))
        print_table(["Ontologies", "Purity, k=7", "Purity, k=50"], owls_purity(Path(name)))
