from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from stook.compute.packed import Packed
from stook.compute.runner import Runner
from stook.document import Operation
from stook.search.near_duplicates import Shingles, near_duplicates, similarity
from stook.search.overlaps import operation_keys, overlaps


def shingles_of(texts):
    return Shingles.of(Packed.of([text.encode() for text in texts]))


def jaccard(one, other):
    one, other = ({*words, *pairwise(words)} for words in (one.lower().split(), other.lower().split()))
    return len(one & other) / len(one | other)


def pairs_in(groups):
    return {(a, b) for a, b in combinations(range(len(groups)), 2) if groups[a] == groups[b]}


@pytest.mark.parametrize("threshold", [0.5, 0.8, 1])
def test_groups_agree_with_brute_force(threshold):
    random, texts = np.random.default_rng(0), []
    for _ in range(80):
        words = random.integers(400, size=random.integers(6, 40))
        for _ in range(3):
            edited = np.where(random.random(len(words)) < 0.06, random.integers(400, size=len(words)), words)
            texts.append(" ".join(f"w{word}" for word in edited))
    links = np.array([[jaccard(one, other) >= threshold for other in texts] for one in texts])
    expected = pairs_in(connected_components(links)[1])
    with Runner(1) as runner:
        found = pairs_in(near_duplicates(runner, shingles_of(texts), threshold))
    assert found <= expected
    assert len(found) >= 0.98 * len(expected) > 0


def test_case_and_punctuation_are_ignored_but_numbers_and_order_count():
    shingles = shingles_of(["Order 17 is late", "order 17, is LATE!", "Order 18 is late", "late is 17 order"])
    assert [similarity(shingles, 0, other) for other in (1, 2, 3)] == pytest.approx([1, 0.4, 0.4])


def test_a_template_with_many_copies_is_one_group():
    template = "your parcel has left our warehouse today and should reach you within three working days ref"
    with Runner(1) as runner:
        leaders = near_duplicates(runner, shingles_of([f"{template} {number}" for number in range(3000)]), 0.8)
    assert not leaders.any()


def related(*services):
    found = overlaps([operation_keys(each) for each in services], services.__getitem__)
    return {(each.one, each.other): (each.relation, len(each.shared)) for each in found}


def operations(numbers, name="getThing{}"):
    return [Operation(name.format(number), inputs=(f"id{number}",)) for number in numbers]


def test_services_are_classed_by_the_operations_that_they_share():
    large, inside, astride = operations(range(179)), operations(range(50, 56)), operations(range(175, 181))
    restyled, stranger = operations(range(50, 56), "get_thing_{}"), operations([0, 300, 301])
    assert related(large, inside, astride, restyled, stranger) == {
        (1, 0): ("subset", 6),
        (3, 0): ("subset", 6),
        (1, 3): ("identical", 6),
        (2, 0): ("overlap", 4),
    }


def test_a_common_name_alone_does_not_make_two_operations_one():
    pets = [Operation("list", "Lists pets", ("breed",)), Operation("get", "Gets a pet", ("petId",))]
    bills = [Operation("list", "Finds invoices", ("month",)), Operation("get", "One invoice", ("invoiceId",))]
    later = [Operation("list", "Lists pets", ("breed", "age")), pets[1]]
    assert related(pets, bills, later) == {(0, 2): ("identical", 2)}


def test_operations_on_one_route_are_one_whatever_their_names():
    named, bare = (
        [Operation(name.format(at), inputs=(f"id{at}",), route=route.format(at)) for at in range(3)]
        for name, route in (("fetchThing{}", "GET /things/{}"), ("GET /things/{}", ""))
    )
    assert related(named, bare) == {(0, 1): ("identical", 3)}
