import itertools
import math
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.solvers import Minisat22

from santafe import occam
from santafe.occam._budget import Budget
from santafe.occam._prefix_tree import read_sample
from santafe.occam._sat_search import Search, _Formula

ODD, EVEN = ["1", "111", "11111", "1111111"], ["11", "1111", "111111"]


def words_up_to(length, alphabet="ab"):
    return [
        "".join(w) for n in range(length + 1) for w in itertools.product(alphabet, repeat=n)
    ]


def split(labels):
    return [w for w in labels if labels[w]], [w for w in labels if not labels[w]]


def noise(count, length, seed, alphabet="ab"):
    chance = random.Random(seed)
    words = chance.sample(words_up_to(length, alphabet), count)
    return {word: chance.random() < 0.5 for word in words}


def fits(dfa, labels):
    return all(dfa.accepts(word) == label for word, label in labels.items())


def some_table_fits(labels, size, alphabet):
    """Brute force: run the words through every table of arrows at once."""
    arrows = size * len(alphabet)
    tables = np.indices([size] * arrows, dtype=np.int8).reshape(size, len(alphabet), -1)
    every = np.arange(tables.shape[-1])
    ends = np.zeros((2, size, every.size), dtype=bool)
    for word, label in labels.items():
        state = np.zeros_like(every)
        for letter in word:
            state = tables[state, alphabet.index(letter), every]
        ends[int(label), state, every] = True
    return not (ends[0] & ends[1]).any(axis=0).all()


@pytest.mark.parametrize("method", ["exact", "merge"])
def test_the_lectures_sample_gives_parity(method):
    dfa = occam.infer_dfa(ODD, EVEN, method=method)
    assert (dfa.num_states, dfa.proved_smallest) == (2, True)
    assert [dfa.accepts("1" * n) for n in range(50)] == [n % 2 == 1 for n in range(50)]


def test_the_prefix_tree_only_memorises():
    tree = occam.prefix_tree(ODD, EVEN)
    assert tree.num_states == 8
    assert [word for word in words_up_to(20, "1") if tree.accepts(word)] == ODD


@pytest.mark.slow
@pytest.mark.parametrize(
    ("alphabet", "count", "length", "most"),
    [("a", 5, 11, 6), ("ab", 10, 4, 4), ("abc", 9, 3, 3)],
)
def test_the_size_is_that_of_brute_force(alphabet, count, length, most):
    sizes, improved = set(), 0
    for seed in range(40):
        labels = noise(count, length, seed, alphabet)
        dfa = occam.infer_dfa(*split(labels))
        merged = occam.infer_dfa(*split(labels), method="merge")
        assert fits(dfa, labels)
        assert fits(merged, labels)
        assert dfa.proved_smallest
        assert merged.lower_bound <= dfa.num_states <= merged.num_states
        assert all(tuple(row) == dfa.alphabet for row in dfa.transitions + merged.transitions)
        for size in range(1, most + 1):
            assert some_table_fits(labels, size, alphabet) == (size >= dfa.num_states)
        sizes.add(dfa.num_states)
        improved += dfa.num_states < merged.num_states
    assert len(sizes) > 1
    assert improved or alphabet == "a"


@pytest.mark.parametrize(("size", "alphabet", "count"), [(2, "ab", 12), (3, "ab", 216)])
def test_breaking_the_symmetry_leaves_one_numbering_of_each_automaton(size, alphabet, count):
    def connected(table):
        reached = {0}
        for _ in range(size):
            reached |= {to for state in reached for to in table[state]}
        return len(reached) == size

    rows = list(itertools.product(range(size), repeat=len(alphabet)))
    numbered = sum(map(connected, itertools.product(rows, repeat=size)))
    formula = _Formula(size, list(alphabet), {})
    with Minisat22(bootstrap_with=formula.automaton()) as solver:
        tables = {str(formula.decode(model).arrows) for model in solver.enum_models()}
    assert len(tables) == numbered // math.factorial(size - 1) == count


@pytest.mark.parametrize("method", ["exact", "merge"])
def test_a_rich_sample_gives_back_its_source(method):
    labels = {word: int("0" + word, 2) % 7 == 0 for word in words_up_to(8, "01")}
    dfa = occam.infer_dfa(*split(labels), method=method)
    assert (dfa.num_states, dfa.proved_smallest) == (7, True)
    assert all(dfa.accepts(f"{n:b}") == (n % 7 == 0) for n in range(10**6, 10**6 + 200))


@pytest.mark.slow
@given(
    st.dictionaries(st.text("abc", max_size=6), st.booleans(), max_size=14),
    st.sampled_from([0, 3, 10, 30, 100, 1000, 10_000]),
)
def test_any_budget_gives_an_automaton_that_fits_and_true_bounds(labels, budget):
    hasty = occam.infer_dfa(*split(labels), budget=budget)
    smallest = occam.infer_dfa(*split(labels))
    assert fits(hasty, labels)
    assert smallest.proved_smallest
    assert hasty.lower_bound <= smallest.num_states <= hasty.num_states


@pytest.mark.slow
@pytest.mark.parametrize(
    "labels",
    [noise(200, 10, 0), noise(5000, 13, 1), {"1" * n: n == 900 for n in range(901)}],
    ids=["hard to solve", "long to merge", "deep"],
)
def test_a_hard_sample_ends_and_says_that_it_is_not_proved(labels):
    dfa = occam.infer_dfa(*split(labels), budget=5e5)
    assert fits(dfa, labels)
    assert dfa.lower_bound < dfa.num_states
    assert not dfa.proved_smallest
    assert f"not proved smallest: at least {dfa.lower_bound} needed" in repr(dfa)


def test_a_solver_paused_often_gives_the_same_verdicts(monkeypatch):
    labels = noise(16, 5, 0)
    size = occam.infer_dfa(*split(labels)).num_states
    monkeypatch.setattr("santafe.occam._sat_search._FIRST_ALLOWANCE", 200)
    search = Search(read_sample(*split(labels)), Budget(10**7))
    assert search.fit(size - 1) is None
    assert len(search.fit(size).arrows) == size


def test_the_order_of_the_words_does_not_matter():
    accept, reject = split(noise(20, 5, 3))
    one = occam.infer_dfa(accept, reject)
    other = occam.infer_dfa(set(accept), iter(reject[::-1] * 2))
    assert (one.transitions, one.accepting) == (other.transitions, other.accepting)


@pytest.mark.parametrize(
    ("accept", "reject", "size", "empty_word"),
    [([], [], 1, False), ([""], [], 1, True), (["ab"], [], 1, True), ([], ["a"], 1, False)],
)
def test_a_one_sided_sample_needs_one_state(accept, reject, size, empty_word):
    dfa = occam.infer_dfa(accept, reject)
    assert (dfa.num_states, dfa.proved_smallest, dfa.accepts("")) == (size, True, empty_word)


def test_words_may_be_lists_and_arrays():
    dfa = occam.infer_dfa([["the", 1], ("the", 1, "the", 1)], [["the"], np.array([1, 1, 1])])
    assert dfa.alphabet == (1, "the")
    assert dfa.accepts(["the", np.int8(1)])
    assert not dfa.accepts(["a", 1])
    assert occam.infer_dfa(np.array(ODD), np.array(EVEN)).accepts(list("111"))


def test_a_result_can_be_pickled_and_cannot_be_altered():
    dfa = pickle.loads(pickle.dumps(occam.infer_dfa(ODD, EVEN)))
    dfa.transitions[0].clear()
    assert (dfa.accepts("1"), dfa.lower_bound) == (True, 2)


@pytest.mark.slow
@pytest.mark.parametrize("infer", [occam.infer_dfa, occam.prefix_tree])
@pytest.mark.parametrize(
    ("accept", "reject", "error", "message"),
    [
        (ODD, [*EVEN, "111"], ValueError, "the word '111' is both accepted and rejected"),
        ([""], [[]], ValueError, r"the word \[\] is both"),
        (["\x1b[2J"], ["\x1b[2J"], ValueError, r"the word '\\x1b\[2J' is both"),
        ([[1, 2]], np.array([[1, 2]]), ValueError, r"the word \[1, 2\] is both"),
        ("111", EVEN, TypeError, "accept must be a list of words, not '111'"),
        (ODD, None, TypeError, "reject must be a list of words"),
        ([1, 111], EVEN, TypeError, "each word of accept must be a string or a list"),
        (ODD, [{"a"}], TypeError, "each word of reject"),
        ([[math.nan]], [], TypeError, "a symbol must be a string or an integer, not nan"),
        (["a" * (10**6 + 1)], [], ValueError, "at most 1,000,000 symbols"),
        (itertools.repeat("a" * 1000), [], ValueError, "at most 1,000,000 symbols"),
        ([range(1001)], [], ValueError, "at most 1,000 different symbols, not 1,001"),
    ],
)
def test_a_bad_sample_is_refused(infer, accept, reject, error, message):
    with pytest.raises(error, match=message):
        infer(accept, reject)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: occam.infer_dfa(ODD, EVEN, method="sat"), ValueError, "method must be"),
        (lambda: occam.infer_dfa(ODD, EVEN, budget=-1), ValueError, "budget must be"),
        (lambda: occam.infer_dfa(ODD, EVEN, budget=math.inf), ValueError, "budget must be"),
        (lambda: occam.prefix_tree(ODD).accepts(111), TypeError, "word must be a string"),
        (lambda: occam.DFA([], []), ValueError, "at least the starting state"),
        (lambda: occam.DFA({0: {"a": 0}}, []), TypeError, "a dictionary for each state"),
        (lambda: occam.DFA([{"a": 1}], []), ValueError, "a next state must be at most 0"),
        (lambda: occam.DFA([{}], [-1]), ValueError, "an accepting state must be"),
        (lambda: occam.DFA([{}], 0), TypeError, "accepting must be a list of states"),
    ],
)
def test_bad_arguments_are_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_automata_of_a_size_share_its_prior(size):
    automata = 2**size * (size + 1) ** (2 * size)
    length = occam.DFA([{"a": 0, "b": 0}] * size, []).code_length
    assert automata * 2**-length == pytest.approx(1 / size - 1 / (size + 1))
