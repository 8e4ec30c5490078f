"""Every random narration has the law that it claims, from the first type to the far ones."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from santafe import IID, Multiperiodic, Tampered
from santafe._kernels import independent_tokens, random_numbers

FAR = 2**62
# Right code fails one of some hundred such checks for one choice of seeds in 10,000.
UNLIKELY = 1e-6
BORDERS = np.unique([*range(1, 17), *range(1023, 1032), *(2**k for k in range(63))])


def assert_law(tokens, narration, borders=BORDERS):
    """Independent tokens fit in all bins together, and in each tail. Rare bins are pooled."""
    tails = narration.tail_frequency(borders) / narration.tail_frequency(borders[0])
    reaching = tokens.size - np.searchsorted(np.sort(tokens), borders)
    assert reaching[0] == tokens.size
    law = stats.binom(tokens.size, tails)
    assert np.minimum(law.cdf(reaching), law.sf(reaching - 1)).min() > UNLIKELY / borders.size
    kept = [0]
    for i in range(1, borders.size):
        if tokens.size * min(tails[kept[-1]] - tails[i], tails[i]) >= 30:
            kept.append(i)
    found, shares = -np.diff(reaching[kept], append=0), -np.diff(tails[kept], append=0)
    assert stats.chisquare(found, tokens.size * shares).pvalue > UNLIKELY


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.5, 1, 8.71, 9, 10])
def test_the_first_token_and_a_later_one_have_the_law_of_the_clock(c):
    clocks = [Multiperiodic(c, hands="random", seed=seed) for seed in range(2500)]
    first, later = np.array([clock.tokens(50)[[0, -1]] for clock in clocks]).T
    assert_law(first, clocks[0])
    assert_law(later, clocks[0])


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.01, 0.5, 1, 8.71, 9, 10, 1000])
def test_constant_resets_give_independent_tokens(c):
    tokens = Tampered(c, reset=1).tokens(60_000)
    assert_law(tokens, IID(c))
    above = tokens > np.quantile(tokens[tokens < FAR], 0.3, method="lower")
    pairs = np.bincount(2 * above[::2] + above[1::2]).reshape(2, 2)
    assert stats.chi2_contingency(pairs).pvalue > UNLIKELY


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"burst": 5}, {"reset": 0.1}, {"burst": 3, "reset": 0.1}])
def test_resets_and_bursts_leave_the_clock_stationary(options):
    tokens = np.array([Tampered(9, seed=seed, **options).tokens(30) for seed in range(1500)])
    assert_law(tokens[:, 0], IID(9))
    assert_law(tokens[:, -1], IID(9))


@pytest.mark.parametrize("options", [{}, {"burst": 9}, {"correlation": 0.99}])
def test_without_resets_each_level_takes_its_share_to_within_a_burst(options):
    clock, r = Tampered(2, seed=1, **options), np.arange(1, 200)
    counts = np.bincount(np.minimum(clock.tokens(10**5), 200))[1:]
    reaching = np.cumsum(counts[::-1])[::-1]
    assert np.abs(counts[:-1] - reaching[:-1] / (2 * r + 1)).max() < options.get("burst", 1)


def test_frequencies_survive_resets():
    clocks = [Tampered(1, reset=0.01, seed=seed) for seed in range(100)]
    r = np.array([2, 3, 10, 100, 1000])
    tails = np.array([(clock.tokens(5000)[:, None] >= r).mean(axis=0) for clock in clocks])
    assert np.all(np.abs(tails.mean(axis=0) - 1 / r) < 5 * stats.sem(tails))


FAR_REACHING = [IID(9), IID(9, law="zipf"), Multiperiodic(9, hands="random")]


@pytest.mark.parametrize("narration", [*FAR_REACHING, Tampered(9, reset=0.01)], ids=repr)
def test_far_types_are_labelled_by_their_time(narration):
    """The clock's far tokens vary less than independent ones, so their tolerance serves."""
    tokens = narration.tokens(300_000, start=1000)
    far = np.flatnonzero(tokens >= FAR)
    assert_array_equal(tokens[far], FAR + 1001 + far)
    assert stats.binomtest(far.size, 300_000, narration.tail_frequency(FAR)).pvalue > UNLIKELY


@pytest.mark.parametrize("narration", FAR_REACHING, ids=repr)
def test_large_types_have_all_their_low_bits_random(narration):
    tokens = narration.tokens(400_000)
    large = tokens[(tokens >= 2**56) & (tokens < FAR)]
    assert large.size > 1000
    for shift in range(0, 48, 3):
        assert stats.chisquare(np.bincount(large >> shift & 7, minlength=8)).pvalue > UNLIKELY


@pytest.mark.parametrize(("c", "burst"), [(9, 100), (1000, 2), (1000, 10)])
def test_far_types_come_in_bursts_too(c, burst):
    """All but the bursts that the end of the stream or its beginning cuts."""
    tokens = Tampered(c, burst=burst).tokens(20_000 * burst)
    sizes = np.unique(tokens[tokens >= FAR], return_counts=True)[1]
    assert sizes.max() == burst
    assert np.median(sizes) == burst


@pytest.mark.slow
def test_a_far_burst_is_interrupted_as_a_near_one_is():
    """A new pair makes three gaps of one, so a third of all gaps lie in an unbroken pair."""
    tokens = np.array([Tampered(1000, burst=2, seed=seed).tokens(2) for seed in range(2000)])
    same = int((tokens[:, 0] == tokens[:, 1]).sum())
    assert stats.binomtest(same, 2000, 1 / 3).pvalue > UNLIKELY


@pytest.mark.slow
@pytest.mark.parametrize("periods", [[2, 3, 4, 1], lambda r: r + 1 if r < 4 else 1])
def test_given_periods_take_every_setting_of_the_hands_equally_often(periods):
    settings = [
        tuple(Multiperiodic(periods=periods, hands=[*hands, 1]).tokens(24))
        for hands in itertools.product([1, 2], [1, 2, 3], [1, 2, 3, 4])
    ]
    drawn = Counter(
        tuple(Multiperiodic(periods=periods, hands="random", seed=seed).tokens(24))
        for seed in range(720)
    )
    assert drawn.keys() == set(settings)
    assert stats.chisquare(list(drawn.values())).pvalue > UNLIKELY


@pytest.mark.slow
@pytest.mark.parametrize("law", ["clock", "zipf"])
@pytest.mark.parametrize("c", [0.1, 0.5, 1, 3, 8.71, 1000])
def test_independent_draws(c, law):
    assert_law(IID(c, law=law).tokens(10**6), IID(c, law=law))


@pytest.mark.slow
@pytest.mark.parametrize("law", ["clock", "zipf"])
def test_no_type_at_the_end_of_the_table_is_slighted(law):
    narration, r = IID(7, law=law, seed=1), np.arange(1020, 1031)
    counts = np.bincount(np.minimum(narration.tokens(5e6), 1031))[r]
    expected = 5e6 * narration.frequency(r)
    assert np.all(np.abs(counts - expected) < 5 * np.sqrt(expected))


@pytest.mark.parametrize("first", [1, 3, 1025])
@pytest.mark.parametrize("law", ["clock", "zipf"])
@pytest.mark.parametrize("c", [0.3, 1, 8.71])
def test_the_rejection_step(c, law, first):
    """From a shallow level, where leaving it out would be a gross error and not 1 in 1,000."""
    narration, out = IID(c, law=law), np.full(100_000, first)
    key = random_numbers.derive_key(0, b"draws")
    if law == "zipf":
        independent_tokens.deepen_zipf(float(c), key, first, 0, out)
    else:
        independent_tokens.deepen_standard(narration._frequencies.slope, key, first, 0, out)
    assert_law(out, narration, np.append(first, BORDERS[first < BORDERS]))


@pytest.mark.parametrize("c", [0.01, 0.5, 1, 8.71, 1000])
def test_zipf_frequencies(c):
    narration = IID(c, law="zipf")
    r = [1, 2, 10, 1025] + ([10**5, 10**8 + 1, 2**63 - 1] if c > 0.1 else [])
    # The Hurwitz function is summed to an absolute accuracy.
    with mpmath.workdps(350 if c < 0.1 else 70):
        s = 1 + 1 / mpmath.mpf(str(c))
        tails = [float(mpmath.zeta(s, x) / mpmath.zeta(s)) for x in r]
        shares = [float(mpmath.power(x, -s) / mpmath.zeta(s)) for x in r]
    assert_allclose(narration.tail_frequency(r), tails, rtol=1e-10)
    assert_allclose(narration.frequency(r), shares, rtol=1e-10)


@pytest.mark.parametrize(
    "given",
    [
        [0, 0, 0.25, 0, 0.75, 0],
        np.full(10, 0.1, dtype=np.float32),
        [Fraction(1, 3), Fraction(2, 3)],
        [1e-300, 0.001, 0.999],
    ],
)
def test_own_probabilities(given):
    narration, shares = IID(probabilities=given), np.array(given, dtype=float)
    shares /= shares.sum()
    counts = np.bincount(narration.tokens(10**6) - 1, minlength=shares.size)
    assert np.all(np.abs(counts - 1e6 * shares) <= 5 * np.sqrt(1e6 * shares))
    assert_allclose(narration.frequency(range(1, shares.size + 2)), [*shares, 0])
    assert narration.tail_frequency([1, shares.size + 1, 2**63 - 1]).tolist() == [1, 0, 0]


def test_one_type():
    assert set(IID(probabilities=[1]).tokens(1000)) == {1}


def test_a_million_types():
    weights = np.arange(1, 10**6 + 1) % 2 / np.sqrt(np.arange(1, 10**6 + 1))
    narration = IID(probabilities=weights / math.fsum(weights))
    tokens = narration.tokens(10**6)
    assert np.all(tokens % 2 == 1)
    assert_law(tokens, narration, np.append(BORDERS[BORDERS < 10**6], [999_000, 10**6]))


def test_the_probabilities_are_copied():
    given = np.array([0.25, 0.75])
    narration = IID(probabilities=given)
    given[:] = 1, 0
    assert repr(narration) == "IID(probabilities=[0.25, 0.75], seed=0)"
