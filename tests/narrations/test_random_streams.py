"""What holds for every random narration: one seed, one stream."""

import hashlib
import math
import pickle
from fractions import Fraction

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from santafe import (
    IID,
    Multiperiodic,
    SantaFe,
    Tampered,
    _process,
    expected_error,
)
from santafe._narrations import first_occurrences
from santafe._narrations.generators import independent_draws, random_hands

# The opening tokens, and a digest of the first 10,000.
PROMISES = {
    "Multiperiodic(c=1, hands='random', seed=0)": ([1, 3, 1, 2], "869282eb12267ad3"),
    "Multiperiodic(c=8.71, hands='random', seed=1)": (
        [39572402881602, 12311137, 14, 25931],
        "d82a555591f57eef",
    ),
    "Multiperiodic(c=50, hands='random', seed=18446744073709551616)": (
        [8353737778186, 4611686018427387906, 4611686018427387907, 1097291],
        "431c9efc5ea61f03",
    ),
    "Multiperiodic(periods=[2, 3, 50, 1], hands='random', seed=0)": (
        [4, 1, 4, 1],
        "b03a02050d48bd83",
    ),
    "IID(c=1, seed=0)": ([3, 1, 1, 1], "20ecdd84a8613699"),
    "IID(c=30, seed=1)": ([885, 302848, 1, 5577], "199bdeca2a1ee7c0"),
    "IID(c=1, law='zipf', seed=0)": ([2, 1, 1, 1], "f93e9366db419013"),
    "IID(c=30, law='zipf', seed=42)": (
        [870762, 3902504432, 1, 417735781631059817],
        "795dbd9da26c4c2d",
    ),
    "IID(probabilities=[0.5, 0.0, 0.3, 0.2], seed=0)": ([3, 1, 1, 1], "cf029fd90efebe93"),
    "Tampered(c=9, reset=0.01, correlation=0.0, burst=1, seed=0)": (
        [1, 11220870, 27, 16],
        "35506eb88af95724",
    ),
    "Tampered(c=2, reset=0.0, correlation=0.5, burst=1, seed=2)": (
        [1, 24632, 2, 1],
        "496dfb9ac7387970",
    ),
    "Tampered(c=30, reset=0.0, correlation=0.5, burst=3, seed=3)": (
        [8721060407042035781, 2895, 2895, 2895],
        "941895737672b83b",
    ),
    "Tampered(c=30, reset=0.02, correlation=0.0, burst=2, seed=4)": (
        [69928796744, 412977312547, 412977312547, 523491],
        "735a17647095e5a5",
    ),
}
NARRATIONS = [eval(name) for name in PROMISES]
each_narration = pytest.mark.parametrize("narration", NARRATIONS, ids=repr)


@pytest.mark.parametrize("name", PROMISES)
def test_seeds_are_a_promise(name):
    """Published results depend on these tokens. If this fails, mend the code, not the test."""
    narration = eval(name)
    tokens = narration.tokens(10**4).astype("<i8")
    assert (tokens[:4].tolist(), hashlib.sha256(tokens).hexdigest()[:16]) == PROMISES[name]
    assert repr(narration) == name


@each_narration
def test_pickling(narration):
    process = SantaFe(narration, seed=3, drift=0.1)
    copy = pickle.loads(pickle.dumps(process))
    assert_array_equal(copy.sample(100, 7), process.sample(100, 7))
    assert repr(copy) == f"SantaFe({narration!r}, seed=3, drift=0.1)"


@pytest.mark.slow
@settings(max_examples=200)
@given(
    st.sampled_from(NARRATIONS), st.integers(1, 600), st.integers(0, 3000), st.integers(1, 200)
)
def test_any_chunking_gives_the_same_stream(narration, n, start, size):
    joined = np.concatenate(list(narration.chunks(n, start, size)))
    assert_array_equal(joined, narration.tokens(start + n)[start:])


@each_narration
@pytest.mark.parametrize(("threads", "window"), [(1, 37), (2, 64), (5, 1000)])
def test_any_windows_and_threads_give_the_same_stream(monkeypatch, narration, threads, window):
    process = SantaFe(narration, drift=0.1)
    whole = process.sample(2500, 11)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr(random_hands, "_WINDOW_RANGE", (window, window))
    monkeypatch.setattr(random_hands, "_LOOK_BACK", window)
    monkeypatch.setattr(independent_draws, "_DRAWS_AT_A_TIME", window)
    monkeypatch.setattr(_process, "_BITS_AT_A_TIME", window)
    assert_array_equal(process.sample(2500, 11), whole)


@pytest.mark.parametrize("options", [{}, {"burst": 2}, {"correlation": 0.5}, {"reset": 1e-3}])
def test_a_walk_resumes_where_it_paused(monkeypatch, options):
    """The long window needs many calls of the kernel, and the short ones pause elsewhere."""
    monkeypatch.setattr(random_hands, "_WINDOW_RANGE", (2**20, 2**20))
    clock = Tampered(100, **options)
    joined = np.concatenate(list(clock.chunks(500_000, size=270_001)))
    assert_array_equal(clock.tokens(500_000), joined)


@pytest.mark.parametrize(
    ("narration", "end"),
    [
        (IID(1000), 2**62 - 1),
        (IID(1000, law="zipf"), 2**62 - 1),
        (Multiperiodic(0.01, hands="random"), 2**62 - 1),
        (Multiperiodic(1, hands="random"), 10**10),
        (Tampered(0.01, burst=10**6), 2**62 - 1),
        (Tampered(1000, burst=10**6, reset=0.01), 2**62 - 1),
        (Tampered(1000, reset=1), 2**62 - 1),
        (Tampered(1000, burst=2, correlation=0.99), 10**4),
        (Tampered(0.1, correlation=1e-300), 2**62 - 1),
        (Tampered(1, reset=1e-6), 2**62 - 1),
    ],
    ids=repr,
)
def test_far_starts_at_the_extremes(narration, end):
    tokens = narration.tokens(100, end - 100)
    assert tokens.min() >= 1
    assert_array_equal(narration.tokens(33, end - 33), tokens[-33:])


@pytest.mark.parametrize("c", [0.5, 9])
def test_no_tampering_is_the_stationary_clock(c):
    plain = Multiperiodic(c, hands="random", seed=6)
    assert_array_equal(Tampered(c, seed=6).tokens(5000), plain.tokens(5000))


@pytest.mark.slow
@each_narration
@pytest.mark.parametrize("chunk", [100, 2**24])
def test_counts_and_waiting_times_are_those_of_the_stream(monkeypatch, narration, chunk):
    monkeypatch.setattr(first_occurrences, "_CHUNK", chunk)
    monkeypatch.setattr(first_occurrences, "_SORTED_AT_A_TIME", chunk)
    tokens, first = narration.tokens(3000).tolist(), {}
    for t, token in enumerate(tokens, start=1):
        first.setdefault(token, t)
    times = [3000, 0, 1, 77, 77, 101, 2999]
    assert narration.num_types(times).tolist() == [len(set(tokens[:t])) for t in times]
    types = np.array(list(first))
    types = types[narration.frequency(types) > 1e-8]
    assert narration.waiting_time(types).tolist() == [first[r] for r in types]
    assert narration.num_types([]).size == narration.waiting_time([]).size == 0


def test_waiting_ends(monkeypatch):
    monkeypatch.setattr(first_occurrences, "MAX_READ", 2000)
    narration = IID(probabilities=np.full(1500, 1 / 1500))
    with pytest.raises(ValueError, match="does not occur in the first 2,000 tokens"):
        narration.waiting_time(range(1, 1501))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: IID(), "c and probabilities"),
        (lambda: IID(1, probabilities=[1]), "c and probabilities"),
        (lambda: IID(1, law="Zipf"), "law"),
        (lambda: IID(law="zipf", probabilities=[1]), "law"),
        (lambda: IID(1, law="zipf").frequency(1, exact=True), "exact"),
        (lambda: IID(1).tokens(1, 2**62 - 1), r"start \+ n"),
        (lambda: IID(1).chunks(2**62), r"start \+ n"),
        (lambda: IID(1).num_types(1e9), "t must"),
        (lambda: IID(1).waiting_time(10**5), "r must"),
        (lambda: IID(probabilities=[0, 1]).waiting_time(1), "r must"),
        (lambda: Multiperiodic(1, hands="Random"), "hands"),
        (lambda: Multiperiodic(1, seed=1), "seed"),
        (lambda: Multiperiodic(9, hands="random").tokens(1, 1e12), r"start \+ n"),
        (lambda: Multiperiodic(1, hands="random").waiting_time_bounds(2), "aligned hands"),
        (lambda: Multiperiodic(periods=[2, 3], hands="random").tokens(9), "periods"),
        (lambda: SantaFe(Tampered(9)).chunks(1e12), r"start \+ n"),
        (lambda: SantaFe(IID(1)).knowledge(1, -1), "t must"),
        (lambda: Tampered(1, reset=0.1, correlation=0.1), "reset and correlation"),
        (lambda: expected_error(Tampered(1), 1, 1e7), "T must"),
    ],
)
def test_a_request_that_cannot_be_met(call, message):
    with pytest.raises((ValueError, OverflowError), match=message):
        call()


MAKERS = [IID, Tampered, lambda **options: Multiperiodic(hands="random", **options)]
NONSENSE = [-1, math.nan, math.inf, "1", True, [1]]


@pytest.mark.parametrize(
    ("make", "name", "values"),
    [
        *((make, "c", [0, 0.009, 1001]) for make in MAKERS),
        *((make, "seed", [1.5, np.random.default_rng(0)]) for make in MAKERS),
        (Tampered, "reset", [1e-9, 1.01, None]),
        (Tampered, "correlation", [0.991, 1]),
        (Tampered, "burst", [0, 1.5, 10**6 + 1]),
        (lambda c, drift: SantaFe(IID(c), drift=drift), "drift", [1e-19, 1.01]),
    ],
)
def test_a_bad_argument_is_named(make, name, values):
    for value in values + NONSENSE:
        with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
            make(**{"c": 1, name: value})


@pytest.mark.parametrize(
    "given",
    [[], 1, [[1]], [0.5, 0.4], [3, 1], [-0.5, 1.5], [math.nan, 1], ["1"], [1j], {1: 1}, [0]],
    ids=repr,
)
def test_bad_probabilities(given):
    with pytest.raises((ValueError, TypeError), match=r"^probabilities must"):
        IID(probabilities=given)


def test_c_and_seed_can_be_read():
    assert (IID(1.1, seed=4).c, IID(1.1, seed=4).seed) == (Fraction(11, 10), 4)
    assert IID(probabilities=[1]).c is Multiperiodic(1).seed is None


@pytest.mark.parametrize("narration", [Multiperiodic(9, hands="random"), Tampered(9, burst=2)])
def test_chunks_of_random_hands_seek_a_bounded_share_of_the_time(monkeypatch, narration):
    """A window that ends at t visits about t**0.9 levels: 1.7 million for 300 windows."""
    whole, ends, tokens = narration.tokens(30_000), [], random_hands.RandomHands.tokens

    def spy(self, n, start):
        ends.append(start + n)
        return tokens(self, n, start)

    monkeypatch.setattr(random_hands, "_BLOCK_RANGE", (16, 2**28))
    monkeypatch.setattr(random_hands.RandomHands, "tokens", spy)
    facts = [k for k, _ in SantaFe(narration).chunks(30_000, size=100)]
    assert_array_equal(np.concatenate(facts), whole)
    assert sum(end**0.9 for end in ends) < 1.5 * 30_000
