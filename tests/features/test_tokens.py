import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stook.compute.packed import Packed
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.features import tokens as tokeniser
from stook.features.characters import normalised
from stook.features.counts import count
from stook.features.lexicon import as_words
from stook.features.tokens import tokenise_prose
from stook.features.vocabulary import index, learn


def packed(texts):
    return Packed.of([normalised(text) for text in texts])


def tokenised(texts):
    tokens, lines = tokenise_prose(packed(texts))
    return tokens, as_words(lines)


def forms_of(*texts):
    tokens, forms = tokenised(texts)
    return [[forms[each] for each in part] for part in np.split(tokens.forms, tokens.offsets[1:-1])]


def learned(texts):
    return learn(Shards.of(Runner(1), [packed(texts)]), listed=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("taxCalculator get_user", "taxCalculator tax Calculator get user"),
        ("XMLParser URLs", "XMLParser XML Parser URLs"),
        ("fish &amp; chips&#39;s caf&eacute;", "fish chips s café"),
        ("C# and C++", "C# and C++"),
        ("किताबें पढ़ना", "किताबें पढ़ना"),
        ("cafe\u0301 ｆｕｌｌ soft\u00adware", "café full software"),
        ("北京大学", "北 京 北京 大 京大 学 大学"),
        ("a " + "x" * 100 + " b", "a b"),
    ],
)
def test_forms(text, expected):
    assert forms_of(text) == [normalised(expected).decode().split()]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text("abcxyzéж09 .,-\n'", max_size=40), min_size=1, max_size=6))
def test_counts_match_a_regular_expression(texts):
    tokens, forms = tokenised(texts)
    counts = count(tokens, np.arange(len(forms)), len(forms)).toarray()
    for text, row in zip(texts, counts, strict=True):
        found = [form for form, times in zip(forms, row, strict=True) for _ in range(int(times))]
        assert sorted(found) == sorted(re.findall(r"\w+", text))


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=300)
@given(st.lists(st.text(max_size=30) | st.text("aBC#+s北京大学カタ\u0301ไทย .", max_size=80), min_size=1, max_size=5))
def test_any_text_stays_inside_the_buffers_and_is_read_the_same_alone(texts):
    # As plain Python, a kernel raises on the overrun that would be silent once compiled.
    with pytest.MonkeyPatch.context() as patch, np.errstate(over="ignore"):
        for name in ("_scan", "_number_forms"):
            patch.setattr(tokeniser, name, getattr(tokeniser, name).py_func)
        checked = forms_of(*texts)
    assert checked == forms_of(*texts) == [forms_of(text)[0] for text in texts]


def test_densest_texts_fit(monkeypatch):
    for name in ("_scan", "_number_forms"):
        monkeypatch.setattr(tokeniser, name, getattr(tokeniser, name).py_func)
    with np.errstate(over="ignore"):
        assert len(forms_of("".join(map(chr, range(0x4E00, 0x4F00))))[0]) == 2 * 256 - 1
        assert forms_of("aB", "cD", "eF") == [["aB", "a", "B"], ["cD", "c", "D"], ["eF", "e", "F"]]


def test_each_language_of_a_mixed_collection_has_its_own_stems_and_stop_words():
    english = [f"the printers and the cables of office {number}" for number in range(20)]
    german = [f"die Rechnungen und die Zahlungen sind nicht da {number}" for number in range(20)]
    vocabulary = learned(english + german).vocabulary
    assert sorted(vocabulary.languages) == ["english", "german"]
    assert {"printer", "cabl", "rechnung"} <= set(vocabulary.terms)
    assert not {"the", "die", "und", "7"} & set(vocabulary.terms)


def test_a_settled_vocabulary_reads_its_own_texts_as_it_first_did():
    texts = ["WordPress hosting costs", "wordpress themes", "TaxCalculator hosts taxes", "the the the"]
    first = learned(texts)
    again = index(Shards.of(Runner(1), [packed(texts)]), first.vocabulary)
    rows = [each.term_counts(len(first.vocabulary.terms)).values()[0].toarray() for each in (first, again)]
    np.testing.assert_array_equal(*rows)


def test_a_repeated_signature_counts_for_less():
    indexed = learned([f"problem w{number}x\nKind regards from the Acme helpdesk" for number in range(40)])
    terms = indexed.vocabulary.terms
    row = indexed.term_counts(len(terms)).values()[0].toarray()[0]
    assert row[terms.index("problem")] == 1
    assert row[terms.index("helpdesk")] == pytest.approx(0.1)
