"""The walk that prunes, against one that draws every hand and sieves."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import stats

from santafe import Multiperiodic, Tampered
from santafe._kernels import random_numbers
from santafe.reference import infinite_clock

DEPTH = 2**10


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def word(key, index):
    return mix(mix((index + int(key[0])) % 2**64) ^ int(key[1]))


def branch(parent, index):
    return mix((parent + (index + 1) * 0x9E3779B97F4A7C15) % 2**64)


def uniform(bits):
    return (bits + 0.5) / 2**64


def turns(seed, origin=0, correlation=0, depth=DEPTH):
    """How far round the hands of the levels 1 to depth - 1 point."""
    source = word(random_numbers.derive_key(seed, b"hands"), origin)
    key = branch(source, 0), branch(source, 1)

    def grow(low, high, least):
        if low == high:
            return []
        node = branch(word(key, low), high)
        least -= math.log(uniform(branch(node, 0))) / (high - low)
        place = low + ((high - low) * (branch(node, 1) << 64 | branch(node, 2)) >> 128)
        tied = uniform(branch(word(key, place), 0)) < math.sqrt(correlation)
        turn = uniform(word(key, 0)) if tied else -math.expm1(-least)
        return [*grow(low, place, least), turn, *grow(place + 1, high, least)]

    return [x for k in range(depth.bit_length() - 1) for x in grow(2**k, 2 ** (k + 1), 0)]


def period(c, r):
    return math.ceil(Fraction(str(c)) * r) + 1


def sieve(c, hands, n, burst=1):
    tokens, left = np.full(n, len(hands) + 1), np.arange(n)
    for r, turn in enumerate(hands, start=1):
        if not left.size:
            break
        cycle = burst * period(c, r)
        last_of_a_burst = int(turn * cycle)
        taken = (last_of_a_burst - np.arange(left.size)) % cycle < burst
        tokens[left[taken]], left = r, left[~taken]
    return tokens


@pytest.mark.parametrize("c", [0.01, 0.3, 0.5])
def test_random_hands_follow_the_infinite_clock(c):
    hands = turns(5)
    plain = infinite_clock(
        lambda r: period(c, r), lambda r: 1 + int(hands[r - 1] * period(c, r))
    )
    tokens = Multiperiodic(c, hands="random", seed=5).tokens(3000)
    assert tokens.tolist() == list(itertools.islice(plain, 3000))


@pytest.mark.slow
@given(
    c=st.sampled_from([0.01, 0.5, 1, 1.1, 2, 8.71, 1000]),
    burst=st.sampled_from([1, 1, 2, 7, 1000]),
    correlation=st.sampled_from([0, 0, 0.3, 0.99]),
    seed=st.integers(0, 2**70),
    n=st.integers(1, 3000),
    start=st.integers(0, 3000),
)
def test_pruning_loses_no_level(c, burst, correlation, seed, n, start):
    tokens = Tampered(c, burst=burst, correlation=correlation, seed=seed).tokens(n, start)
    plain = sieve(c, turns(seed, correlation=correlation), start + n, burst)
    assert_array_equal(np.minimum(tokens, DEPTH), plain[start:])


@pytest.mark.slow
@pytest.mark.parametrize(("c", "reset", "burst"), [(1, 0.05, 1), (3, 0.002, 3), (0.5, 1, 2)])
def test_a_reset_starts_a_new_clock(c, reset, burst):
    n, key = round(30 / reset), random_numbers.derive_key(8, b"hands")
    resets = [t for t in range(1, n) if uniform(branch(word(key, t), 2)) <= reset]
    plain = [
        sieve(c, turns(8, origin, depth=256), end - origin, burst)
        for origin, end in itertools.pairwise([0, *resets, n])
    ]
    tokens = Tampered(c, reset=reset, burst=burst, seed=8).tokens(n)
    assert_array_equal(np.minimum(tokens, 256), np.concatenate(plain))


@pytest.mark.slow
def test_the_tree_gives_uniform_and_independent_hands():
    hands = np.array([turns(seed, depth=16) for seed in range(3000)])
    assert min(stats.kstest(level, "uniform").pvalue for level in hands.T) > 1e-6
    for one, other in itertools.combinations(hands.T, 2):
        cells = np.histogram2d(one, other, 3, [(0, 1)] * 2)[0]
        assert stats.chisquare(cells.ravel()).pvalue > 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("correlation", [0.25, 0.81])
def test_hands_are_as_correlated_as_asked(correlation):
    """Read off the stream: the first place of a type among those that reach it is its hand."""
    hands = []
    for seed in range(1500):
        tokens = Tampered(100, correlation=correlation, seed=seed).tokens(220)
        hands.append([np.argmax(tokens[tokens >= r] == r) / (100 * r + 1) for r in (1, 2)])
    products = 12 * np.prod(np.array(hands) - [50 / 101, 100 / 201], axis=1)
    assert abs(products.mean() - correlation) < 5 * stats.sem(products)
