"""Small synthetic collections, and what must hold for any model."""

import csv
import random
from collections import Counter
from pathlib import Path
from typing import get_args

import numpy as np
from msgspec.structs import replace

import stook
from stook.model.settings import Method

METHODS = get_args(Method)
TICKETS = Path(__file__).parents[1] / "examples" / "tickets.csv"
SUBJECTS = {
    "delivery": "parcel courier delivery tracking shipping package driver depot postman dispatch van doorstep",
    "login": "password login username authentication locked reset credentials verification signin token otp captcha",
    "billing": "invoice refund payment charge receipt tax billing overcharged credit debit price statement",
    "garden": "roses compost lawn seeds pruning tulips greenhouse soil weeds hedge watering shrubs",
    "space": "galaxy telescope planet orbit comet nebula astronaut rocket asteroid eclipse satellite lunar",
    "music": "guitar piano violin melody chord orchestra drums concert rhythm trumpet choir tempo",
}
USUAL = ("delivery", "login", "billing", "garden")


def texts(subject, count, seed=0):
    chance = random.Random(f"{subject} {seed}")
    return [
        "the {} and {} of my {} is {} with {}".format(*chance.sample(SUBJECTS[subject].split(), 5))
        for _ in range(count)
    ]


def rows(subjects=USUAL, count=25, seed=0):
    """`count` rows on each subject, with ids such as `garden-0-7`, the subject as `topic`, and a text."""
    return [
        {"id": f"{subject}-{seed}-{number}", "topic": subject, "text": text}
        for subject in subjects
        for number, text in enumerate(texts(subject, count, seed))
    ]


def write_csv(path, records):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    """Everything under a folder but the lock, to see that nothing changed."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def clusters_by_id(model):
    return {each.id: each.cluster for each in model.assignments}


def cluster_about(model, subject):
    [(cluster, _)] = Counter(each.cluster for each in model.assignments if each.id.startswith(subject)).most_common(1)
    return cluster


def forgetful(model):
    """The same rule with no memory of its texts, so that `assign` has to work each one out afresh."""
    segments = tuple(replace(each, copies=np.zeros_like(each.copies)) for each in model.state.segments)
    return stook.Model(replace(model.state, segments=segments))


def check_sound(model):
    clusters, assignments = model.clusters, model.assignments
    sizes = Counter(each.cluster for each in assignments if each.status == "ok")
    assert sizes == Counter({each.id: each.size for each in clusters})
    assert sorted(model.tree.clusters()) == [each.id for each in clusters]
    assert all(len(group.children) > 1 for group in model.tree.groups())
    labels = {each.id: each.label for each in clusters}
    assert all(labels.values())
    assert len({label.casefold() for label in labels.values()}) == len(clusters)
    for each in assignments:
        if each.status == "ok":
            assert each.label == labels[each.cluster]
            assert 0 <= each.confidence <= 1
        else:
            assert (each.cluster, each.label, each.confidence) == (None, "", None)


def check_in_step(folder):
    """The tables in a folder say what its model says."""
    model = stook.load(folder)
    written = [(row["id"], row["cluster"], row["label"]) for row in read_csv(folder / "assignments.csv")]
    assert written == [(each.id, str(each.cluster or ""), each.label) for each in model.assignments]
    written = [(row["cluster"], row["label"], row["size"]) for row in read_csv(folder / "clusters.csv")]
    assert written == [(str(each.id), each.label, str(each.size)) for each in model.clusters]
