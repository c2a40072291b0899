import csv
import json

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from stook.estimators.topics import LDA, PLSA
from stook.metrics import nmi

models = pytest.mark.parametrize("model", [PLSA, LDA])


@parametrize_with_checks(
    [PLSA(2, max_iter=8), LDA(2, max_iter=5)],
    expected_failed_checks=lambda _: {"check_clustering": "It fits negative values, which are not counts."},
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@models
def test_dense_sparse_and_shuffled_rows_give_one_answer(model):
    random = np.random.default_rng(0)
    counts, order = random.poisson(0.3, (80, 30)), random.permutation(80)
    dense = model(4, random_state=0).fit(counts)
    shuffled = model(4, random_state=0).fit(sparse.csr_array(counts[order]))
    np.testing.assert_array_equal(dense.components_, shuffled.components_)
    np.testing.assert_array_equal(dense.transform(counts), shuffled.transform(sparse.csr_array(counts)))
    np.testing.assert_array_equal(dense.labels_, dense.predict(counts))
    np.testing.assert_array_equal(dense.labels_[order], shuffled.labels_)


@models
def test_one_topic_has_the_perplexity_of_a_uniform_vocabulary(model):
    counts = np.random.default_rng(0).poisson(2, (200, 30))
    assert model(1, random_state=0).fit(counts[:100]).perplexity(counts[100:]) == pytest.approx(30, rel=0.01)


@models
def test_in_a_pipeline(model):
    texts = [
        "hotel room city",
        "city hotel beach",
        "beach room",
        "book price author",
        "author novel",
        "novel book price",
    ]
    pipeline = make_pipeline(CountVectorizer(), model(2, random_state=0))
    labels = pipeline.fit_predict(texts)
    assert list(labels) == [labels[0]] * 3 + [1 - labels[0]] * 3
    assert pipeline.transform(["a room by the beach"])[0, labels[0]] > 0.7
    assert len(pipeline.get_feature_names_out()) == 2


def test_plsa_does_not_give_up_on_short_texts_before_random_topics_have_parted(corpus):
    folder = corpus("stackoverflow")
    rows = [json.loads(line) for line in (folder / "docs.jsonl").read_bytes().splitlines()]
    classes = dict(csv.reader((folder / "labels.csv").read_text().splitlines()))
    counts = CountVectorizer(stop_words="english", min_df=3).fit_transform(row["text"] for row in rows)
    labels = PLSA(20, init="random", random_state=0).fit_predict(counts)
    assert nmi([classes[str(row["id"])] for row in rows], labels) >= 0.3
