import math
import pickle
from fractions import Fraction
from itertools import islice, product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from santafe import Memorizer, Multiperiodic, expected_error, optimal_size, scaling_law
from santafe.reference import infinite_clock

INF = math.inf
SIZES = [0, 1, 2, 3, 5, 8, 20, 100, INF]
TIMES = [7, 0, 1, 2, 3, 7, 30, 200]


@st.composite
def lists(draw, longest=10):
    periods = [*draw(st.lists(st.integers(2, 7), max_size=longest)), 1]
    return periods, [draw(st.integers(1, period)) for period in periods]


def brute_force(period, hand, N, T):
    known = {k for k in islice(infinite_clock(period, hand), T) if k <= N}
    tail, mass = Fraction(1), Fraction(0)
    for r in range(1, max(known, default=0) + 1):
        mass += tail / period(r) * (r in known)
        tail -= tail / period(r)
    return float(1 - mass) / 2


def assert_grid(clock, period, hand):
    expected = [[brute_force(period, hand, N, T) for N in SIZES] for T in TIMES]
    assert_allclose(expected_error(clock, SIZES, np.array(TIMES)[:, None]), expected, 1e-12)


@pytest.mark.parametrize("c", ["0.001", "0.5", "1", "1.1", "9", "1e30"])
@pytest.mark.parametrize("hand", [None, lambda r: 1 + (r % 3 != 0)], ids=["aligned", "hands"])
def test_expected_error_against_the_clock(c, hand):
    clock = Multiperiodic(c=Fraction(c), hands=hand)
    assert_grid(clock, lambda r: math.ceil(Fraction(c) * r) + 1, hand or (lambda r: 1))


@pytest.mark.slow
@given(lists(), st.booleans())
def test_expected_error_of_lists_against_the_clock(given_lists, aligned):
    periods, hands = given_lists
    clock = Multiperiodic(periods=periods, hands=None if aligned else hands)
    assert_grid(clock, lambda r: periods[r - 1], lambda r: 1 if aligned else hands[r - 1])


@given(lists(longest=3), st.integers(0, 5), st.integers(0, 12))
def test_expected_error_is_the_mean_over_all_knowledge(given_lists, N, T):
    periods, hands = given_lists
    clock = Multiperiodic(periods=periods, hands=hands)
    train, test = clock.tokens(T), clock.tokens(math.prod(periods), T)
    errors = [
        Memorizer(N).fit(train, z[train - 1]).error(test, z[test - 1])
        for z in map(np.array, product([0, 1], repeat=len(periods)))
    ]
    assert expected_error(clock, N, T) == pytest.approx(np.mean(errors), abs=1e-15)


@pytest.mark.parametrize(
    "arguments", [{"c": 1}, {"periods": lambda r: r + 1}, {"c": 1, "hands": lambda r: 1}]
)
def test_infinities(arguments):
    clock = Multiperiodic(**arguments)
    errors = expected_error(clock, [0, 3, 99, INF], [[18], [INF]])
    assert_allclose(errors, [[1 / 2, 1 / 8, 1 / 16, 1 / 16], [1 / 2, 1 / 8, 1 / 200, 0]], 1e-14)
    assert repr(expected_error(clock, INF, INF)) == "0.0"


def test_a_list_keeps_its_large_integers_beside_infinity():
    clock = Multiperiodic(c=1e-9)  # type 61 first occurs at 2**60
    assert expected_error(clock, INF, [2**60 - 1, 2**60, INF]).tolist() == [2**-61, 2**-62, 0]


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.5, 1, 1.1, 2, math.pi, 8.71])
def test_the_law_is_what_the_exact_error_approaches(c):
    clock = Multiperiodic(c=c)
    law, N, T = scaling_law(clock), 10**14, 10**13
    assert (law.gamma_N, law.gamma_T) == pytest.approx((1 / c, 1 / (c + 1)))
    assert_allclose(law(N, INF), expected_error(clock, N, INF), rtol=1e-10)
    # The continuum limit rounds once for each of the T**(c / (2c + 1)) runs of levels.
    assert_allclose(law(INF, T), expected_error(clock, INF, T), rtol=T ** (-c / (2 * c + 1)))


@pytest.mark.parametrize("c", [1, 2, 9, 1000])
def test_the_constants_for_whole_c(c):
    law, F = scaling_law(Multiperiodic(c=c)), mpmath.gamma(1 + mpmath.mpf(1) / c)
    N_0 = (F / 2) ** c
    T_0 = c * N_0 / 2 / mpmath.gamma(mpmath.mpf(1) / (c + 1)) ** (mpmath.mpf(c + 1) / c)
    # They are c-th powers, which multiply the relative error of F by c.
    assert_allclose([law.N_0, law.T_0], [float(N_0), float(T_0)], rtol=c * 1e-10)


@pytest.mark.parametrize(("c", "N"), [(0.001, 1100), (0.005, 10**3), (1000, 1e300)])
def test_the_law_can_be_evaluated_at_both_ends_of_its_range(c, N):
    law = scaling_law(Multiperiodic(c=c))
    assert_allclose(law(N, INF), float((mpmath.mpf(law.N_0) / N) ** law.gamma_N), rtol=1e-10)


def test_the_law_broadcasts_pickles_and_shows_itself():
    law = scaling_law(Multiperiodic(c=1))
    by_time = 1 / math.sqrt(400 * math.pi)
    expected = [[0.2, by_time, by_time], [0.2, 0.005, 0]]
    assert_allclose(law([2.5, 100, INF], [[100], [INF]]), expected, rtol=1e-10)
    assert pickle.loads(pickle.dumps(law)) == law
    assert r"\left(\frac{0.5}{N}\right)^{1} \vee \left(\frac{0.07958}{T}" in law._repr_latex_()


@pytest.mark.parametrize(
    "arguments", [{"c": 0.5}, {"c": 1}, {"c": 8.71}, {"c": 1e6}, {"periods": [2, 3, 2, 5, 1]}]
)
def test_optimal_size_against_brute_force(arguments):
    clock, budgets = Multiperiodic(**arguments), np.arange(130)
    N, T = budgets[:, None], budgets
    errors = expected_error(clock, N, T)
    assert optimal_size(clock, T=T).tolist() == errors.argmin(axis=0).tolist()
    best = [np.where(budget >= N * T, errors, 1).min(axis=1).argmin() for budget in budgets]
    assert optimal_size(clock, compute=budgets).tolist() == best


@pytest.mark.parametrize(
    ("arguments", "budget"),
    [({"c": 1}, 10**22), ({"c": 1e30}, 10**37), ({"periods": lambda r: 2}, 10**20)],
)
def test_a_budget_may_pass_int64(arguments, budget):
    clock = Multiperiodic(**arguments)
    N = optimal_size(clock, compute=budget)
    assert N * clock.waiting_time(N) <= budget < (N + 1) * clock.waiting_time(N + 1)


def test_the_largest_budget():
    assert optimal_size(Multiperiodic(c=1e30), compute=(2**63 - 1) ** 2) == 2**63 - 1


@pytest.mark.parametrize("length", range(2, 12))
def test_a_list_need_only_reach_the_first_size_that_is_too_dear(length):
    clock = Multiperiodic(periods=range(2, length + 2))
    budget = length * clock.waiting_time(length)
    assert optimal_size(clock, compute=budget - 1) == length - 1
    with pytest.raises(ValueError, match="periods runs out"):
        optimal_size(clock, compute=budget)
