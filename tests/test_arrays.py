import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from santafe._utils.arrays import stable_order


@given(st.lists(st.integers(0, 3)), st.integers(0, 61))
def test_the_packed_sort_is_a_stable_argsort(digits, shift):
    values = np.array(digits, dtype=np.int64) << shift
    assert_array_equal(stable_order(values), np.argsort(values, kind="stable"), strict=True)
