"""Promise 2: a fit, `assign`, and `assign` after a reload agree, alone or in a batch."""

import numpy as np
import pytest
from model_samples import METHODS, TICKETS, forgetful, read_csv, rows

import stook
from stook.algorithms.discriminant import Linear
from stook.model.rule import Rule


@pytest.mark.parametrize("method", METHODS)
def test_the_rule_gives_back_the_fit(method, scratch):
    tickets = read_csv(TICKETS)
    model = stook.cluster(tickets[:250], 7, method)
    model.save("out", report=False)
    in_batch = model.assign(tickets)
    assert in_batch[:250] == model.assignments

    reloaded = forgetful(stook.load("out"))
    assert reloaded.assign(tickets) == in_batch
    assert [reloaded.assign([ticket])[0] for ticket in tickets[::16]] == in_batch[::16]


def test_the_rule_gives_back_every_edit(model):
    parts = [each.id for each in model.split(1, 3).clusters]
    model.merge(2, parts[0])
    model.move("garden-0-0", 2)
    model.split(2)
    assert [each.cluster for each in forgetful(model).assign(rows())] == [each.cluster for each in model.assignments]


def test_an_update_places_rows_where_assign_said(model):
    more = rows(count=5, seed=1)
    foretold = model.assign(more)
    model.update(more)
    assert model.assignments[100:] == foretold


def test_equal_texts_get_equal_clusters():
    vague = [{"id": f"copy {number}", "text": "parcel password invoice roses"} for number in range(8)]
    found = stook.cluster([*vague[:4], *rows(), *vague[4:]], 4).assignments
    assert len({each[1:] for each in found if each.id.startswith("copy")}) == 1


def test_a_tie_goes_to_the_first_component():
    scorer = Linear(np.ones((2, 3), np.float32), np.zeros(3, np.float32))
    vectors, keys = np.eye(2, dtype=np.float32), np.array([1, 2], np.uint64)
    rule = Rule.of(scorer, np.array([False, True, True]), 2)
    assert rule.choose(scorer.of(vectors), vectors, keys).tolist() == [1, 1]
