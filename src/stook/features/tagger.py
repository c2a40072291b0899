"""Cassar's part-of-speech filter, with spaCy's English tagger in place of Stanford's."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from stook.errors import StookError, import_extra

_MODEL = "en_core_web_sm"
_KEPT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def content_words(texts: Sequence[str]) -> list[str]:
    """Keep nouns, verbs and adjectives. A comma marks each gap, so that no phrase is invented across one."""
    tagger = _tagger()
    # One text at a time: a batch's padding could change a tag, and a text must read the same in any company.
    tagged = (tagger(_JOINT.sub(" ", text[: tagger.max_length // 2])) for text in texts)
    return ["".join(word.text_with_ws if word.pos_ in _KEPT else ", " for word in words) for words in tagged]


@cache
def _tagger() -> Any:
    spacy = import_extra("spacy", "tagger", "The part-of-speech filter")
    try:
        return spacy.load(_MODEL, exclude=["parser", "ner", "lemmatizer", "senter"])
    except OSError as error:
        raise StookError(
            f"The part-of-speech filter needs spaCy's English model. Run: python -m spacy download {_MODEL}"
        ) from error
