import numba
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from santafe._kernels.free_positions import all_free, take


@numba.njit
def take_all(tree, words, ranks):
    return [np.int64(take(tree, words, rank)) for rank in ranks]


@given(st.integers(1, 3000), st.integers(0, 2**32))
@example(64, 0)
@example(65, 0)
@example(1024, 0)
@example(1025, 0)
def test_the_tree_empties_as_a_list_does(size, seed):
    ranks = np.random.default_rng(seed).integers(np.arange(size, 0, -1))
    positions = list(range(size))
    assert take_all(*all_free(size), ranks) == [positions.pop(rank) for rank in ranks]
