"""A user's narration works wherever a built-in one does, and a broken one is told why not."""

import json
import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import santafe as sf
from santafe._narrations.base import reader_of

CLOCK = sf.Multiperiodic(c=1)


class Cycle(sf.Narration):
    def generate(self, n, start):
        return np.arange(start, start + n) % 10 + 1

    def tail(self, r):
        return np.clip((11 - r) / 10, 0, 1)


class Plain(sf.Narration):
    """The tokens and frequencies of another narration, with none of its formulas."""

    def __init__(self, inner):
        self.inner = inner

    def generate(self, n, start):
        return self.inner.tokens(n, start)

    def tail(self, r):
        return self.inner.tail_frequency(r)


class Redrawn(Plain):
    def reseeded(self, seed):
        return Redrawn(self.inner.reseeded(seed))


class Counting(Cycle):
    """Can get to a time only by making every token before it."""

    made = 0

    def generate(self, n, start):
        self.made += start + n
        return super().generate(n, start)

    def stream(self, n, start):
        self.made += start
        while True:
            self.made += 7
            yield super().generate(7, start)
            start += 7


def test_what_a_narration_inherits():
    cycle = Cycle()
    assert cycle.tokens(3, 9).tolist() == [10, 1, 2]
    assert [chunk.tolist() for chunk in cycle.chunks(3, 9, size=2)] == [[10, 1], [2]]
    assert_allclose(cycle.frequency([1, 10, 11, 2**63 - 1]), [0.1, 0.1, 0, 0])
    assert cycle.tail_frequency(6) == 0.5
    assert cycle.num_types([0, 4, 99]).tolist() == [0, 4, 10]
    assert cycle.waiting_time(7) == 7
    assert (cycle.c, cycle.seed) == (None, None)


def test_a_narration_may_have_its_own_c_and_seed():
    cycle = Cycle()
    cycle.c, cycle.seed = 2, 5
    assert sf.expected_error(cycle, 4, 100) == pytest.approx(0.3)
    with pytest.raises(ValueError, match="must have the standard periods"):
        sf.scaling_law(cycle)


def test_the_errors_of_a_cycle_by_hand():
    sizes, times = np.array([[0], [3], [10], [math.inf]]), [0, 2, 7, 10**18, math.inf]
    found = sf.estimate_error(Cycle(), sizes, times)
    known = np.minimum(np.minimum(sizes, np.array(times)), 10)
    assert_allclose(found.value, (10 - known) / 20, rtol=1e-12)
    assert not found.simulated.any()


def test_reading_the_stream_agrees_with_the_formulas():
    N, T = [[1], [30], [math.inf]], [1, 50, 5000, 200_000, math.inf]
    assert_allclose(sf.expected_error(Plain(CLOCK), N, T), sf.expected_error(CLOCK, N, T))
    assert sf.expected_error(Plain(CLOCK), 30, 1e18) == pytest.approx(1 / 62)
    sizes = [0.5, 10, 1000]
    assert_allclose(sf.rate_distortion(Plain(CLOCK), sizes), sf.rate_distortion(CLOCK, sizes))


def test_a_stream_too_long_to_read_is_refused():
    with pytest.raises(ValueError, match="T must be at most 100,000,000"):
        sf.expected_error(Plain(CLOCK), math.inf, 1e9)


@pytest.mark.slow
def test_a_random_narration_is_averaged_over_its_draws():
    found = sf.estimate_error(Redrawn(sf.IID(1)), [5, math.inf], 30)
    assert found.simulated.all()
    truth = sf.expected_error(sf.IID(1), [5, math.inf], 30)
    assert (np.abs(found.value - truth) < 4 * found.standard_error).all()
    assert (found.standard_error <= found.value / 100).all()


def test_a_stated_formula_is_used():
    class Stated(Redrawn):
        def unknown_mass(self, N, T, test):
            return self.inner.unknown_mass(N, T, test)

    found = sf.estimate_error(Stated(sf.IID(1)), math.inf, 1e12)
    assert not found.simulated
    assert found.value == pytest.approx(sf.expected_error(sf.IID(1), math.inf, 1e12))


def test_a_subclass_does_not_inherit_formulas_that_it_has_made_false():
    class Stuttering:
        def generate(self, n, start):
            opening = super().generate((start + n + 1) // 2, 0)
            return np.repeat(opening, 2)[start : start + n]

    class Slow(Stuttering, sf.Multiperiodic):
        pass

    slow = Slow(c=1)
    assert slow.tokens(6).tolist() == [1, 1, 2, 2, 1, 1]
    assert slow.num_types(200) == CLOCK.num_types(100)
    assert sf.expected_error(slow, 50, 200) == pytest.approx(sf.expected_error(CLOCK, 50, 100))
    assert slow.settings(10)["kind"] == "custom"
    random = Slow(c=1, hands="random")
    assert_array_equal(np.concatenate(list(random.chunks(50, size=7))), random.tokens(50))


def test_chunks_follow_a_subclass_that_replaces_tokens():
    class Shifted(sf.Multiperiodic):
        def tokens(self, n, start=0):
            return super().tokens(n, start) + 1

    shifted = Shifted(c=1, hands="random")
    assert_array_equal(next(shifted.chunks(9)), shifted.tokens(9))


def test_the_process_the_sweep_and_the_plots():
    k, z = sf.SantaFe(Cycle(), seed=3).sample(20)
    assert_array_equal(z, sf.SantaFe(CLOCK, seed=3).knowledge(k))
    assert_allclose(sf.sweep.learning_curves([Cycle(), CLOCK], 4, 100), [0.3, 0.1])
    drawn = [
        (sf.plots.tokens(Cycle(), 3), [1, 2, 3]),
        (sf.plots.tail_frequency(Cycle(), [1, 6]), [1, 0.5]),
        (sf.plots.waiting_time(Cycle(), [2, 9]), [2, 9]),
        (sf.plots.num_types(Cycle(), [2, 90]), [2, 10]),
        (sf.plots.learning_curve(Cycle(), 8, [2, 90]), [0.4, 0.1]),
        (sf.plots.error_surface(Cycle(), [1, 8], [2, 90]), [2, 10]),
    ]
    plt.close("all")
    for ax, heights in drawn:
        assert_allclose(ax.lines[0].get_ydata(), heights)


def test_shards_resume_with_the_same_narration_only(tmp_path):
    def write(narration):
        return sf.shards.write(sf.SantaFe(narration), 50, tmp_path, shard_size=20)

    write(Plain(CLOCK))[1].unlink()
    rows = np.concatenate([np.load(path) for path in write(Plain(CLOCK))])
    assert_array_equal(rows["k"], CLOCK.tokens(50))
    record = json.loads((tmp_path / "_santafe.json").read_text())["narration"]
    assert (record["kind"], record["class"]) == ("custom", "Plain")
    with pytest.raises(FileExistsError, match=r"narration\.sha256"):
        write(Plain(sf.Multiperiodic(c=2)))


def test_shards_record_the_settings_that_a_narration_states(tmp_path):
    class Named(Cycle):
        def __init__(self, **stated):
            self.stated = stated

        def settings(self, end):
            return self.stated

    for _ in range(2):
        sf.shards.write(sf.SantaFe(Named(sizes=(1, 2), more={"a": 1})), 5, tmp_path)
    with pytest.raises(FileExistsError, match=r"narration\.more\.a is 1 there and 2 here"):
        sf.shards.write(sf.SantaFe(Named(sizes=(1, 2), more={"a": 2})), 5, tmp_path)
    with pytest.raises(TypeError, match=r"Named\.settings must give a dict that JSON can hold"):
        sf.shards.write(sf.SantaFe(Named(sizes={1})), 5, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "passes"),
    [
        (lambda process, folder: list(process.narration.chunks(5000, size=50)), 1),
        (lambda process, folder: list(process.chunks(5000, size=50)), 1),
        # One pass more is for the settings, and one to check the shards.
        (lambda process, folder: sf.shards.write(process, 5000, folder, shard_size=50), 2),
        (lambda process, folder: resumed(process, folder), 5),
        (lambda process, folder: on_workers(process, folder), 4),
    ],
)
def test_a_carried_state_makes_the_work_linear(read, passes, tmp_path):
    """Seeking afresh for every piece would make some 50 passes."""
    narration = Counting()
    read(sf.SantaFe(narration), tmp_path)
    assert 5000 <= narration.made <= passes * 5010


def resumed(process, folder):
    for path in sf.shards.write(process, 5000, folder, shard_size=50)[::2]:
        path.unlink()
    sf.shards.write(process, 5000, folder, shard_size=50)


def on_workers(process, folder):
    with ThreadPoolExecutor(1) as pool:
        paths = sf.shards.write(process, 5000, folder, shard_size=50, executor=pool)
    assert_array_equal(np.concatenate([np.load(x)["k"] for x in paths]), Cycle().tokens(5000))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 200))))
def test_a_reader_gives_any_stretches_in_any_order(stretches):
    read = reader_of(Counting(), 230)
    for n, start in stretches:
        assert_array_equal(read(n, start), Cycle().tokens(n, start), strict=True)


def broken(**methods):
    return type("Broken", (Cycle,), methods)()


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        (
            lambda n: np.arange(n),
            "each token from Broken.generate must be a whole number ≥ 1, not 0",
        ),
        (lambda n: np.full(n, 1.5), "must be a whole number ≥ 1, not 1.5"),
        (
            lambda n: None,
            "each token from Broken.generate must be a whole number ≥ 1, not None",
        ),
        (lambda n: np.ones(n + 1), "Broken.generate must give n = 5 tokens"),
        (lambda n: np.ones((n, 1)), "not the shape (5, 1)"),
    ],
)
def test_broken_tokens_are_refused(tokens, message, tmp_path):
    narration = broken(generate=lambda self, n, start: tokens(n))
    for call in (
        lambda: sf.SantaFe(narration).sample(5),
        lambda: list(narration.chunks(5)),
        lambda: sf.expected_error(narration, 5, 5),
        lambda: sf.shards.write(sf.SantaFe(narration), 5, tmp_path / "data"),
    ):
        with pytest.raises((TypeError, ValueError), match=re.escape(message)):
            call()
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        (lambda r: 1 - 0.5 * (r == 3), "must never rise, but is 0.5 at r = 3 and 1 at r = 4"),
        (lambda r: np.minimum(r / 10, 1), "must never rise"),
        (lambda r: (11 - r) / 10, "must lie between 0 and 1, but is -0.1 at r = 12"),
        (lambda r: r * math.nan, "must lie between 0 and 1, but is nan"),
        (lambda r: 0.5**r, "must be 1 at r = 1, not 0.5"),
        (lambda r: 1.0, "must give one frequency for each r"),
    ],
)
def test_a_broken_tail_is_refused(tail, message):
    narration = broken(tail=lambda self, r: tail(r))
    for call in (
        lambda: narration.tail_frequency(1),
        lambda: narration.frequency(2),
        lambda: sf.expected_error(narration, 5, 5),
        lambda: sf.rate_distortion(narration, 5),
    ):
        with pytest.raises(ValueError, match=re.escape(f"Broken.tail {message}")):
            call()


def test_other_broken_methods_are_refused():
    with pytest.raises(ValueError, match=r"Broken\.stream ended at time 2"):
        list(broken(stream=lambda self, n, start: [[1, 2]]).chunks(3))
    with pytest.raises(ValueError, match=r"each token from Broken\.stream must be"):
        list(broken(stream=lambda self, n, start: [[1, 0]]).chunks(2))
    with pytest.raises(ValueError, match=r"Broken\.unknown_mass must be a number from 0 to 1"):
        sf.expected_error(broken(unknown_mass=lambda self, N, T, test: 2.0 * N), 1, 1)
    with pytest.raises(TypeError, match=r"not the class: write Cycle\(\)"):
        sf.SantaFe(Cycle)


def test_a_recording():
    array = np.array([7, 2**62 + 5, 7, 1, 7, 1])
    recorded = sf.Recorded(array)
    array[0] = 9
    recorded.tokens(6)[:] = 9
    assert recorded.tokens(2).tolist() == [7, 2**62 + 5]
    assert_allclose(recorded.frequency([1, 2, 7, 2**62 + 5, 2**63 - 1]) * 6, [2, 0, 3, 1, 0])
    assert_allclose(recorded.tail_frequency([1, 2, 8]) * 6, [6, 4, 1])
    assert recorded.waiting_time([1, 7]).tolist() == [4, 1]
    errors = sf.expected_error(recorded, [[7], [math.inf]], [1, 2, 6, math.inf])
    assert_allclose(errors * 12, [[3, 3, 1, 1], [3, 2, 0, 0]])
    assert sf.rate_distortion(recorded, 3) == 0
    with pytest.raises(ValueError, match="r = 2 does not occur in the recording"):
        recorded.waiting_time(2)


def test_an_array_stands_for_its_recording():
    tokens = CLOCK.tokens(100).astype(np.uint16)
    assert_array_equal(sf.SantaFe(tokens).sample(100), sf.SantaFe(CLOCK).sample(100))
    for call in sf.SantaFe(tokens).sample, lambda T: sf.expected_error(tokens, 1, T):
        with pytest.raises(
            ValueError, match="the recording has 100 tokens, and 101 are needed"
        ):
            call(101)
    for bad in [], [[1]], [0, 1]:
        with pytest.raises(ValueError, match=r"^tokens must"):
            sf.Recorded(bad)


def test_types_that_do_not_fall_smoothly_are_not_smoothed():
    even, sparse = sf.Recorded(np.arange(2, 20_001, 2)), sf.Recorded(np.arange(1, 101) * 1000)
    for recorded, N in (even, [5000, 10_000]), (sparse, 50):
        assert_allclose(sf.rate_distortion(Plain(recorded), N), sf.rate_distortion(recorded, N))
    uniform = sf.IID(probabilities=np.full(20_000, 1 / 20_000))
    assert sf.expected_error(Plain(even), 1e5, math.inf, test=uniform) == pytest.approx(0.25)
    with pytest.raises(ValueError, match=r"Plain\.tail is uneven over more than"):
        sf.rate_distortion(Plain(sf.Recorded([1, 10**15])), 1)


def test_a_parent_may_generate_from_its_stream():
    class Streamed(Counting):
        def generate(self, n, start):
            return np.fromiter(chain.from_iterable(self.stream(n, start)), int, n)

    class Mirrored(Streamed):
        def generate(self, n, start):
            return 11 - super().generate(n, start)

    assert next(Mirrored().chunks(3)).tolist() == [10, 9, 8]


def test_a_dataclass_gets_no_defaults_from_the_base():
    @dataclass
    class Seeded(Cycle):
        seed: int
        size: int

    assert (Seeded(3, 4).seed, Seeded(3, 4).c) == (3, None)


def test_attributes_with_likely_names():
    cycle = Cycle()
    cycle._tokens = cycle._num_types = cycle._theory = 10
    assert sf.expected_error(cycle, 4, 100) == pytest.approx(0.3)
    cycle.tokens = [1, 2]
    with pytest.raises(TypeError, match=r"the attribute Cycle\.tokens hides a method"):
        sf.SantaFe(cycle)
