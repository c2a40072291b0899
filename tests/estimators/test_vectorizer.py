import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

from stook.estimators.pddp import PDDP
from stook.estimators.vectorizer import Vectorizer
from stook.metrics import adjusted_rand

# Each word is its own stem, so that scikit-learn reads these texts as Stook does.
SUBJECTS = [["cat", "dog", "bird", "fish", "lion"], ["bank", "loan", "cash", "debt", "bond"]]
random = np.random.default_rng(0)
DISTINCT = [" ".join(random.choice(SUBJECTS[at % 2], 4 + at % 7)) + "\nmenu footer" for at in range(60)]
TEXTS = ["", *DISTINCT, "?!", *DISTINCT[:7], "zebra"]


def counts_in(vectorizer, texts=TEXTS):
    return CountVectorizer(vocabulary=vectorizer.get_feature_names_out()).transform(texts).toarray()


@pytest.mark.parametrize(("weighting", "power"), [("counts", 0), ("tfidf", 1), ("tfidf2", 2)])
def test_cassars_equations_hold_with_empty_and_repeated_texts(weighting, power):
    vectorizer = Vectorizer(weighting, norm=None)
    rows, counts = vectorizer.fit_transform(TEXTS), counts_in(vectorizer)
    assert counts.shape[1] == 13
    expected = counts * np.log(len(TEXTS) / (counts > 0).sum(axis=0)) ** power
    np.testing.assert_allclose(rows.toarray(), expected, rtol=1e-5)


@pytest.mark.parametrize("norm", ["l2", "l1", None])
def test_sublinear_equals_scikit_learn(norm):
    ours = Vectorizer(norm=norm).fit(TEXTS)
    theirs = TfidfVectorizer(sublinear_tf=True, norm=norm, vocabulary=ours.get_feature_names_out()).fit(TEXTS)
    new = ["cat cat unknown", "", "unknown", "loan\nmenu footer"]
    np.testing.assert_allclose(ours.transform(new).toarray(), theirs.transform(new).toarray(), rtol=1e-5)


def test_counts_stay_whole_by_default_and_words_are_stemmed():
    vectorizer = Vectorizer("counts")
    assert vectorizer.fit_transform(iter(["The cats and the cat", "cats running"])).toarray().tolist() == [
        [2, 0],
        [1, 1],
    ]
    assert vectorizer.get_feature_names_out().tolist() == ["cat", "run"]


@pytest.mark.parametrize(("options", "width"), [({"min_df": 2}, 12), ({"min_df": 0.9}, 2), ({"max_features": 2}, 2)])
def test_rare_terms_are_left_out(options, width):
    names = Vectorizer(**options).fit(TEXTS).get_feature_names_out()
    assert (len(names), set(names[:2])) == (width, {"menu", "footer"})


def test_same_rows_in_any_order_alone_and_after_pickling():
    vectorizer = Vectorizer()
    rows = vectorizer.fit_transform(TEXTS).toarray()
    assert np.array_equal(clone(vectorizer).fit_transform(TEXTS[::-1]).toarray()[::-1], rows)
    restored = pickle.loads(pickle.dumps(vectorizer))
    assert np.array_equal(restored.transform(np.array(TEXTS)).toarray(), rows)
    for at in (0, 5):
        assert np.array_equal(restored.transform([TEXTS[at]]).toarray(), rows[[at]])
    assert restored.transform([]).shape == (0, 13)


def test_in_a_pipeline():
    pipeline = make_pipeline(Vectorizer(min_df=2), PDDP(2, refine=True))
    labels = pipeline.fit_predict(DISTINCT)
    assert adjusted_rand(labels, np.arange(60) % 2) == 1
    assert pipeline.predict(["Dogs and cats", "Loans from banks"]).tolist() == labels[:2].tolist()


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, "one text", "list of texts"),
        ({}, np.array([["cat"], ["dog"]]), "one column"),
        ({}, ["cat", None], "Item 1"),
        ({}, [], "has a word"),
        ({}, ["", "..."], "has a word"),
        ({}, ["the and", "42"], "stop words"),
        ({"min_df": 3}, ["cat", "dog"], "min_df=3"),
        ({"weighting": "bm25"}, ["cat"], "weighting"),
    ],
)
def test_bad_input_is_named(options, texts, message):
    with pytest.raises(ValueError, match=message):
        Vectorizer(**options).fit(texts)


def test_transform_needs_a_fit():
    with pytest.raises(NotFittedError):
        Vectorizer().transform(["cat"])
