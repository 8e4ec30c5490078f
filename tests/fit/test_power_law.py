from collections import Counter
from importlib.metadata import distribution

import mpmath
import numpy as np
import pytest
from scipy import optimize, special, stats

from santafe.fit import power_law
from santafe.fit._power_law.tails import Tails
from santafe.fit._power_law.zeta import draw, mean_log, scaled_zeta, variance_of_log


def plain_fit(counts, xmin):
    """The exponent and the distance as they are defined, over every whole number."""
    tail = np.sort(counts[counts >= xmin])
    alpha = optimize.minimize_scalar(
        lambda a: np.log(special.zeta(a, xmin)) + a * np.log(tail).mean(),
        bounds=(1.001, 100),
        options={"xatol": 1e-9},
    ).x
    x = np.arange(xmin, tail[-1] + 1.0)
    law = np.cumsum(x**-alpha) / special.zeta(alpha, xmin)
    return alpha, np.abs(law - np.searchsorted(tail, x, side="right") / tail.size).max()


@pytest.mark.slow
def test_moby_dick():
    """Clauset, Shalizi and Newman (2009) give xmin 7, alpha 1.95(2) and a tail of 2,958."""
    words = distribution("powerlaw").locate_file("powerlaw/reference_data/words.txt")
    counts = np.loadtxt(words)
    fit = power_law(counts, bootstrap=100)
    assert (fit.xmin, fit.tail_size) == (7, 2958)
    assert (round(fit.alpha, 3), round(fit.standard_error, 3)) == (1.953, 0.018)
    assert (fit.alpha, fit.ks_distance) == pytest.approx(plain_fit(counts, 7), abs=1e-7)
    assert fit.p_value > 0.1


@pytest.mark.slow
@pytest.mark.parametrize("alpha", [1.001, 1.5, 2, 7, 13, 40, 300])
@pytest.mark.parametrize("q", [1, 2, 7, 100])
def test_the_sums_agree_with_mpmath(alpha, q):
    # Hurwitz's function is of the order of q^-α, and mpmath's error is absolute.
    with mpmath.workdps(40 + int(alpha * np.log10(q + 1))):
        zeta, first, second = (mpmath.zeta(alpha, q, order) for order in range(3))
        expected = [
            zeta * mpmath.mpf(q) ** alpha,
            -first / zeta - mpmath.log(q),
            second / zeta - (first / zeta) ** 2,
        ]
    assert scaled_zeta(alpha, q) == pytest.approx(float(expected[0]), rel=1e-13, abs=0)
    assert mean_log(alpha, q) == pytest.approx(float(expected[1]), rel=1e-12, abs=0)
    assert variance_of_log(alpha, q) == pytest.approx(float(expected[2]), rel=1e-5, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_the_fit_is_that_of_the_plain_search(seed):
    rng = np.random.default_rng(seed)
    counts = rng.zipf(2.2, 300) * rng.integers(1, 3) + rng.integers(0, 4, 300)
    plain = {xmin: plain_fit(counts, xmin) for xmin in np.unique(counts)[:-1]}
    xmin = min(plain, key=lambda x: plain[x][1])
    fit = power_law(counts)
    assert (fit.xmin, fit.tail_size) == (xmin, np.sum(counts >= xmin))
    assert (fit.alpha, fit.ks_distance) == pytest.approx(plain[xmin], abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_never_discard_the_closest_tail(seed):
    rng = np.random.default_rng(seed)
    for counts in rng.zipf(1.3, 1000), rng.geometric(0.01, 2000), rng.integers(1, 400, 900):
        values, times = np.unique(counts.astype(float), return_counts=True)
        tails = Tails(values, times.astype(float), None)
        assert tails.closest().distance == min(map(tails.distance, range(values.size - 1)))


@pytest.mark.parametrize("xmin", [1, 3, 4, 9])
def test_a_given_xmin_need_not_occur(xmin):
    counts = np.array([2, 2, 3, 3, 3, 5, 8, 20])
    fit = power_law(counts, xmin=xmin)
    assert (fit.xmin, fit.tail_size) == (xmin, np.sum(counts >= xmin))
    assert (fit.alpha, fit.ks_distance) == pytest.approx(plain_fit(counts, xmin), abs=1e-6)


@pytest.mark.parametrize("alpha", [1.3, 2, 3.5, 6, 12])
def test_the_exponent_is_recovered_unclamped(alpha):
    fit = power_law(np.random.default_rng(0).zipf(alpha, 200_000), xmin=1)
    assert abs(fit.alpha - alpha) < 4 * fit.standard_error < 0.1 * alpha


def test_a_law_too_steep_for_scipys_zeta():
    # Far from 0 the law is geometric, with the ratio exp(-alpha/xmin).
    fit = power_law([10**12] * 999 + [10**12 + 1])
    assert fit.alpha == pytest.approx(1e12 * np.log(1001), rel=1e-9)


@pytest.mark.slow
def test_the_standard_error_is_the_spread_of_the_estimate():
    rng = np.random.default_rng(0)
    fits = [power_law(rng.zipf(3, 3000), xmin=1) for _ in range(300)]
    scores = [(fit.alpha - 3) / fit.standard_error for fit in fits]
    assert abs(np.std(scores) - 1) < 4 / np.sqrt(2 * len(fits))


@pytest.mark.parametrize(("alpha", "q"), [(1.05, 1), (1.5, 1), (2.5, 7), (4, 5000), (9, 1)])
def test_draws_follow_the_law(alpha, q):
    n = 400_000
    values, times = draw(alpha, q, n, np.random.default_rng(0))
    assert times.sum() == n
    for x in q + np.array([0, 1, 2, 30, 1023, 1024, 1025, 3000, 1e6]):
        p = special.zeta(alpha, x) / special.zeta(alpha, q)
        assert abs(times[values >= x].sum() - n * p) <= 4 * np.sqrt(n * p * (1 - p))


@pytest.mark.slow
def test_p_values_are_uniform_for_a_true_power_law():
    rng = np.random.default_rng(0)
    p = [power_law(rng.zipf(2, 300), bootstrap=19, seed=i).p_value for i in range(60)]
    uniform = stats.randint(1, 21)
    assert abs(20 * np.mean(p) - uniform.mean()) < 4 * uniform.std() / np.sqrt(len(p))


def test_the_bootstrap_rejects_a_geometric_law():
    counts = np.random.default_rng(0).geometric(0.1, 2000)
    assert power_law(counts, xmin=5, bootstrap=99).p_value == 0.01


@pytest.mark.slow
def test_the_bootstrap_is_seeded_and_optional():
    counts = [1, 1, 1, 2, 2, 3, 7]
    p = [power_law(counts, bootstrap=30, seed=seed).p_value for seed in (0, 0, 1, 2, 3)]
    assert p[0] == p[1]
    assert len(set(p)) > 1
    assert power_law(counts).p_value is None


@pytest.mark.parametrize("counts", [[1, 2], [1, 2**62], [1] * 10_000 + [2]])
def test_the_bootstrap_survives_tiny_and_extreme_samples(counts):
    assert 0 < power_law(counts, bootstrap=20).p_value <= 1


def test_counts_come_in_any_container():
    words = Counter("abracadabra")
    expected = power_law([5, 2, 2, 1, 1])
    for counts in words, words.values(), iter(words.values()), np.float32([1, 1, 2, 2, 5]):
        assert power_law(counts) == expected


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([], {}, "empty"),
        ([3], {}, "every count is 3"),
        ([3, 3], {}, "every count is 3"),
        ([0, 1, 2], {}, "≥ 1, not 0"),
        ([-1, 2], {}, "≥ 1, not -1"),
        ([1, 2.5], {}, "whole number"),
        (np.array([1, np.nan]), {}, "whole number"),
        ([[1, 2], [3, 4]], {}, "flat list"),
        ([1, 2], {"xmin": 2}, "below the largest count"),
        ([1, 2], {"xmin": 0}, "xmin"),
        ([1, 2], {"bootstrap": -1}, "bootstrap"),
        ([1, 2], {"seed": 0.5}, "seed"),
    ],
)
def test_bad_input(counts, options, message):
    with pytest.raises(ValueError, match=message):
        power_law(counts, **options)
