"""Whole runs on service descriptions beside merely parsing them, and how each reader grows with its input."""

import csv
import io
import json
import tempfile
from itertools import islice
from pathlib import Path

import pyarrow
from harness import classes_and_clusters, clustering_cost, folder, peer, print_table, process_cost, source, timed
from pyarrow import parquet
from warcio import StatusAndHeaders, WARCWriter
from xlsxwriter import Workbook

import stook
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


def write_csv(path, titles):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(titles)])


def write_json_lines(path, titles):
    path.write_text("".join(json.dumps({"id": at, "text": title}) + "\n" for at, title in enumerate(titles)))


def write_excel(path, titles):
    with Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        book.add_worksheet().write_column(0, 0, ["text", *titles])


def write_parquet(path, titles):
    parquet.write_table(pyarrow.table({"text": titles}), path)


def write_links(path, titles):
    path.write_text("<html><nav></nav>" + "".join(f"<a href='/'>{title}</a><br>" for title in titles), "utf-8")


def write_crawl(path, titles):
    with path.open("wb") as file:
        writer, headers = WARCWriter(file), StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        for at, title in enumerate(titles):
            page = io.BytesIO(f"<html><title>{title}</title><p>{title}</p></html>".encode())
            writer.write_record(
                writer.create_warc_record(f"http://a.test/{at}", "response", page, http_headers=headers)
            )


def growth(work):
    with source("reddit-1m").open(encoding="utf-8") as file:
        titles = [f"{row['title']} {row['text']}".strip() for row in map(json.loads, islice(file, 100_000))]
    writers = {
        "rows.csv": write_csv,
        "rows.jsonl": write_json_lines,
        "rows.xlsx": write_excel,
        "rows.parquet": write_parquet,
        "links.html": write_links,
        "pages.warc.gz": write_crawl,
    }
    for name, write in writers.items():
        times = []
        for size in (1000, 10_000, 100_000):
            write(work / name, titles[:size])
            times.append(timed(lambda name=name: sum(1 for _ in stook.read(work / name)))[1])
        yield name, *times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print_table(["Corpus", "Stook, s", "Parser", "Parser alone, s", "Ratio"], services(Path(name)))
        print_table(["Ontologies", "Purity, k=7", "Purity, k=50"], owls_purity(Path(name)))
        print_table(["Reading, s", "1,000", "10,000", "100,000"], growth(Path(name)))
