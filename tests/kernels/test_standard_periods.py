import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from santafe._kernels import aligned_counts, standard_periods

INT_MAX = 2**63 - 1

levels = st.integers(0, 63).flatmap(lambda bits: st.integers(1, min(2**bits, INT_MAX)))


def assert_periods(c, levels):
    levels = [r for r in levels if 1 <= r <= INT_MAX]
    periods = np.empty(len(levels), dtype=np.int64)
    standard_periods.fill_periods(standard_periods.encode(c), np.array(levels), periods)
    assert periods.tolist() == [min(math.ceil(c * r) + 1, INT_MAX) for r in levels]


@pytest.mark.slow
@settings(max_examples=200)
@given(st.integers(1, 10**40) | levels, st.integers(1, 10**40) | levels, st.lists(levels))
@example(1, 10**100, [])
@example(10**100, 1, [])
@example(INT_MAX - 1, 1, [])
def test_periods_against_fractions(numerator, denominator, some):
    c = Fraction(numerator, denominator)
    last = INT_MAX // c
    assert_periods(c, [*some, 1, INT_MAX, last - 1, last, last + 1, c.denominator])


@settings(max_examples=200)
@given(levels, levels, st.sampled_from([-1, 0, 1]), st.integers(120, 200))
def test_periods_where_c_r_is_a_hair_from_whole(numerator, denominator, side, bits):
    c = Fraction(numerator, denominator) + Fraction(side, 2**bits)
    multiple = INT_MAX // denominator * denominator
    assert_periods(c, [denominator - 1, denominator, denominator + 1, multiple])


@pytest.mark.slow
@given(st.fractions(Fraction(1, 50), 50), st.integers(1, 3000), st.integers(1, 10**6))
def test_a_run_takes_the_same_share_throughout(c, level, tokens):
    def period(r):
        return math.ceil(c * r) + 1

    share = -(-tokens // period(level))
    slack = tokens - (share - 1) * period(level)
    last = aligned_counts.run_length.py_func(standard_periods.encode(c), share, slack) - 1
    assert last >= 0
    assert -(-(tokens - share * last) // period(level + last)) == share
