import re
from importlib.util import find_spec

import pytest

import stook
from stook.features.tagger import content_words

needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's en_core_web_sm")


@needs_model
def test_nouns_verbs_and_adjectives_are_kept():
    [kept] = content_words(["This TaxCalculator quickly returns the full price of a book."])
    assert re.findall(r"\w+", kept) == ["Tax", "Calculator", "returns", "full", "price", "book"]
    assert "," in kept[kept.index("price") : kept.index("book")]


@needs_model
def test_a_saved_model_goes_on_filtering(tmp_path):
    texts = ["The parcel arrived slowly", "The parcel arrived quickly", "I forgot my password", "A wrong password"]
    stook.cluster(texts, 2, content_words=True).save(tmp_path, report=False)
    model = stook.load(tmp_path)
    parcel, adverb = model.assign(["Sadly, the parcel arrived", "slowly"])
    assert (parcel.cluster, adverb.status) == (model.assignments[0].cluster, "empty")


@pytest.mark.skipif(bool(find_spec("en_core_web_sm")), reason="the model is installed")
def test_a_missing_model_is_explained():
    pytest.importorskip("spacy")
    with pytest.raises(stook.StookError, match="python -m spacy download en_core_web_sm"):
        content_words(["A book"])
