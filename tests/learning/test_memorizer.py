import math
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from santafe import Memorizer, Multiperiodic, SantaFe, expected_error

statements = st.lists(st.tuples(st.integers(1, 12) | st.just(2**63 - 1), st.integers(0, 1)))
sizes = st.integers(0, 13) | st.sampled_from([10**30, math.inf])


def columns(pairs):
    return [k for k, _ in pairs], [z for _, z in pairs]


@given(sizes, statements, statements, statements.filter(len))
def test_the_learner_is_a_dictionary(N, forgotten, train, test):
    learner = Memorizer(N).fit(*columns(forgotten)).fit(*columns(train))
    table = {k: z for k, z in train if k <= N}
    assert learner.facts.tolist() == sorted(table)
    assert learner.predict(columns(test)[0]).tolist() == [table.get(k, 0) for k, _ in test]
    wrong = sum(table.get(k, 0) != z for k, z in test)
    assert learner.error(*columns(test)) == wrong / len(test)


def test_an_untrained_learner_guesses_zero():
    assert Memorizer(5).predict([[1, 2], [3, 9]]).tolist() == [[0, 0], [0, 0]]


@given(st.lists(st.integers(2, 5), max_size=5), sizes, st.integers(0, 30), st.integers(0, 99))
def test_risk_is_the_error_over_a_whole_cycle(periods, N, T, seed):
    process = SantaFe(Multiperiodic(periods=[*periods, 1], hands=[*periods, 1]), seed)
    learner = Memorizer(N).fit(*process.sample(T))
    error = learner.error(*process.sample(math.prod(periods), start=T))
    assert learner.risk(process, depth=10) == pytest.approx(error, abs=1e-15)


def test_risk_past_the_depth_is_exact_for_stored_facts_and_half_for_others():
    process = SantaFe(Multiperiodic(c=1), seed=1)
    z = process.knowledge([1, 2, 5, 7]).tolist()
    learner = Memorizer(math.inf).fit([5, 7], [z[2], 1 - z[3]])
    expected = z[0] / 2 + z[1] / 6 + 1 / 56 + (1 / 3 - 1 / 30 - 1 / 56) / 2
    assert learner.risk(process, depth=2) == pytest.approx(expected, rel=1e-14)


@pytest.mark.slow
@given(st.lists(st.integers(2, 12), max_size=6))
def test_rounding_never_makes_the_risk_negative(periods):
    process = SantaFe(Multiperiodic(periods=[*periods, 1]))
    learner = Memorizer(math.inf).fit(*process.sample(100))
    assert 0 <= learner.risk(process, depth=0) < 1e-15


@pytest.mark.slow
@pytest.mark.parametrize(("N", "T"), [(3, 1000), (1000, 60)])
def test_risk_averages_to_the_expected_error(N, T):
    clock = Multiperiodic(c=1.5)
    processes = [SantaFe(clock, seed) for seed in range(400)]
    risks = [Memorizer(N).fit(*each.sample(T)).risk(each, depth=200) for each in processes]
    standard_error = np.std(risks, ddof=1) / math.sqrt(len(risks))
    assert abs(np.mean(risks) - expected_error(clock, N, T)) < 4 * standard_error


@pytest.mark.parametrize(("c", "stated"), [(1, "3e-10"), (9, "1e-5")])
def test_the_stated_noise_of_the_default_depth(c, stated):
    r = np.geomspace(1e6, 1e15, 2001).round()
    squares = Multiperiodic(c=c).frequency(r) ** 2
    deviation = math.sqrt(np.sum(np.diff(r) * (squares[1:] + squares[:-1]) / 2)) / 2
    assert float(f"{deviation:.0e}") == float(stated)
    assert f"{stated} for c = {c}" in Memorizer.risk.__doc__


def test_repr_and_pickle():
    learner = pickle.loads(pickle.dumps(Memorizer(1e3).fit([4, 9, 2000], [1, 0, 1])))
    assert repr(learner) == "<Memorizer(N=1000) that knows 2 facts>"
    assert (learner.N, learner.predict(4), learner.predict(2000)) == (1000, 1, 0)


def plain_table(pairs, N, keep, sightings):
    seen, ready = Counter(), []
    for k, _ in pairs:
        seen[k] += 1
        if seen[k] == sightings:
            ready.append(k)
    if keep == "lowest":
        ready = [k for k in ready if k <= N]
    if keep == "frequent":
        ready = [k for k, _ in seen.most_common() if k in ready]
    return {k: dict(pairs)[k] for k in ready[: min(N, len(ready))]}


policies = st.sampled_from(["lowest", "first", "frequent"])
crowded = st.lists(
    st.tuples(st.sampled_from([1, 2, 3, 5, 10**12, 2**62 + 7, 2**63 - 1]), st.integers(0, 1)),
    min_size=12,
)


@pytest.mark.slow
@pytest.mark.parametrize("keep", ["lowest", "first", "frequent"])
@given(st.integers(0, 4) | sizes, st.integers(1, 4), crowded | statements)
def test_each_policy_is_a_dictionary(keep, N, sightings, train):
    learner = Memorizer(N, keep=keep, sightings=sightings).fit(*columns(train))
    table = plain_table(train, N, keep, sightings)
    assert learner.facts.tolist() == sorted(table)
    asked = columns(train)[0]
    assert learner.predict(asked).tolist() == [table.get(k, 0) for k in asked]


def test_first_goes_by_the_last_sighting_needed_and_frequent_by_the_first():
    k, z = [8, 3, 3, 8], [1, 1, 1, 1]
    assert Memorizer(1, keep="first", sightings=2).fit(k, z).facts.tolist() == [3]
    assert Memorizer(1, keep="frequent", sightings=2).fit(k, z).facts.tolist() == [8]
    assert Memorizer(0, keep="first", sightings=2**63 - 1).fit(k, z).facts.size == 0


@pytest.mark.slow
@given(sizes, policies, crowded, crowded, st.sampled_from([0, 1e-9, 0.25, 0.5, 1]))
def test_cross_entropy_statement_by_statement(N, keep, train, test, doubt):
    table = plain_table(train, N, keep, 1)
    sure = -math.log1p(-doubt) / math.log(2) if doubt < 1 else math.inf
    surprised = -math.log2(doubt) if doubt else math.inf
    costs = [1 if k not in table else sure if table[k] == z else surprised for k, z in test]
    learner = Memorizer(N, keep=keep).fit(*columns(train))
    measured = learner.cross_entropy(*columns(test), doubt)
    assert measured == pytest.approx(sum(costs) / len(test), rel=1e-14, abs=0)


def test_cross_entropy_on_the_clock_is_the_unknown_mass():
    process = SantaFe(Multiperiodic(c=1), seed=3)
    learner = Memorizer(4).fit(*process.sample(100))
    assert learner.cross_entropy(*process.sample(600, start=100)) == 1 / 5
    assert str(learner.cross_entropy(*process.sample(3))) == "0.0"


def test_risk_takes_sparse_and_huge_facts():
    process = SantaFe(Multiperiodic(c=9), seed=0)
    k = [2**62 + 5, 3, 10**15]
    learner = Memorizer(3, keep="first").fit(k, process.knowledge(k))
    expected = (1 - process.narration.frequency(3)) / 2
    assert learner.risk(process, depth=0) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("drift", [1e-12, 1])
def test_drifting_knowledge_leaves_nothing_right_for_good(drift):
    process = SantaFe(Multiperiodic(c=1), drift=drift)
    assert Memorizer(10).fit(*process.sample(100)).risk(process) == 0.5


def test_repr_names_the_options():
    learner = Memorizer(5, keep="frequent", sightings=2.0)
    assert repr(learner) == "<Memorizer(N=5, keep='frequent', sightings=2) that knows 0 facts>"


@pytest.mark.parametrize(
    ("name", "values", "call"),
    [
        ("keep", ["last", None, np.arange(2)], lambda x: Memorizer(1, keep=x)),
        ("sightings", [0, 1.5, math.inf, True, "2"], lambda x: Memorizer(1, sightings=x)),
        (
            "doubt",
            [-0.1, 1.1, math.nan, "0", [0.1], None],
            lambda x: Memorizer(1).cross_entropy(1, 1, x),
        ),
        ("k", [[]], lambda x: Memorizer(1).cross_entropy(x, x)),
    ],
)
def test_bad_input_is_named(name, values, call):
    for value in values:
        with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
            call(value)
