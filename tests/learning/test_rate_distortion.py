import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import entr, expit

from santafe import IID, Multiperiodic, Tampered, expected_error
from santafe._learning.rate_distortion import rate_distortion

CLOCK = Multiperiodic(c=1)


def bits(D):
    return 1 - (entr(D) + entr(1 - D)) / math.log(2)


def rate(x):
    """The bits of the error expit(-x), by their series where the formula cancels."""
    return np.where(x < 1e-2, (x**2 / 8 - x**4 / 64) / math.log(2), bits(expit(-x)))


@pytest.mark.slow
@given(st.lists(st.integers(1, 30), min_size=2, max_size=4), st.integers(1, 99))
def test_against_trying_every_split_of_the_bits(weights, percent):
    p, steps = np.array(weights) / sum(weights), 400
    N = percent / 100 * p.size
    grid = np.linspace(0.5, 0, 20_001)
    errors = np.interp(np.linspace(0, N, steps + 1), bits(grid), grid)
    # best[i] is the least error of the facts so far, given i steps of the budget.
    best = p[0] * errors
    for share in p[1:]:
        best = [np.min(best[: i + 1] + share * errors[i::-1]) for i in range(steps + 1)]
    found = rate_distortion(IID(probabilities=p), N)
    # The search can only do worse than the optimum, and by less than the worth of a step.
    assert -1e-12 <= best[-1] - found <= np.max(-np.diff(errors)) * p.min()
    assert best[-1] - found < 5e-4


@pytest.mark.parametrize("D", [0.4999, 0.3, 0.01, 1e-8])
@pytest.mark.parametrize("K", [1, 8, 2**18])
def test_equal_facts_share_equally(K, D):
    narration = IID(probabilities=np.full(K, 1 / K))
    assert rate_distortion(narration, K * bits(D)) == pytest.approx(D, rel=1e-6, abs=0)


@pytest.mark.parametrize("r", [3, 1000, 200_000, 3_000_000])
def test_a_large_alphabet_against_the_sum_over_every_fact(r):
    p = np.random.default_rng(0).permutation(1 / np.arange(1, 2**18))
    p /= p.sum()
    x = p / p.max() * r
    found = rate_distortion(IID(probabilities=p), rate(x).sum())
    assert found == pytest.approx(np.sum(p * expit(-x)), rel=1e-6, abs=0)


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.5, 1, 1.5, 9])
def test_an_endless_alphabet_against_the_sum_over_every_fact(c):
    clock, M = Multiperiodic(c=c), 2**20
    p = clock.frequency(np.arange(1, M + 1))
    # Past M the leading terms in x are enough, and the sum of p**2 is that of a power.
    squares = p[-1] ** 2 * M / (1 + 2 / c)
    for level in p[[0, 300, 10_000]]:
        N = rate(p / level).sum() + squares / level**2 / (8 * math.log(2))
        error = p @ expit(-p / level) + clock.tail_frequency(M + 1) / 2 - squares / level / 4
        assert rate_distortion(clock, N) == pytest.approx(error, rel=1e-6, abs=0)


@pytest.mark.parametrize("c", [0.5, 1, 2, 9])
def test_many_bits_against_the_integrals_of_a_power_law(c):
    def integral(function):
        return quad(function, 0, 1, epsabs=1e-12)[0] + quad(function, 1, math.inf)[0]

    # With x = u**-a at the rank r = u s, the scale s cancels from the ratio.
    a = 1 + 1 / c
    used = integral(lambda u: rate(u**-a))
    head = quad(lambda u: u**-a * expit(-(u**-a)), 0, 1)[0]
    gained = quad(lambda u: u**-a * math.tanh(u**-a / 2) / 2, 1, math.inf)[0]
    ratio = (head + c / 2 - gained) / (c / 2) * used ** (1 / c)
    clock, N = Multiperiodic(c=c), [1e8, 1e12]
    found = rate_distortion(clock, N) / expected_error(clock, N, math.inf)
    assert found == pytest.approx([ratio, ratio], rel=1e-6)


@pytest.mark.parametrize(("c", "ratio"), [(1, 0.829), (2, 0.876), (9, 0.958)])
def test_the_memorizer_is_within_a_constant_of_the_bound(c, ratio):
    clock = Multiperiodic(c=c)
    assert (
        round(rate_distortion(clock, 1000) / expected_error(clock, 1000, math.inf), 3) == ratio
    )


@pytest.mark.slow
@pytest.mark.parametrize("c", [1e-100, 0.01, 1, 1e12, 1e100])
def test_it_falls_from_a_half_to_nothing(c):
    N = [0, 1e-300, 1e-30, 0.5, 10, 1e4, math.inf]
    errors = rate_distortion(Multiperiodic(c=c), N)
    assert (errors[0], errors[-1]) == (0.5, 0)
    assert np.all(np.diff(errors) <= 0)


def test_a_bit_for_each_fact_that_occurs_is_enough():
    narration = IID(probabilities=[0.5, 0, 0.5])
    assert rate_distortion(narration, [2, 3, 1e300]).tolist() == [0, 0, 0]
    half = brentq(lambda D: bits(D) - 0.5, 0, 0.5, xtol=1e-15)
    assert rate_distortion(narration, 1) == pytest.approx(half, rel=1e-12)
    assert 0 < rate_distortion(narration, np.nextafter(2, 0)) < 1e-16


def test_only_the_frequencies_matter():
    others = IID(c=1), Tampered(1, reset=0.1), Multiperiodic(c=1, hands="random")
    assert {rate_distortion(each, 7) for each in others} == {rate_distortion(CLOCK, 7)}
    halving = rate_distortion(Multiperiodic(periods=[2] * 80 + [1]), 7)
    assert rate_distortion(Multiperiodic(periods=lambda r: 2), 7) == pytest.approx(halving)


def test_it_answers_in_kind():
    assert type(rate_distortion(CLOCK, 3)) is float
    three, five = rate_distortion(CLOCK, 3), rate_distortion(CLOCK, 5)
    assert rate_distortion(CLOCK, [[5, 3], [0, 5]]).tolist() == [[five, three], [0.5, five]]
    assert rate_distortion(CLOCK, []).shape == (0,)


@pytest.mark.parametrize("N", [1e18, 1e19, 1e300])
def test_bits_past_the_last_type_read_are_refused(N):
    with pytest.raises(ValueError, match=r"^N must be smaller"):
        rate_distortion(CLOCK, [1, N])


@pytest.mark.parametrize("N", [-1, math.nan, -math.inf, "3", None, True, 1j, [1, -2], 10**400])
def test_a_bad_size_is_named(N):
    with pytest.raises((TypeError, ValueError, OverflowError), match=r"^N must"):
        rate_distortion(CLOCK, N)


def test_a_bad_narration_is_named():
    with pytest.raises(TypeError, match="narration must be a Narration"):
        rate_distortion([0.5, 0.5], 1)
