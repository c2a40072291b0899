"""What the rule learns from an update: more words, and a branch for new subjects."""

import numpy as np
from msgspec.structs import replace

from stook.algorithms.novelty import KNOWN, NEW, new_subjects, subject_scorer
from stook.compute.collection import Block
from stook.compute.shards import Shards
from stook.features.corpus import Corpus
from stook.features.latent import learn_latent_space
from stook.features.texts import Texts, shuffle, texts_of
from stook.model.placing import scored_by
from stook.model.rule import Rule, Seen
from stook.model.state import State

_OLD_SAMPLE = 20_000
_OLD_SAMPLE_BYTES = 1 << 25


def grown_by(state: State, arrivals: Shards[Texts]) -> Rule:
    """The rule, with the words and the subjects of some texts that the model does not hold."""
    runner, features, random = arrivals.runner, state.features, np.random.default_rng(state.settings.seed)
    old = _old_sample(state)
    pool = shuffle(Shards.of(runner, [old, *arrivals.values()]))
    shards = pool.collect(scored_by, features, state.rule)
    stems, uses = np.unique(
        np.concatenate([features.unshared_stems(each.corpus) for each in shards]), return_counts=True
    )
    rule = replace(state.rule, later_stems=np.union1d(state.rule.later_stems, stems[uses > 1]))
    seen = Seen.joined([each.seen for each in shards])
    is_old, components = np.isin(seen.block.keys, old.keys), np.full(len(seen.vectors), NEW)
    components[is_old] = state.components_at(old.keys)

    # The model's own space has no words for a new subject, and flatters the texts that it was learned from.
    corpus = Corpus.learn(pool, tuple(features.view_weights))
    _, vectors = learn_latent_space(corpus, features.view_weights, features.word_vectors, features.views, random)
    block = Block(vectors, seen.block.weights, seen.block.keys)
    subjects = new_subjects(runner, block, components, random)
    if (subjects == KNOWN).all():
        return rule

    scorer, rivals = subject_scorer(seen.vectors, components, subjects)
    winners = np.unique(scorer.of(seen.vectors[~is_old]).argmax(axis=1))
    scorer = scorer.only(np.union1d(np.arange(rivals), winners))
    columns = scorer.of(seen.vectors).argmax(axis=1) - rivals
    joins = ~is_old & (columns >= 0)
    if not joins.any():
        return rule
    largest_first = np.argsort(-np.bincount(columns[joins]), kind="stable")
    grown = rule.with_branch(np.flatnonzero(rule.cluster_of), scorer, staying=rivals)
    grown = grown.with_clusters(len(rule) + largest_first, state.next_id + np.arange(len(largest_first)))
    return grown.measured(len(rule) + columns[joins], seen.vectors[joins])


def _old_sample(state: State) -> Texts:
    catalogue = state.catalogue
    bytes_a_row = catalogue.size_in_bytes() / len(catalogue)
    keys = state.placed.keys[1 : 1 + max(1, min(_OLD_SAMPLE, int(_OLD_SAMPLE_BYTES / bytes_a_row)))]
    return texts_of(state.features.views, state.documents(keys))[1]
