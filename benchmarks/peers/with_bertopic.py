"""BERTopic with MiniLM, and k-means on its UMAP output. Usage: with_bertopic.py DOCS.jsonl K OUT.csv

It runs in an environment of its own, and prints the seconds of its fit alone: no imports, loading or compiling.
"""

import sys
import time
from pathlib import Path

from bertopic import BERTopic
from recipe import texts_by_id, write
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans

_ROWS_THAT_COMPILE_EVERYTHING = 4200  # UMAP changes its method at 4,096


def fit(encoder, texts, k):
    return BERTopic(embedding_model=encoder, hdbscan_model=KMeans(k, random_state=0)).fit_transform(texts)[0]


if __name__ == "__main__":
    texts, encoder = texts_by_id(Path(sys.argv[1])), SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    fit(encoder, [text[:30] for text in list(texts.values())[:_ROWS_THAT_COMPILE_EVERYTHING]], 2)
    start = time.perf_counter()
    clusters = fit(encoder, list(texts.values()), int(sys.argv[2]))
    print(time.perf_counter() - start)
    write(sys.argv[3], texts, clusters)
