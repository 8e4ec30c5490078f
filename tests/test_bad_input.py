"""Every refusal names the argument and its rule; odd but meaningful input just works."""

import math
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from santafe import (
    IID,
    Memorizer,
    Multiperiodic,
    SantaFe,
    Tampered,
    expected_error,
    optimal_size,
    scaling_law,
)
from santafe.reference import infinite_clock

CLOCK = Multiperiodic(c=1)
PROCESS = SantaFe(CLOCK)
UNALIGNED = Multiperiodic(periods=[2, 3, 1], hands=[1, 2, 1])

# Every place that takes a count, with the name that it goes by.
COUNTS = [
    ("n", CLOCK.tokens),
    ("start", lambda x: CLOCK.tokens(3, x)),
    ("n", lambda x: list(CLOCK.chunks(x))),
    ("size", lambda x: next(CLOCK.chunks(99, size=x))),
    ("r", CLOCK.tail_frequency),
    ("r", CLOCK.frequency),
    ("r", CLOCK.waiting_time),
    ("r", CLOCK.waiting_time_bounds),
    ("t", CLOCK.num_types),
    ("n", PROCESS.sample),
    ("start", lambda x: list(PROCESS.chunks(3, x))),
    ("k", PROCESS.knowledge),
    ("seed", lambda x: SantaFe(CLOCK, x).sample(50)),
    ("N", lambda x: Memorizer(x).N),
    ("k", lambda x: Memorizer(9).fit(x, 1).facts),
    ("k", Memorizer(9).predict),
    ("depth", lambda x: Memorizer(9).risk(PROCESS, x)),
    ("N", lambda x: expected_error(CLOCK, x, 99)),
    ("T", lambda x: expected_error(CLOCK, 99, x)),
    ("T", lambda x: optimal_size(CLOCK, T=x)),
    ("compute", lambda x: optimal_size(CLOCK, compute=x)),
]


def refused(kind, message):
    return pytest.raises(kind, match=re.escape(message))


@pytest.mark.parametrize(("name", "call"), COUNTS)
def test_a_count_is_whole_and_not_negative(name, call):
    for value in 1.5, -1, math.nan, -math.inf, Fraction(3, 2), np.float32(2.5):
        with pytest.raises(ValueError, match=f"^{name} must be a whole number ≥ [01], not "):
            call(value)
    for value in "3", True, 1j:
        with pytest.raises(TypeError, match=f"^{name} must be a whole number"):
            call(value)


@pytest.mark.parametrize(("name", "call"), COUNTS)
def test_a_count_may_be_spelled_in_any_way(name, call):
    for value in 7.0, np.int8(7), np.uint64(7), np.float32(7), np.array(7), Decimal(7):
        assert_array_equal(call(value), call(7), strict=True)


@pytest.mark.parametrize(
    ("name", "call"),
    [case for case in COUNTS if case[0] in {"n", "start", "size", "r", "t", "k", "T", "depth"}],
)
def test_a_count_never_wraps(name, call):
    for value in 2**63, np.uint64(2**64 - 1), 2.0**63, 1e30, 10**400:
        with pytest.raises(OverflowError, match=rf"^{name} must be at most 2\*\*63 - 1"):
            call(value)


def test_scientific_notation_and_small_integer_types():
    assert_array_equal(CLOCK.tokens(1e6, 1e6), CLOCK.tokens(10**6, 10**6))
    assert_array_equal(CLOCK.tokens(np.int8(100), np.int8(100)), CLOCK.tokens(100, 100))


@pytest.mark.parametrize("values", [[1, 2.5, 3], np.array([1, 2.5, 3]), [[1, 2], [0, 3]]])
def test_one_bad_entry_spoils_an_array(values):
    with refused(ValueError, "r must be a whole number ≥ 1"):
        CLOCK.waiting_time(values)


@pytest.mark.parametrize("clock", [CLOCK, Multiperiodic(periods=lambda r: 3), UNALIGNED])
def test_empty_requests(clock):
    nothing = np.empty((0, 3))
    assert_array_equal(clock.tokens(0, 10**18), np.empty(0, np.int64), strict=True)
    assert list(clock.chunks(0)) == list(SantaFe(clock).chunks(0)) == []
    assert [part.size for part in SantaFe(clock).sample(0)] == [0, 0]
    assert clock.num_types(0) == 0
    for function in (
        clock.tail_frequency,
        clock.frequency,
        clock.waiting_time,
        clock.num_types,
        SantaFe(clock).knowledge,
        Memorizer(3).fit([], []).predict,
        lambda r: clock.frequency(r, exact=True),
        lambda r: clock.waiting_time_bounds(r)[1],
        lambda N: expected_error(clock, N, 5),
        lambda T: expected_error(clock, 5, T),
    ):
        assert function(nothing).shape == (0, 3)
        assert function([]).shape == (0,)


@pytest.mark.parametrize("c", [0, -1, -0.5, math.nan, math.inf, np.float32("nan")])
def test_c_is_positive_and_finite(c):
    with refused(ValueError, "c must be a finite number > 0"):
        Multiperiodic(c=c)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({}, ValueError, "exactly one of c and periods"),
        ({"c": 1, "periods": [1]}, ValueError, "exactly one of c and periods"),
        ({"c": "1"}, TypeError, "c must be a number > 0"),
        ({"c": 1e101}, ValueError, "c must lie between 1e-100 and 1e100"),
        ({"periods": 2}, TypeError, "periods must be a list or a function"),
        ({"periods": []}, ValueError, "periods must have 1 to 4,194,304 entries"),
        ({"periods": [2, 0, 1]}, ValueError, "periods at r = 2 must be a whole number ≥ 1"),
        ({"periods": [2.5, 1]}, ValueError, "periods at r = 1 must be a whole number ≥ 1"),
        ({"periods": lambda r: -1}, ValueError, "periods at r = 1 must be a whole number ≥ 1"),
        ({"periods": lambda r: None}, TypeError, "periods at r = 1 must be a whole number"),
        ({"periods": lambda r: np.ones(2)}, TypeError, "periods at r = 1 must be a whole"),
        ({"c": 1, "hands": [1, 0]}, ValueError, "hands at r = 2 must be a whole number ≥ 1"),
        ({"c": 1, "hands": [1, 4]}, ValueError, "r = 2 must lie between 1 and the period 3"),
        ({"c": 1e30, "hands": [2**63]}, OverflowError, "hands at r = 1 must be at most 2**63"),
    ],
)
def test_a_bad_clock_is_refused_when_it_is_made(arguments, kind, message):
    with refused(kind, message):
        Multiperiodic(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"periods": lambda r: 2 * (r < 7)}, "periods at r = 7 must be a whole number ≥ 1"),
        (
            {"c": 1, "hands": lambda r: 1 + 9 * (r == 7)},
            "hands at r = 7 must lie between 1 and",
        ),
        ({"periods": [2, 3]}, "the list of periods runs out: it has 2 entries"),
        ({"c": 1, "hands": [1, 2]}, "the list of hands runs out: it has 2 entries"),
        ({"periods": [2, 3, 1], "hands": [1, 2]}, "the list of hands runs out"),
    ],
)
def test_a_bad_level_is_refused_when_it_is_reached(arguments, message):
    clock = Multiperiodic(**arguments)
    calls = [clock.tokens, clock.num_types, lambda T: expected_error(clock, T, T)]
    for call in calls:
        with refused(ValueError, message):
            call(1000)
    with refused(ValueError, message):
        clock.waiting_time(3 if "runs out" in message else 7)


@pytest.mark.parametrize("arguments", [{"c": 1}, {"periods": lambda r: 2**r}])
def test_hands_that_never_claim_a_token(arguments):
    with refused(ValueError, "hands leave 1 of the first 5 tokens never claimed"):
        Multiperiodic(**arguments, hands=lambda r: 2).tokens(5)


def test_the_reference_clock_gives_up_too():
    with refused(ValueError, "hands leave a token unclaimed"):
        next(infinite_clock(lambda r: 2, lambda r: 2))


@pytest.mark.slow
def test_a_rule_is_read_only_so_deep():
    clock = Multiperiodic(periods=lambda r: r + 1)
    for call in clock.num_types, clock.tail_frequency, clock.waiting_time:
        with refused(ValueError, "periods given as a rule are read up to r = 4,194,304"):
            call(10**18)


def test_a_rule_is_read_only_until_it_is_vast():
    clock = Multiperiodic(periods=lambda r: 2**r)
    for call in clock.tokens, clock.tail_frequency, clock.waiting_time:
        with refused(ValueError, "periods given as a rule are read until they pass 2**16384"):
            call(10**6)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: CLOCK.tokens(1e15), "n = 1,000,000,000,000,000"),
        (lambda: PROCESS.sample(2**63 - 1), "n = 9,223,372,036,854,775,807"),
        (lambda: next(CLOCK.chunks(1e15, size=1e15)), "n = 1,000,000,000,000,000"),
        (lambda: CLOCK.num_types(range(10**30)), "t"),
        (lambda: CLOCK.frequency(np.broadcast_to(1, (10**7, 10**7))), "r"),
        (lambda: Memorizer(1).risk(PROCESS, 1e15), "depth = 1,000,000,000,000,000"),
        (lambda: expected_error(CLOCK, np.ones((10**6, 1)), np.ones(10**6)), "N and T .*"),
    ],
)
def test_a_request_that_memory_cannot_hold(call, name):
    with pytest.raises(MemoryError, match=f"{name} needs .* GiB of memory"):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CLOCK.tokens(2, 2**63 - 2), "start + n must be at most 2**63 - 1"),
        (lambda: CLOCK.chunks(2, 2**63 - 2), "start + n must be at most 2**63 - 1"),
        (lambda: CLOCK.waiting_time([5, 10**10]), "r = 10,000,000,000 is past 2**63 - 1"),
        (lambda: Multiperiodic(c=9).waiting_time(10**18), "is past 2**63 - 1"),
        (lambda: Multiperiodic(c=0.001).waiting_time(10**18), "is past 2**63 - 1"),
        (lambda: Multiperiodic(c=0.001).waiting_time_bounds(10**6), "past the range of floats"),
        (lambda: optimal_size(Multiperiodic(c=9), compute=1e37), "compute is so large"),
        (lambda: optimal_size(CLOCK, compute=1e40), "compute is so large"),
    ],
)
def test_a_result_past_the_range(call, message):
    with refused(OverflowError, message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CLOCK.num_types([[1], [1, 2]]), "t must be a number or a rectangular array"),
        (lambda: CLOCK.frequency(10_001, exact=True), "r must be at most 10,000"),
        (lambda: CLOCK.chunks(5, size=0), "size must be a whole number ≥ 1"),
        (lambda: UNALIGNED.waiting_time(4), "r must be at most 3"),
        (lambda: UNALIGNED.waiting_time_bounds(2), "need aligned hands"),
        (lambda: Memorizer(3).fit([1, 2], [0, 2]), "z must hold only 0 and 1, not 2"),
        (lambda: Memorizer(3).fit([1, 2], [0]), "k and z must have the same shape"),
        (lambda: Memorizer(3).error([], []), "k must hold at least one statement"),
        (lambda: expected_error(CLOCK, [1, 2], [1, 2, 3]), "N and T must broadcast"),
        (lambda: scaling_law(Multiperiodic(1, hands=[2])), "narration must have aligned hands"),
        (lambda: scaling_law(Multiperiodic(periods=[1])), "must have the standard periods"),
        (lambda: scaling_law(Multiperiodic(c=1001)), "c must lie between 0.001 and 1000"),
        (lambda: scaling_law(CLOCK)(0, 1), "N must be a number > 0"),
        (lambda: scaling_law(CLOCK)(1, math.nan), "T must be a number > 0"),
        (lambda: optimal_size(UNALIGNED, T=5), "narration must have aligned hands"),
        (lambda: optimal_size(CLOCK), "exactly one of T and compute"),
        (lambda: optimal_size(CLOCK, T=1, compute=1), "exactly one of T and compute"),
    ],
)
def test_other_broken_rules(call, message):
    with refused(ValueError, message):
        call()


def test_objects_of_the_wrong_kind():
    for call in SantaFe, scaling_law, optimal_size, lambda x: expected_error(x, 1, 1):
        with refused(TypeError, "narration must be a Narration"):
            call(PROCESS)
    with refused(TypeError, "process must be a SantaFe"):
        Memorizer(1).risk(CLOCK)


def test_exact_numbers_are_compared_as_floats():
    exact = Tampered(1, reset=Fraction(1, 10**8)), Tampered(1, correlation=Fraction(99, 100))
    floats = Tampered(1, reset=1e-8), Tampered(1, correlation=0.99)
    assert repr(exact) == repr(floats)
    assert scaling_law(CLOCK)(10**400, 10**400) == 0
    with refused(ValueError, "probabilities must lie between 0 and 1"):
        IID(probabilities=[10**400])
    with refused(ValueError, "reset must be"):
        Tampered(1, reset=10**400)
