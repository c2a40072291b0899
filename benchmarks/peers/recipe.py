"""The usual scikit-learn script: TF-IDF, LSA and k-means. Usage: recipe.py INPUT K OUT.csv

INPUT is JSON Lines, or a folder of pages, whose text trafilatura extracts.
"""

import csv
import json
import sys
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer


def texts_by_id(source):
    if source.is_file():
        with source.open(encoding="utf-8") as lines:
            return {row["id"]: f"{row['title']}\n{row['text']}" for row in map(json.loads, lines)}
    from trafilatura import extract

    pages = (path for path in sorted(source.rglob("*")) if path.is_file())
    return {page.relative_to(source).as_posix(): extract(page.read_bytes()) or "" for page in pages}


def write(path, ids, clusters):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "cluster"), *zip(ids, clusters, strict=True)])


if __name__ == "__main__":
    texts = texts_by_id(Path(sys.argv[1]))
    pipeline = make_pipeline(
        TfidfVectorizer(stop_words="english", min_df=5, max_df=0.5),
        TruncatedSVD(100, random_state=0),
        Normalizer(),
        KMeans(int(sys.argv[2]), n_init=1, random_state=0),
    )
    write(sys.argv[3], texts, pipeline.fit_predict(texts.values()))
