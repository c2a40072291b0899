"""Leave each of ten pairs of newsgroups out of 20ng, then update with them."""

import numpy as np
from harness import print_table, source, truth

import stook

HELD_BACK = 3000


def trial(documents, classes, missing):
    others = [each for each in documents if classes[each.id] not in missing]
    news = [each for each in documents if classes[each.id] in missing]
    model = stook.cluster(others[HELD_BACK:], 18)
    from_the_same = len(model.update(others[:HELD_BACK]).new)
    before = [each.cluster for each in model.assignments]
    born = model.update(news).new
    kept = np.mean([each.cluster == old for each, old in zip(model.assignments, before, strict=False)])
    return ", ".join(missing), from_the_same, kept, len(born), sum(each.rows for each in born) / len(news)


if __name__ == "__main__":
    documents, classes = list(stook.read(source("20ng"))), truth("20ng")
    pairs = np.random.default_rng(0).permutation(sorted(set(classes.values()))).reshape(-1, 2).tolist()
    header = ["Left out", "New clusters from more of the same", "Old rows kept", "New clusters", "New rows in them"]
    print_table(header, (trial(documents, classes, pair) for pair in pairs))
