"""The expected error of any learner, and on any test."""

import math
import re
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import santafe as sf
from santafe._narrations.generators import aligned_hands

CLOCK = sf.Multiperiodic(c=1)
UNIFORM = sf.IID(probabilities=[0.125] * 8)


class Parrot(sf.Learner):
    """Keeps the last N statements."""

    def __init__(self, N):
        self.N = N

    def fit(self, k, z):
        last = slice(max(len(k) - self.N, 0), None)
        self.ones = k[last][z[last] == 1]
        k[:], z[:] = 1, 0  # which must not harm the next learner
        return self

    def predict(self, k):
        return np.isin(k, self.ones)


def agrees(found, truth):
    assert np.all(found.simulated)
    assert np.all(np.abs(found.value - truth) <= 4 * found.standard_error + 1e-12)


def test_a_parrot_knows_what_its_window_holds():
    """Its window is N independent draws, so it errs as a memorizer of all facts does then."""
    found = sf.estimate_error(sf.IID(1), [[3], [20]], [20, 40], learner=Parrot, runs=150)
    agrees(found, sf.expected_error(sf.IID(1), math.inf, [[3], [20]]))
    assert (found.standard_error > 0).all()


def test_the_standard_error_is_the_spread_of_the_runs():
    """The parrot has forgotten fact 1, of frequency 1/2, and errs on it in half the worlds."""
    found = sf.estimate_error(CLOCK, 1, 2, learner=Parrot, runs=400)
    wrong = np.array([sf.SantaFe(CLOCK, seed).knowledge(1) for seed in range(400)]) / 2
    assert found.value == pytest.approx(wrong.mean() + 1 / 6)
    assert found.standard_error == pytest.approx(wrong.std(ddof=1) / 20)
    assert re.fullmatch(r"<ErrorEstimate: 0\.4\d* ± 0\.01\d, simulated>", repr(found))


def test_a_learner_says_whether_it_has_a_formula():
    N, T = [[3], [math.inf]], [0, 10, 1e12, math.inf]
    found = sf.estimate_error(CLOCK, N, T, learner=partial(sf.Memorizer, keep="lowest"))
    assert not found.simulated.any()
    assert_allclose(found.value, sf.expected_error(CLOCK, N, T))
    double = sf.expected_error(CLOCK, 3, 1e9, learner=lambda N: sf.Memorizer(2 * N))
    assert double == pytest.approx(1 / 14)
    twice = sf.estimate_error(
        UNIFORM, 8, 10, learner=partial(sf.Memorizer, sightings=2), runs=200
    )
    agrees(twice, (0.875**10 + 10 * 0.125 * 0.875**9) / 2)


def test_a_changed_memorizer_is_simulated():
    class Contrary(sf.Memorizer):
        def predict(self, k):
            return 1 - super().predict(k)

    agrees(sf.estimate_error(CLOCK, 100, 10, learner=Contrary), 1 - 1 / 12)


def test_what_a_learner_inherits():
    process = sf.SantaFe(CLOCK, seed=1)
    parrot, memorizer = (make(50).fit(*process.sample(50)) for make in (Parrot, sf.Memorizer))
    exam = process.sample(1000, start=50)
    assert parrot.error(*exam) == memorizer.error(*exam) > 0
    assert parrot.risk(process, depth=1000) == memorizer.risk(process, depth=1000)


def test_sweeps_and_plots_take_a_learner_and_a_test():
    options = {"learner": lambda N: sf.Memorizer(2 * N), "test": UNIFORM}
    assert_allclose(sf.sweep.learning_curves([CLOCK], [1, 3], 99, **options), [[3 / 8, 1 / 8]])
    ax = sf.plots.learning_curve(CLOCK, [1, 3], 99, **options)
    surface = sf.plots.error_surface(CLOCK, [1, 3], [99, 999], **options)
    plt.close("all")
    assert_allclose(ax.lines[0].get_ydata(), [3 / 8, 1 / 8])
    assert_allclose(surface.collections[0].get_array()[:, 0], [3 / 8, 1 / 8])


@pytest.mark.slow
@pytest.mark.parametrize(
    "narration",
    [
        CLOCK,
        sf.Multiperiodic(periods=lambda r: r + 2),
        sf.Multiperiodic(periods=[4, 3, 5, 2, 1], hands=[3, 3, 4, 1, 1]),
        sf.Multiperiodic(2, hands="random"),
        sf.Multiperiodic(periods=[4, 3, 5, 2, 1], hands="random"),
        sf.IID(2, law="zipf"),
        sf.IID(probabilities=[0.5, 0, 0.3, 0.2]),
    ],
    ids=repr,
)
def test_another_test_against_plain_counting(narration):
    tested, errors = sf.Multiperiodic(c=0.5), []
    for seed in range(300):
        seen = np.unique(narration.reseeded(seed).tokens(6))
        errors.append([(1 - tested.frequency(seen[seen <= N]).sum()) / 2 for N in (3, 1000)])
    found = sf.estimate_error(narration, [3, 1000], 6, test=tested)
    assert not found.simulated.any()
    allowed = 4 * np.std(errors, axis=0) / math.sqrt(300) + 1e-12
    assert (np.abs(found.value - np.mean(errors, axis=0)) <= allowed).all()


def test_another_test_against_the_direct_sum():
    r, trained, tested = np.arange(1, 10**5 + 1), sf.IID(2, law="zipf"), sf.IID(1)
    unseen = tested.frequency(r) @ np.exp(1e6 * np.log1p(-trained.frequency(r)))
    expected = (unseen + tested.tail_frequency(10**5 + 1)) / 2
    assert sf.expected_error(trained, 1e5, 1e6, test=tested) == pytest.approx(expected, 1e-6)


def test_endless_training_never_teaches_a_fact_of_frequency_0():
    pruned = sf.IID(probabilities=[0.5, 0, 0.5])
    errors = sf.expected_error(pruned, [1, 2, 3, math.inf], math.inf, test=UNIFORM)
    assert_allclose(errors * 16, [7, 7, 6, 6])
    assert sf.expected_error(CLOCK, math.inf, math.inf, test=UNIFORM) == 0


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"fit": lambda self, k, z: None}, "Broken.fit must return self, not None"),
        ({"predict": lambda self, k: k + 1}, "Broken.predict must hold only 0 and 1, not 2"),
        ({"predict": lambda self, k: 0}, "Broken.predict must give one bit for each fact"),
        ({"exact_error": lambda *_: 2}, "Broken.exact_error must be a number from 0 to 1"),
    ],
)
def test_a_broken_learner_is_refused(methods, message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        sf.expected_error(CLOCK, 3, 10, learner=type("Broken", (Parrot,), methods))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": Parrot(3)}, "learner must make a Learner from N"),
        ({"learner": lambda N: N}, "what learner(N) returns must be a Learner, not 3"),
        ({"learner": Parrot, "T": math.inf}, "T must be finite"),
        ({"learner": Parrot, "T": 1e7}, "T must be at most 1,000,000"),
        ({"test": "clock"}, "test must be a Narration"),
        ({"runs": 1}, "runs must be a whole number ≥ 2"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        sf.estimate_error(**{"narration": CLOCK, "N": 3, "T": 10} | options)


@pytest.mark.parametrize("c", [0.3, 1, 1.1, 9])
def test_n_decides_on_either_side_of_its_waiting_time(c):
    clock, N = sf.Multiperiodic(c), np.arange(1, 60)[:, None]
    T = (clock.waiting_time(N) * np.array([0.5, 1, 2, 30])).astype(np.int64)
    T = np.maximum([T - 1, T], 0)
    known = np.minimum(N, clock.num_types(T))
    assert_allclose(sf.expected_error(clock, N, T), clock.tail_frequency(known + 1) / 2, 1e-15)


def test_no_types_are_counted_where_n_decides(monkeypatch):
    monkeypatch.delattr(aligned_hands, "count_types")
    clock = sf.Multiperiodic(c=9)
    errors = sf.expected_error(clock, [10, 10**15], 1e18)
    assert_allclose(errors, clock.tail_frequency([11, 10**15 + 1]) / 2)
    for hands in None, lambda r: 1 + r % 2:
        rule = sf.Multiperiodic(periods=lambda r: r + 1, hands=hands)
        assert sf.expected_error(rule, 10, 1e18) == pytest.approx(1 / 22)


def test_the_largest_n_is_not_infinity():
    errors = sf.expected_error(CLOCK, [2**63 - 1, math.inf], math.inf)
    assert_allclose(errors, [2.0**-64, 0])


@pytest.mark.slow
def test_a_rare_error_is_not_reported_as_none():
    learner = partial(sf.Memorizer, keep="frequent")
    found = sf.estimate_error(sf.IID(probabilities=[0.1] * 10), 10, 50, learner=learner)
    agrees(found, 0.9**50 / 2)
