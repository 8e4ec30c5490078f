import math
import pickle
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from santafe import Multiperiodic, Tampered, clockwork
from santafe.clockwork import infer
from santafe.reference import infinite_clock

levels = st.integers(2, 7).flatmap(lambda p: st.tuples(st.just(p), st.integers(1, p)))
clocks = st.lists(levels, max_size=12).map(lambda drawn: [*drawn, (1, 1)])
noise = st.lists(st.integers(1, 4), min_size=10) | st.lists(
    st.integers(1, 6) | st.sampled_from([10**12, 2**62 + 3, 2**63 - 1])
)


def run(clock, n):
    stream = infinite_clock(lambda r: clock[r - 1][0], lambda r: clock[r - 1][1])
    return list(islice(stream, n))


def places_of(tokens, r):
    left = [k for k in tokens if k >= r]
    return [place for place, k in enumerate(left, 1) if k == r], len(left)


@given(noise)
def test_any_sequence_level_by_level(tokens):
    found = infer(tokens)
    assert found.types.tolist() == sorted(set(tokens))
    for i, r in enumerate(found.types.tolist()):
        places, size = places_of(tokens, r)
        gaps = Counter(b - a for a, b in pairwise(places))
        fits = any(
            list(range(places[0], size + 1, period)) == places
            for period in range(places[0], size + 1)
        )
        assert found.periods[i] == min(gaps, key=lambda gap: (-gaps[gap], gap), default=0)
        assert (found.hands[i], found.regular[i]) == (places[0], fits)
    assert found.depth == next(r for r in range(99) if tokens.count(r + 1) < 2)


@given(noise)
def test_any_sequence_is_continued_from_its_last_sightings(tokens):
    found = infer(tokens)
    state = [places_of(tokens, r + 1) for r in range(found.depth)]
    since = [size - places[-1] for places, size in state]

    def step():
        for level in range(found.depth):
            since[level] += 1
            if since[level] % found.periods[level] == 0:
                return level + 1
        return 0

    assert found.predict(40).tolist() == [step() for _ in range(40)]


@given(clocks, st.integers(0, 150))
def test_a_true_clock_is_never_predicted_wrong(clock, T):
    tokens = run(clock, T + 200)
    found = infer(tokens[:T])
    assert found.predict(200).tolist() == [k * (k <= found.depth) for k in tokens[T:]]
    assert found.regular.all()
    for r, period, hand in zip(found.types, found.periods, found.hands, strict=True):
        assert (period or clock[r - 1][0], hand) == clock[r - 1]


@pytest.mark.slow
@given(clocks, st.integers(1, 60))
def test_a_period_is_given_exactly_when_no_other_fits(clock, T):
    tokens = run(clock, T)
    found = infer(tokens)
    for r, period, hand in zip(found.types, found.periods, found.hands, strict=True):
        fitting = [
            other
            for other in range(hand, hand + 16)
            if run([*clock[: r - 1], (other, hand), *clock[r:], (1, 1)], T) == tokens
        ]
        assert fitting == [period] if period else len(fitting) >= 2


@pytest.mark.parametrize("c", [1, 2.5, 9])
def test_a_prefix_of_several_pieces(c):
    T = 3 * clockwork._TOKENS_AT_A_TIME + 5
    tokens = Multiperiodic(c=c).tokens(2 * T)
    found = infer(tokens[:T])
    assert found.depth == np.sum(np.bincount(tokens[:T]) > 1)
    expected = [math.ceil(c * r) + 1 for r in range(1, found.depth + 1)]
    assert found.periods[: found.depth].tolist() == expected
    assert found.regular.all()
    assert np.array_equal(found.predict(T), tokens[T:] * (tokens[T:] <= found.depth))


@pytest.mark.parametrize("size", [1, 3, 5])
def test_more_levels_than_one_clock_may_list(monkeypatch, size):
    monkeypatch.setattr(clockwork, "_LEVELS_AT_A_TIME", size)
    tokens = Multiperiodic(c=2).tokens(600)
    found = infer(tokens[:200])
    assert found.depth > 3 * size
    assert np.array_equal(found.predict(400), tokens[200:] * (tokens[200:] <= found.depth))


def test_a_lost_token_upsets_one_level_and_no_prediction():
    tokens = Multiperiodic(c=1).tokens(1200)
    found = infer(np.delete(tokens[:1000], 500))
    assert found.types[~found.regular].tolist() == [tokens[500]]
    assert np.array_equal(found.predict(200), infer(tokens[:1000]).predict(200))


def test_an_empty_prefix_predicts_nothing():
    found = infer([])
    assert repr(found) == "<InferredClock: depth 0, periods [], 0 of 0 types regular>"
    assert found.predict(3).tolist() == [0, 0, 0]
    assert found.predict(0).dtype == np.int64


def test_repr_pickle_and_read_only_arrays():
    found = infer(Multiperiodic(c=1).tokens(1000))
    copy = pickle.loads(pickle.dumps(found))
    assert "periods [2, 3, 4, 5, 6, 7, ...], 55 of 55 types" in repr(copy)
    assert np.array_equal(copy.predict(50), found.predict(50))
    with pytest.raises(ValueError, match="read-only"):
        found.periods[0] = 5


@pytest.mark.parametrize("tokens", [[0], [-1], [1.5], [2**63], [[1, 2]], 3, "12", None])
def test_bad_tokens_are_named(tokens):
    with pytest.raises((TypeError, ValueError, OverflowError), match=r"^tokens must"):
        infer(tokens)


@pytest.mark.parametrize("n", [-1, 1.5, math.inf, None, 1e15])
def test_a_bad_length_is_named(n):
    with pytest.raises((TypeError, ValueError, MemoryError), match=r"^n "):
        infer([1, 1]).predict(n)


@pytest.mark.parametrize("c", [1, 9])
def test_the_stationary_clock_with_its_far_types(c):
    past, future = np.split(Multiperiodic(c=c, hands="random").tokens(20_000), 2)
    found = infer(past)
    assert found.depth > 20
    assert found.regular.all()
    assert np.array_equal(found.predict(future.size), future * (future <= found.depth))


def test_the_first_periods_survive_resets():
    found = infer(Tampered(1, reset=0.01).tokens(20_000))
    assert found.periods[:5].tolist() == [2, 3, 4, 5, 6]
    assert not found.regular[:5].any()
