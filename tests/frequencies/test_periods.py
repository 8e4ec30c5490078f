"""Frequencies and bounds, against Gamma products, direct sums and exact fractions."""

import math
from fractions import Fraction
from itertools import accumulate

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from santafe import Multiperiodic

PROMISED = 1e-10
# Both sides of every seam between two methods, and every few powers of ten.
LEVELS = [1, 2, 3, 50, 1024, 1025, 1026, 1027, 54_321, 2**21, 2**21 + 2, 10**7 + 3]
LEVELS += [10**9 + 7, 10**11 + 1, 10**13 + 5, 10**15]


@pytest.fixture(autouse=True)
def _enough_digits():
    with mpmath.workdps(50):
        yield


def log_product(first, step, n):
    """The log of the product of u / (u + 1) over u = first, first + step, ... (n terms)."""
    low, high = mpmath.mpf(first) / step, (mpmath.mpf(first) + 1) / step
    gamma = mpmath.loggamma
    return gamma(low + n) - gamma(low) - gamma(high + n) + gamma(high)


def gamma_tail(c, r):
    """f_r for c at or near p / q.

    Along a residue class modulo q, ceil(c j) grows by p, but for a rare slip of 1. Between two
    slips the product is a ratio of Gamma functions.
    """
    p, q = c.limit_denominator(100).as_integer_ratio() if c < 10**6 else c.as_integer_ratio()
    drift, total = c * q - p, 0
    for j in range(1, q + 1):
        while j < r:
            top, n = math.ceil(c * j), (r - 1 - j) // q + 1
            if drift > 0:
                n = min(n, (top - c * j) // drift + 1)
            elif drift < 0:
                n = min(n, math.ceil((c * j - top + 1) / -drift))
            total += log_product(top, p, n)
            j += q * n
    return mpmath.exp(total)


def summed_tails(c, levels, depth=2**21):
    """f_r by a direct sum, and past `depth` with ceil(c j) = c j + 1/2 on average.

    The sawtooth that this drops weighs about 1 / (c depth)**2 unless c is nearly rational.
    """
    p, q = c.as_integer_ratio()
    logs = np.log1p(1 / np.array([-(-p * j // q) for j in range(1, depth + 1)]))
    slope = mpmath.mpf(p) / q
    for r in levels:
        far = log_product(slope * (depth + 1) + 0.5, slope, max(r - 1 - depth, 0))
        yield mpmath.exp(far - logs[: r - 1].sum())


def assert_frequencies(c, tails):
    clock = Multiperiodic(c=c)
    shares = [tail / (math.ceil(c * r) + 1) for r, tail in zip(LEVELS, tails, strict=True)]
    assert_allclose(clock.tail_frequency(LEVELS), np.array(tails, float), rtol=PROMISED)
    assert_allclose(clock.frequency(LEVELS), np.array(shares, float), rtol=PROMISED)


WHOLE = ["1", "2", "9", "1000", "1e7", "1e12", "1e100"]
FRACTIONAL = ["0.06", "1/3", "0.5", "0.99", "1.1", "3/2", "22/7", "8.71"]
NEARLY_RATIONAL = ["1.0000000000001", "0.9999999999999", "0.5000000000001", "1.4999999999999"]
NEARLY_RATIONAL += ["0.3333333333333333", "0.6666666666666667"]
IRRATIONAL_LOOKING = [math.sqrt(2), math.pi, (math.sqrt(5) - 1) / 2]


@pytest.mark.slow
@pytest.mark.parametrize("c", WHOLE + FRACTIONAL + NEARLY_RATIONAL)
def test_frequencies_against_gamma_products(c):
    assert_frequencies(Fraction(c), [gamma_tail(Fraction(c), r) for r in LEVELS])


@pytest.mark.slow
@pytest.mark.parametrize("c", IRRATIONAL_LOOKING)
def test_frequencies_against_direct_sums(c):
    assert_frequencies(Fraction(str(c)), list(summed_tails(Fraction(str(c)), LEVELS)))


@pytest.mark.slow
@pytest.mark.parametrize("run", [10**9, 3 * 10**10, 10**11])
def test_frequencies_where_the_sawtooth_is_as_long_as_a_block(run):
    """For c = 1 + 1 / run, the product telescopes over each `run` levels."""
    tails = []
    for r in LEVELS:
        low = np.arange(1, r, run)
        high, extra = np.minimum(low + run, r), np.arange(1, low.size + 1)
        tails.append(math.exp(-np.log1p((high - low) / (low + extra)).sum()))
    assert_frequencies(1 + Fraction(1, run), tails)


def test_a_tiny_c_halves_until_floats_give_out():
    tails = Multiperiodic(c=1e-100).tail_frequency([1, 11, 1001, 10**15])
    assert tails.tolist() == [1, 2.0**-10, 2.0**-1000, 0]


@pytest.mark.slow
@pytest.mark.parametrize("c", [1e11, 1e13, 1e15, 1e17, 1e30])
def test_the_tail_of_a_vast_c_never_rises(c):
    tails = Multiperiodic(c=c).tail_frequency(LEVELS)
    assert all(np.diff(tails) <= 0)


def exact_tails(periods):
    return list(accumulate(periods, lambda f, p: f * Fraction(p - 1, p), initial=Fraction(1)))


@pytest.mark.slow
@given(st.lists(st.integers(2, 9) | st.integers(2, 10**30), max_size=9))
def test_lists_against_fractions(periods):
    periods = [*periods, 1]
    clock, tails = Multiperiodic(periods=periods), [*exact_tails(periods), 0]
    r = np.arange(1, len(tails) + 1)
    shares = [*-np.diff(tails), 0]
    assert clock.tail_frequency(r, exact=True).tolist() == tails
    assert clock.frequency(r, exact=True).tolist() == shares
    assert_allclose(clock.tail_frequency(r), np.array(tails, float), rtol=PROMISED)
    assert_allclose(clock.frequency(r), np.array(shares, float), rtol=PROMISED)


@pytest.mark.parametrize("c", ["1", "1.1", "1/3", "8.71", "1e30"])
def test_exact_frequencies_and_bounds(c):
    clock, r = Multiperiodic(c=Fraction(c)), np.arange(1, 61)
    tails = np.array(exact_tails([math.ceil(Fraction(c) * j) + 1 for j in range(1, 61)]))
    assert all(clock.tail_frequency(r, exact=True) == tails[:-1])
    assert all(clock.frequency(r, exact=True) == -np.diff(tails))
    bounds = np.array([1 / tails[:-1], np.cumsum(1 / tails[:-1])])
    assert np.all(np.array(clock.waiting_time_bounds(r, exact=True)) == bounds)
    assert_allclose(clock.waiting_time_bounds(r), bounds.astype(float), rtol=PROMISED)


def test_a_number_is_answered_with_a_fraction():
    assert repr(Multiperiodic(c=1).frequency(10_000, exact=True)) == "Fraction(1, 100010000)"


def test_frequencies_are_those_of_the_tokens():
    periods = [3, 2, 5, 4, 1]
    clock = Multiperiodic(periods=periods, hands=[2, 2, 4, 1, 1])
    cycle = math.prod(periods)
    counted = np.bincount(clock.tokens(cycle, start=17))[1:]
    assert all(counted == cycle * clock.frequency(range(1, 6), exact=True))


@pytest.mark.slow
def test_a_deep_rule_keeps_its_accuracy():
    tail = Multiperiodic(periods=lambda r: r + 1).tail_frequency(10**6)
    assert_allclose(tail, 1e-6, rtol=PROMISED)


@pytest.mark.parametrize("periods", [[9000] * 5000 + [1], lambda r: 9000 if r <= 5000 else 1])
def test_nothing_lies_past_the_end_of_a_long_alphabet(periods):
    clock = Multiperiodic(periods=periods)
    assert clock.tail_frequency(10**9) == clock.frequency(10**9) == 0
    assert_allclose(clock.tail_frequency([5001, 10**9]), [(1 - 1 / 9000) ** 5000, 0], PROMISED)
    with pytest.raises(ValueError, match="r must be at most 5001"):
        clock.waiting_time(10**9)


@pytest.mark.slow
@pytest.mark.parametrize("c", [1, 2, 9])
def test_float_bounds_against_their_gamma_form(c):
    a = mpmath.mpf(1) / c
    lower = [mpmath.gammaprod([r + a], [r, 1 + a]) for r in LEVELS]
    upper = [mpmath.gammaprod([r + 1 + a], [r, 2 + a]) for r in LEVELS]
    bounds = Multiperiodic(c=c).waiting_time_bounds(LEVELS)
    assert_allclose(bounds, np.array([lower, upper], float), rtol=PROMISED)


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.3, 1.1, 8.71, math.pi, 1.0000001, 0.9999999])
def test_the_far_upper_bound_against_a_direct_sum(c):
    clock, r = Multiperiodic(c=c), 2**20 + 1000
    direct = (1 / clock.tail_frequency(np.arange(1, r + 1))).sum()
    # The sum by parts replaces ceil(c j) - c j by its mean, which is within 1/2 of it.
    assert_allclose(clock.waiting_time_bounds(r)[1], direct, rtol=PROMISED + 1 / (2 * c * r))


def test_the_far_upper_bound_allows_for_the_ceiling():
    """For c = 3/2 the sawtooth has period 2, so that its mean is as good as exact."""
    clock, r = Multiperiodic(c=1.5), 2**20 + 1000
    direct = (1 / clock.tail_frequency(np.arange(1, r + 1))).sum()
    assert_allclose(clock.waiting_time_bounds(r)[1], direct, rtol=PROMISED)


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.5, 1, 1.1, 8.71, 1e6, 1e13, 1e17, 1e30, 1e100])
def test_float_bounds_hold_the_waiting_time(c):
    clock, r = Multiperiodic(c=c), np.geomspace(1, 3e6, 400).astype(int)
    lower, upper = clock.waiting_time_bounds(r)
    assert all(lower <= clock.waiting_time(r))
    assert all(clock.waiting_time(r) <= upper)


@pytest.mark.slow
@pytest.mark.parametrize("c", [1e13, 1e14, 1e15])
def test_float_bounds_hold_where_they_are_tight(c):
    clock, r = Multiperiodic(c=c), 1000 * int(c)
    lower, upper = clock.waiting_time_bounds(r)
    assert lower <= clock.waiting_time(r) < upper
