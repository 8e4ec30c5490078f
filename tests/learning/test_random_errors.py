"""The expected error of the random narrations."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from santafe import (
    IID,
    Multiperiodic,
    Tampered,
    expected_cross_entropy,
    expected_error,
    scaling_law,
)
from santafe._kernels import absence_chances

INF = math.inf


def stationary(c=None, **options):
    return Multiperiodic(c, hands="random", **options)


def chain(clock, depth, T):
    """The error for N = 1 to depth, with no level approximated."""
    r, absent = np.arange(1, depth + 1), np.empty(depth)
    absence_chances.absent(clock._frequencies.first(depth), T, absent)
    return (np.cumsum(clock.frequency(r) * absent) + clock.tail_frequency(r + 1)) / 2


@pytest.mark.slow
@pytest.mark.parametrize("periods", [[1], [2, 3, 4, 1], [7, 2, 2, 3, 1], [3, 11, 1]])
def test_random_hands_average_all_settings(periods):
    N, T = np.array([0, 1, 2, 3, 4, 9, INF])[:, None], [*range(30), INF]
    errors = [
        expected_error(Multiperiodic(periods=periods, hands=hands), N, T)
        for hands in itertools.product(*(range(1, period + 1) for period in periods))
    ]
    found = expected_error(stationary(periods=periods), N, T)
    assert_allclose(found, np.mean(errors, axis=0), rtol=1e-12, atol=1e-17)


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.01, 0.15, 0.5, 1, 8.71, 1000])
def test_random_hands_are_as_accurate_as_claimed(c):
    """The hardest times are those at which the first approximated levels come due."""
    clock = stationary(c)
    for share in clock.frequency([30, 2010, 2100, 4100]):
        T = int(1 / max(share, 2e-19))
        found = expected_error(clock, np.arange(1, 7001), T)
        assert_allclose(found, chain(clock, 7000, T), rtol=1e-3)


@pytest.mark.parametrize(
    ("periods", "T"), [([1000] * 2500 + [1], 12), ([10**6] * 2000 + [3, 3, 1], 2)]
)
def test_short_periods_deep_in_a_list(periods, T):
    clock = stationary(periods=periods)
    assert expected_error(clock, INF, T) == pytest.approx(chain(clock, len(periods), T)[-1])


def test_a_list_that_runs_out_is_not_guessed_at():
    clock = stationary(periods=[2, 10**9])
    assert expected_error(clock, [2, 1], 10) == pytest.approx(0.25)
    with pytest.raises(ValueError, match="list of periods runs out"):
        expected_error(clock, INF, 10)


@pytest.mark.slow
def test_a_rule_agrees_with_the_standard_periods():
    found = expected_error(stationary(periods=lambda r: r + 1), [50, INF], 1000)
    assert_allclose(found, expected_error(stationary(1), [50, INF], 1000), rtol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("law", ["clock", "zipf"])
@pytest.mark.parametrize("c", [0.01, 0.18, 0.5, 1, 8.71, 1000])
def test_independent_draws_are_as_accurate_as_claimed(c, law):
    narration, r = IID(c, law=law), np.arange(1, 30_001)
    shares, tails = narration.frequency(r), narration.tail_frequency(r + 1)
    logs = np.append(np.log(tails[0]), np.log1p(-shares[1:]))
    for T in [1, *(int(1 / max(share, 2e-19)) for share in shares[[30, 4100, 9000]])]:
        direct = (np.cumsum(shares * np.exp(T * logs)) + tails) / 2
        assert_allclose(expected_error(narration, r, T), direct, rtol=1e-6, atol=1e-290)


def test_own_probabilities_by_hand():
    narration = IID(probabilities=[0.5, 0, 0.25, 0.25])
    lacking = [[1, 1, 1], [1, 0.625, 0.5], [1, 0.625, 0.5], [1, 0.40625, 0]]
    found = expected_cross_entropy(narration, [[0], [1], [2], [INF]], [0, 2, INF])
    assert_allclose(found, lacking)
    assert expected_error(IID(probabilities=[0, 1]), 2, 1) == 0


def test_a_type_that_is_all_but_certain_can_still_be_missing():
    assert expected_error(IID(probabilities=[1e-20, 1]), 2, 1) / 1e-20 == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "own_error"),
    [
        (lambda seed: stationary(2, seed=seed), 0),
        (lambda seed: IID(2, seed=seed), 0),
        (lambda seed: IID(9, law="zipf", seed=seed), 0),
        (lambda seed: Tampered(2, burst=4, reset=0.01, seed=seed), 0.01),
        (lambda seed: Tampered(2, correlation=0.5, seed=seed), 0.01),
    ],
)
def test_the_error_is_the_average_over_seeds(make, own_error):
    N, errors = np.array([10, 40, 2**62 - 1]), []
    frequency = make(0).frequency
    for seed in range(400):
        seen = np.unique(make(seed).tokens(200))
        errors.append((1 - (seen <= N[:, None]) @ frequency(seen)) / 2)
    found = expected_error(make(0), N, 200)
    spread = np.hypot(stats.sem(errors), own_error * found)
    # Where all seeds agree, only rounding is left.
    assert np.all(np.abs(found - np.mean(errors, axis=0)) < 5 * spread + 1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tampered", "exact"), [(Tampered(1), stationary(1)), (Tampered(1, reset=1), IID(1))]
)
def test_the_simulated_error_is_within_five_of_its_standard_errors(tampered, exact):
    N, T = [[0], [3], [20], [INF]], [0, 5, 300, INF]
    assert_allclose(expected_error(tampered, N, T), expected_error(exact, N, T), rtol=0.05)


@pytest.mark.parametrize("make", [stationary, IID, lambda c: IID(c, law="zipf")])
@pytest.mark.parametrize("c", [0.5, 1, 2, 8.71])
def test_the_error_approaches_the_scaling_law(make, c):
    """At a million types the corrections, of the order of one over that, are below 1e-4."""
    narration = make(c)
    law, T = scaling_law(narration), round(1 / narration.frequency(10**6))
    assert (law.gamma_N, law.gamma_T) == pytest.approx((1 / c, 1 / (c + 1)))
    assert_allclose(expected_error(narration, 1e6, INF), law(1e6, INF), rtol=1e-4)
    assert_allclose(expected_error(narration, INF, T), law(INF, T), rtol=1e-4)


def test_the_constants_for_c_equal_to_1():
    laws = [scaling_law(x) for x in (stationary(1), IID(1), IID(1, law="zipf"))]
    assert [law.N_0 for law in laws] == pytest.approx([1 / 2, 1 / 2, 3 / math.pi**2])
    assert [law.T_0 for law in laws] == pytest.approx([1 / 9, math.pi / 16, 3 / (8 * math.pi)])


@pytest.mark.parametrize(
    "narration", [Tampered(1), IID(probabilities=[1]), stationary(periods=[2, 1])], ids=repr
)
def test_no_scaling_law_is_made_up(narration):
    with pytest.raises(ValueError, match=r"^narration must"):
        scaling_law(narration)
