"""The sparse space in which each of the papers' methods works."""

from collections.abc import Mapping, Sequence
from typing import Literal

from stook.document import Document
from stook.features.bags import TermBag, shared_terms
from stook.features.spaces import Section, TermSpace
from stook.features.views import FUNCTIONAL, TYPE_NAMES, field_view, is_field_view
from stook.features.vocabulary import Vocabulary
from stook.model.settings import Settings

_PAGE_SECTIONS = ("title", "text", "bold", "links")
_SERVICE_COMPONENTS = ("description", "messages", "model", "grounding")  # Nayak and Lee's, with the profile's types


def field_views(settings: Settings, documents: Sequence[Document]) -> list[str]:
    """The fields that serve as sections, going by the first documents."""
    if not settings.has_sections:
        return []
    fields: list[str] = []
    for document in documents:
        if document.kind == "service" and settings.metric == "weighted-jaccard":
            fields += _SERVICE_COMPONENTS
        elif document.kind in ("page", "text"):
            fields += _PAGE_SECTIONS if document.kind == "page" else document.fields
    return [field_view(field) for field in dict.fromkeys(fields)]


def stemmer(settings: Settings) -> str | None:
    """Meneses uses Porter's original algorithm."""
    return "porter" if settings.method == "symbolic" else None


def space_for(
    settings: Settings, vocabularies: Mapping[str, Vocabulary], view_weights: Mapping[str, float]
) -> TermSpace | None:
    if settings.method == "auto":
        return None
    views = [view for view in view_weights if view != TYPE_NAMES]
    if settings.has_sections:
        if fields := [view for view in vocabularies if is_field_view(view)]:
            views = [*fields, *(view for view in views if view == FUNCTIONAL)]
        weighting = settings.weighting or "tfidf"
        widths = {view: settings.categories or _width(vocabularies[view]) for view in views}
        bags = [TermBag.of(view, vocabularies[view], weighting, widths[view]) for view in views]
        return TermSpace(tuple(Section(bag, "histogram") for bag in bags if bag.width))
    is_topic_model = settings.method in ("plsa", "lda")
    weighting = settings.weighting or ("counts" if is_topic_model else "sublinear")
    bags = [TermBag.of(view, vocabularies[view], weighting, _width(vocabularies[view])) for view in views]
    total = sum(view_weights[bag.view] for bag in bags)
    scale: Literal["raw", "unit"] = "raw" if is_topic_model else "unit"
    return TermSpace(tuple(Section(bag, scale, view_weights[bag.view] / total) for bag in bags if bag.width))


def _width(vocabulary: Vocabulary) -> int:
    return shared_terms(vocabulary) or len(vocabulary.terms)
