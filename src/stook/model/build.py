"""Building a model: read, learn the features, fit the method, place every document, name the clusters."""

from itertools import chain

import numpy as np
from msgspec.structs import replace

from stook.algorithms.linkage import link
from stook.compute.collection import Block
from stook.compute.rows import as_rows
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.document import Document
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.features.document_vectors import encoded, width_of
from stook.features.encoder import Encoder
from stook.features.latent import learn_latent_space
from stook.features.texts import Texts, shuffle
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES, VECTOR, Views
from stook.features.word_vectors import bundled_vectors
from stook.model import guiding, methods, term_spaces
from stook.model.catalogue import Catalogue
from stook.model.features import Features, deciding_views, view_weights
from stook.model.fitting import Reserved, settle
from stook.model.intake import Reading, no_documents, take_in
from stook.model.lots import Parcel, in_lots
from stook.model.naming import name
from stook.model.placing import counted, scored, segments_of
from stook.model.rule import Rule, Seen
from stook.model.sampling import sample_of, stock_phrases
from stook.model.settings import Settings
from stook.model.state import Segment, State
from stook.model.topics import Topics
from stook.model.tree import Group, tree_of
from stook.progress import stage
from stook.readers import Findings
from stook.readers.stretches import DocumentStream


def build(
    runner: Runner,
    documents: DocumentStream,
    findings: Findings,
    settings: Settings,
    topics: Topics,
    encoder: Encoder | None = None,
) -> State:
    if settings.k and settings.k < len(topics):
        raise StookError(f"-k is {settings.k}, but there are {len(topics)} topics. Raise it, or leave it out.")
    random = np.random.default_rng(settings.seed)
    bundled_vectors().pieces.prepare()
    catalogue, texts, views = _read(runner, documents, findings, settings, encoder)
    stock = stock_phrases(catalogue.keys, settings.k and max(1, settings.k - len(topics)))
    sampled = sample_of(texts, settings.k, stock)
    features, sample, vectors = _learn(sampled, views, settings, random)

    with stage("Finding clusters"):
        is_stock = np.isin(vectors.keys, stock)
        matched, claims = guiding.claim(features, topics, sample, vectors, is_stock, settings.k, random)
        reserved = Reserved(is_stock, claims)
        fit = methods.fit(methods.Job(settings, features, texts, sample, vectors, reserved, random))
        shards = runner.each(lambda shard: scored(shard, features, fit.scorer), sample.shards())
        seen, scores = Seen.joined([each.seen for each in shards]), np.concatenate([each.scores for each in shards])
        rule, topic_components = settle(runner.local, fit.scorer, seen, scores, reserved, random)

    if sampled is texts:
        segments = runner.each(lambda shard: shard.segment(rule), shards)
    else:
        segments = segments_of(texts, features, rule)
    segments = list(counted(segments, catalogue.keys))
    rule, tree = _numbered(rule, segments, fit.merges)

    with stage("Naming clusters"):
        placement = rule.judge(rule.choose(scores, seen.vectors, seen.block.keys), seen)
        given = {int(rule.cluster_of[each]): topic for each, topic in zip(topic_components, matched, strict=True)}
        names, tree = name(features, sample, rule.cluster_of[placement.components], placement.confidences, tree, topics)
        for cluster in names.keys() & given.keys():
            names[cluster] = replace(names[cluster], label=given[cluster])
        for component, stability in enumerate(fit.stability):
            if (cluster := int(rule.cluster_of[component])) in names:
                names[cluster] = replace(names[cluster], stability=stability)

    findings.notes += fit.notes
    kept = {naming.label for naming in names.values()}
    findings.notes += [
        f"The topic {topic!r} matches no documents. Try words that they use." for topic in topics if topic not in kept
    ]
    if settings.k and len(names) < settings.k:
        findings.notes.append(f"k was lowered from {settings.k} to {len(names)}: too few documents differ.")
    reading = Reading.of(findings)
    return State(
        reading, catalogue, tuple(segments), rule, names, tree, settings, features, fit.merges, (), len(names) + 1
    )


def _read(
    runner: Runner, documents: DocumentStream, findings: Findings, settings: Settings, encoder: Encoder | None
) -> tuple[Catalogue, Shards[Texts], Views]:
    lots = in_lots(documents)
    if not isinstance(first := next(lots, None), Parcel):  # A file's first rows never come unread.
        raise no_documents(findings)
    names = tuple(dict.fromkeys([TEXT, FUNCTIONAL, TYPE_NAMES, *term_spaces.field_views(settings, first)]))
    [probe] = encoded(runner, encoder, [Document(None, {"text": "probe"})]) if encoder else first[:1]
    views = Views(names, {}, settings.content_words, deciding_views(settings.view), encoder, width_of(probe.vector))
    if views.vector_width and (settings.method != "auto" or settings.view == "functional"):
        raise StookError("An encoder's vectors, or your own, go only with --method auto and a view that has text.")
    lots = chain([first], lots)
    del first
    intake = take_in(runner, lots, views, findings, learning=True)
    if not intake.keys().any():
        raise intake.no_text(settings.view)
    used = set().union(*intake.texts.collect(Texts.views_in_use))
    present = tuple(name for name in names if name in used)
    views = replace(intake.views, names=present, deciding=tuple(name for name in views.deciding if name in present))
    texts = shuffle(intake.texts.lazily(Texts.seen_in, {*present, VECTOR}))
    return Catalogue((), 0).followed_by(intake.batches), texts, views


def _learn(
    texts: Shards[Texts], views: Views, settings: Settings, random: np.random.Generator
) -> tuple[Features, Corpus, Block]:
    """The features, the sample indexed by them, and its latent vectors."""
    with stage("Learning the vocabulary"):
        sample = Corpus.learn(texts, views.names, term_spaces.stemmer(settings))
        weights, word_vectors = view_weights(settings.view, views.names), bundled_vectors()
        latent, vectors = learn_latent_space(sample, weights, word_vectors, views, random)
        terms = term_spaces.space_for(settings, sample.vocabularies, weights)
    if not vectors.shape[1]:
        raise StookError("The documents have only numbers. If their words are in another column, name it with --text.")
    if terms is not None and not terms.parts:
        raise StookError(f"--method {settings.method} needs terms, but the documents have only stop words and numbers.")
    block = Block(vectors, np.ones(len(vectors), np.float32), sample.keys.joined())
    return Features(views, weights, sample.vocabularies, word_vectors, latent, terms), sample, block


def _numbered(rule: Rule, segments: list[Segment], merges: np.ndarray | None) -> tuple[Rule, Group]:
    """Number the clusters from the largest down, and put a tree over them: the method's own if it still fits."""
    rows = sum(np.bincount(each.placement.components, each.copies, len(rule)) for each in segments)
    used = np.flatnonzero(rule.cluster_of)
    ids = np.argsort(np.argsort(-np.asarray(rows)[used], kind="stable")) + 1
    if merges is None or not np.array_equal(used, np.arange(len(merges) + 1)):
        merges = link(as_rows(rule.centres.T[used]), np.ones(len(used), np.float32), "ward")
    return rule.with_clusters(used, ids), tree_of(merges, ids.tolist())
