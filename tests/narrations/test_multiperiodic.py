"""The order of the tokens, against the talk's clock and against walks in Python integers."""

import math
import pickle
from fractions import Fraction
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from santafe import Multiperiodic
from santafe._narrations.generators import aligned_hands, windows
from santafe.reference import infinite_clock

INT_MAX = 2**63 - 1

slopes = st.one_of(
    st.integers(1, 12),
    st.fractions(Fraction(1, 20), 12, max_denominator=1000),
    st.floats(0.01, 20).map(lambda c: Fraction(str(c))),
    st.integers(-100, 100).map(lambda power: Fraction(10) ** power),
    st.integers(56, 64).map(lambda power: 2**power - 1),
)


@st.composite
def lists(draw):
    """Periods that end with 1, and hands for them."""
    period = st.integers(2, 5) | st.integers(2, 60) | st.sampled_from([INT_MAX, 10**30])
    periods = [*draw(st.lists(period, max_size=45)), 1]
    return periods, [draw(st.integers(1, min(period, 70))) for period in periods]


def standard(c):
    c = Fraction(str(c))
    return lambda r: -(-c.numerator * r // c.denominator) + 1


def rule(entries):
    return lambda r: entries[r - 1]


def aligned(r):
    return 1


def literal(n, period, hand=aligned):
    return list(islice(infinite_clock(period, hand), n))


def walked_token(t, period, hand=aligned):
    for r in count(1):
        if (t - hand(r)) % period(r) == 0:
            return r
        t -= (t - hand(r)) // period(r) + 1


def walked_num_types(t, period):
    r = 0
    while t:
        r += 1
        t -= -(-t // period(r))
    return r


def walked_waiting_time(r, period):
    place = 1
    for level in range(r - 1, 0, -1):
        place += -(-place // (period(level) - 1))
    return place


def assert_tells(clock, expected, start, size):
    n = len(expected)
    assert clock.tokens(n).tolist() == expected
    assert clock.tokens(n - start, start).tolist() == expected[start:]
    chunks = [chunk.tolist() for chunk in clock.chunks(n - start, start, size)]
    assert chunks == [expected[i : i + size] for i in range(start, n, size)]
    assert clock.num_types(range(n + 1)).tolist() == [
        len(set(expected[:t])) for t in range(n + 1)
    ]
    types = list(set(expected))
    assert clock.waiting_time(types).tolist() == [expected.index(r) + 1 for r in types]


def test_the_talks_27_tokens():
    talk = [1, 2, 1, 3, 1, 4, 1, 2, 1, 5, 1, 6, 1, 2, 1, 3, 1, 7, 1, 2, 1, 8, 1, 4, 1, 2, 1]
    assert literal(27, lambda r: r + 1) == talk
    assert Multiperiodic(c=1).tokens(27).tolist() == talk


def test_oeis_a028920_goes_on_where_the_talk_stops():
    terms = [3, 1, 9, 1, 2, 1, 10, 1, 5, 1, 2, 1, 3, 1, 11, 1, 2, 1, 4, 1]
    assert Multiperiodic(c=1).tokens(20, start=27).tolist() == terms


def test_waiting_times_are_oeis_a002491():
    terms = [1, 2, 4, 6, 10, 12, 18, 22, 30, 34, 42, 48, 58, 60, 78, 82, 102, 108, 118, 132]
    assert Multiperiodic(c=1).waiting_time(range(1, 21)).tolist() == terms


@pytest.mark.slow
@given(slopes, st.integers(0, 300), st.integers(20, 400))
def test_standard_family_against_the_clock(c, start, size):
    assert_tells(Multiperiodic(c=c), literal(300, standard(c)), start, size)


@pytest.mark.slow
@given(lists(), st.integers(0, 300), st.integers(20, 400), st.booleans())
def test_lists_against_the_clock(given_lists, start, size, as_rules):
    periods, hands = given_lists
    expected = literal(300, rule(periods), rule(hands))
    if as_rules:  # these fail if they are read past the period 1
        periods, hands = rule(periods), rule(hands)
    assert_tells(Multiperiodic(periods=periods, hands=hands), expected, start, size)


@given(st.integers(0, 3), st.integers(2, 9), st.integers(0, 2), st.integers(0, 300))
def test_endless_rules_against_the_clock(factor, constant, power, start):
    def period(r):
        return factor * r**power + constant

    assert_tells(Multiperiodic(periods=period), literal(300, period), start, 100)


@pytest.mark.slow
@given(slopes, st.lists(st.integers(0, 50), max_size=60), st.integers(0, 300))
def test_standard_periods_with_hands_against_the_clock(c, turns, start):
    period = standard(c)

    def hand(r):
        return turns[r - 1] % period(r) + 1 if r <= len(turns) else 1

    assert_tells(Multiperiodic(c=c, hands=hand), literal(300, period, hand), start, 100)


def test_a_float_means_its_decimal():
    assert Multiperiodic(c=1.1).c == Multiperiodic(c=np.float32(1.1)).c == Fraction(11, 10)
    # The float beside 1.1 is larger, and has the period 13 at r = 10.
    exact, beside = (Multiperiodic(c=c).tokens(500).tolist() for c in (1.1, Fraction(1.1)))
    assert exact == literal(500, standard("1.1")) != beside


@pytest.mark.slow
@given(slopes, lists(), st.integers(1, 130), st.integers(0, 300))
def test_any_window_size_gives_the_same_tokens(c, given_lists, window, start):
    periods, hands = given_lists
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "_WINDOW_RANGE", (window, window))
        skipped = Multiperiodic(c=c).tokens(300, start)
        walked = Multiperiodic(periods=periods, hands=hands).tokens(300, start)
    assert skipped.tolist() == literal(start + 300, standard(c))[start:]
    assert walked.tolist() == literal(start + 300, rule(periods), rule(hands))[start:]


@pytest.mark.slow
@pytest.mark.parametrize("c", [0.3, 1, 1.1, 1.5])
@pytest.mark.parametrize("hand", [None, lambda r: 1 + (r % 3 == 1)], ids=["aligned", "hands"])
def test_long_streams_obey_the_definition(c, hand):
    """Delete the types below r, and r stands at its places: over several real windows."""
    left, period = Multiperiodic(c=c, hands=hand).tokens(400_000), standard(c)
    for r in count(1):
        places = np.arange((hand or aligned)(r) - 1, left.size, period(r))
        assert_array_equal(np.flatnonzero(left == r), places)
        if not (left := np.delete(left, places)).size:
            break


def test_a_window_larger_than_the_kernels_budget(monkeypatch):
    monkeypatch.setattr(windows, "_WINDOW_RANGE", (2**23, 2**23))
    n = 2**21 + 2**10
    assert_array_equal(Multiperiodic(c=1e30).tokens(n), np.arange(1, n + 1))
    halves = Multiperiodic(periods=[2**16, 2, 1]).tokens(n)
    assert_array_equal(halves[halves > 1], 2 + np.arange(n - 33) % 2)


@pytest.mark.slow
@given(
    st.sampled_from([1e-30, 0.001, 0.05, 0.11, Fraction(1, 7), 0.25]),
    st.integers(0, 63).flatmap(lambda bits: st.integers(0, min(2**bits, INT_MAX - 20))),
)
@example(0.25, INT_MAX - 20)
@example(1, 10**15)
@example(1.1, 10**8)
@example(9, 10**5)
def test_far_starts_against_a_walk(c, start):
    expected = [walked_token(start + t, standard(c)) for t in range(1, 21)]
    assert Multiperiodic(c=c).tokens(20, start).tolist() == expected


@given(lists(), st.integers(0, 2**40).map(lambda back: INT_MAX - 20 - back**2 % 2**62))
def test_far_starts_in_lists_against_a_walk(given_lists, start):
    periods, hands = given_lists
    expected = [walked_token(start + t, rule(periods), rule(hands)) for t in range(1, 21)]
    assert Multiperiodic(periods=periods, hands=hands).tokens(20, start).tolist() == expected


@given(slopes, st.integers(0, 40_000))
def test_skipping_against_a_walk(c, size):
    clock, period = Multiperiodic(c=c), standard(c)
    assert clock.num_types(size) == walked_num_types(size, period)
    r = clock.num_types(size * 3) + 1 if c > 0.3 else clock.num_types(size**4 + 1)
    assert clock.waiting_time(r) == walked_waiting_time(r, period)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("c", "t"), [(0.4, 10**18), (1, 10**11), (1.1, 10**10), (math.pi, 10**7), (8.71, 10**6)]
)
def test_skipping_agrees_with_the_same_periods_as_a_rule(c, t):
    skipping, walking = Multiperiodic(c=c), Multiperiodic(periods=standard(c))
    r = walking.num_types(t)
    assert skipping.num_types(t) == r
    assert skipping.waiting_time(r) == walking.waiting_time(r)
    assert_array_equal(skipping.tokens(50_000, t), walking.tokens(50_000, t))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("c", "t"), [(1, INT_MAX // 2), (0.5, 10**18), (8.71, 10**14), (1e18, 9 * 10**18)]
)
def test_a_deep_type_first_occurs_at_its_waiting_time(c, t):
    """Far past any walk, and past the kernels' budget, the three skips must still agree."""
    clock = Multiperiodic(c=c)
    r = clock.num_types(t)
    time, later = clock.waiting_time([r, r + 1]).tolist()
    assert time <= t < later
    assert clock.num_types([time - 1, time]).tolist() == [r - 1, r]
    assert clock.tokens(1, time - 1).tolist() == [r]


@pytest.mark.parametrize("c", [1e-30, 0.01, 0.1, 0.3])
def test_the_last_waiting_time_within_int64(c):
    clock, r = Multiperiodic(c=c), walked_num_types(INT_MAX, standard(c))
    assert clock.num_types(INT_MAX) == r
    for same in clock, Multiperiodic(periods=standard(c)):
        assert same.waiting_time(r) == walked_waiting_time(r, standard(c))
        with pytest.raises(OverflowError, match="waiting time"):
            same.waiting_time([1, r + 1, r])


def test_a_vast_c_counts_up_to_the_last_integer():
    clock = Multiperiodic(c=1e100)
    assert clock.tokens(2, INT_MAX - 2).tolist() == [INT_MAX - 1, INT_MAX]
    assert clock.num_types(INT_MAX) == clock.waiting_time(INT_MAX) == INT_MAX


@given(st.lists(st.integers(2, 4) | st.integers(2, 1000), max_size=40))
def test_the_kac_like_bound(periods):
    clock, r = Multiperiodic(periods=[*periods, 1]), np.arange(1, len(periods) + 2)
    times = clock.waiting_time(r).astype(object)
    lower, upper = clock.waiting_time_bounds(r, exact=True)
    assert all(lower <= times)
    assert all(times[1:] < upper[1:])
    assert times[0] == upper[0] == 1
    lower, upper = clock.waiting_time_bounds(r)
    assert all(lower <= times)
    assert all(times <= upper)


def test_lists_are_followed_through_any_number_of_idle_levels():
    periods, hands = [10**30] * 3000 + [1], [5] * 3000 + [1]
    expected = literal(10, rule(periods), rule(hands))
    for arguments in (periods, hands), (rule(periods), hands), (periods, rule(hands)):
        clock = Multiperiodic(periods=arguments[0], hands=arguments[1])
        assert clock.tokens(10).tolist() == expected


def test_a_rule_is_not_read_ahead_into_vast_numbers():
    def period(r):
        assert r < 20, "2**2**r takes minutes to compute at r = 32"
        return 2**2**r

    assert Multiperiodic(periods=period).tokens(12).tolist() == literal(12, period)


def test_an_open_list_serves_as_far_as_it_goes():
    assert Multiperiodic(periods=[2, 3, 4]).tokens(5).tolist() == [1, 2, 1, 3, 1]


def test_a_list_is_copied():
    periods = [2, 3, 1]
    clock = Multiperiodic(periods=periods)
    periods[0] = 7
    assert clock.frequency(1, exact=True) == clock.frequency(1) == 0.5


@pytest.mark.parametrize("method", ["tail_frequency", "frequency", "waiting_time", "num_types"])
@pytest.mark.parametrize("arguments", [{"c": 1.5}, {"periods": [2, 3, 4, 5, 1]}])
def test_numbers_and_arrays_are_answered_in_kind(method, arguments):
    function = getattr(Multiperiodic(**arguments), method)
    levels = np.array([[4, 1, 5], [2, 4, 3]]).T
    assert function(levels).tolist() == [[function(r) for r in row] for row in levels]
    assert type(function(3)) is (float if "frequency" in method else int)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ({"c": 2.0}, "c=2"),
        ({"c": 1.1}, "c=1.1"),
        ({"c": 1e100}, "c=1e+100"),
        ({"c": Fraction(1, 3)}, "c=Fraction(1, 3)"),
        ({"periods": np.array([2, 3, 1])}, "periods=[2, 3, 1]"),
        ({"periods": [10**20, 1]}, "periods=[100000000000000000000, 1]"),
        ({"periods": range(99, 0, -1)}, "periods=[99, 98, 97, 96, 95, 94, ...]"),
        ({"periods": [2, 1], "hands": [2, 1]}, "periods=[2, 1], hands=[2, 1]"),
        ({"c": 1, "hands": aligned}, "c=1, hands=<rule: 1, 1, 1, 1, ...>"),
    ],
)
def test_repr_and_pickle(arguments, shown):
    clock = Multiperiodic(**arguments)
    assert repr(clock) == f"Multiperiodic({shown})"
    if "rule" not in shown:
        copy = pickle.loads(pickle.dumps(clock))
        assert repr(copy) == repr(clock)
        assert_array_equal(copy.tokens(100, 7), clock.tokens(100, 7))


def test_the_type_after_the_last_is_refused_without_a_climb(monkeypatch):
    clock = Multiperiodic(c=0.7)
    last = clock.num_types(2**63 - 1)
    assert clock.num_types(clock.waiting_time(last) - 1) == last - 1
    monkeypatch.delattr(aligned_hands, "lift_positions")
    with pytest.raises(OverflowError, match=f"r = {last + 1:,} is past"):
        Multiperiodic(c=0.7).waiting_time([1, last + 1])
