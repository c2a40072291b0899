import numpy as np
import pytest

from stook.compute.runner import Runner
from stook.compute.shards import Shards


def doubled_and_itself(values):
    return 2 * values, values


@pytest.mark.parametrize("count", [1, 2, 5, 16, 37, 100])
def test_a_sum_has_the_same_bits_however_it_is_divided(count):
    parts = np.random.default_rng(count).lognormal(0, 4, (count, 50)).astype(np.float32)
    totals = set()
    for threads in (1, 2, 3, 8):
        with Runner(threads) as runner:
            shards = Shards.of(runner, parts)
            states, total = shards.advance_summing(doubled_and_itself)
            assert np.array_equal(states.values(), 2 * parts)
            assert np.allclose(total, parts.sum(axis=0, dtype=float), rtol=1e-5)
            totals |= {total.tobytes(), shards.sum(np.copy).tobytes()}
    assert len(totals) == 1
