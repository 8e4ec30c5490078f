import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import santafe as sf
from santafe.text import NGram, bits_per_character, cross_entropy
from santafe.text._ngram import _distinct


def by_the_formula(training, context, token, discount, alphabet):
    below = 1 / alphabet
    if context:
        below = by_the_formula(training, context[1:], token, discount, alphabet)
    places = range(len(context), len(training))
    after = Counter(training[t] for t in places if training[:t].endswith(context))
    if not after:
        return below
    return (max(after[token] - discount, 0) + discount * len(after) * below) / after.total()


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.text("abc", min_size=1, max_size=25),
    st.text("abcd", max_size=10),
    st.integers(1, 5),
    st.sampled_from([0, 0.3, 1]),
)
def test_the_model_follows_its_formula(training, test, n, discount):
    def chance(past, token):
        return by_the_formula(training, past[max(len(past) - n + 1, 0) :], token, discount, 5)

    model = NGram(n, discount=discount, alphabet=5).fit(training)
    expected = [chance(test[:t], token) for t, token in enumerate(test)]
    assert np.exp(model.log_probabilities(test)) == pytest.approx(expected)
    assert model.predict(test) == pytest.approx({x: chance(test, x) for x in set(training)})


@pytest.mark.parametrize("context", ["", "a", "ra", "zz", "dz"])
def test_the_seen_types_and_one_unseen_add_up_to_one(context):
    model = NGram(3).fit("abracadabra")
    unseen = math.exp(model.log_probabilities(context + "?")[-1])
    assert sum(model.predict(context).values()) + unseen == pytest.approx(1)


@pytest.mark.parametrize("largest", [0, 5, 2**58 - 1, 2**58, 2**63 - 1])
def test_grams_are_numbered_as_numpy_does_on_both_sides_of_the_packing_limit(largest):
    keys = np.random.default_rng(0).choice([0, largest // 2, largest], 31)
    expected = np.unique(keys, return_inverse=True, return_counts=True)
    assert [x.tolist() for x in _distinct(keys)] == [x.tolist() for x in expected]


def test_words_numbers_and_characters_are_alike():
    forms = ["abaca", ["to", "be", "to", "go", "to"], np.array([7, -1, 7, 2**62, 7])]
    assert len({NGram(2).fit(form).cross_entropy(form[1:]) for form in forms}) == 1


def test_a_unigram_model_finds_the_entropy_of_independent_draws():
    source = sf.IID(probabilities=[1 / 2, 1 / 4, 1 / 8, 1 / 8], seed=0)
    model = NGram(1).fit(source.tokens(40_000))
    bits = -model.log_probabilities(source.tokens(40_000, start=40_000)) / math.log(2)
    assert abs(bits.mean() - 1.75) < 4 * bits.std() / 200


def test_relative_frequencies_rule_out_what_is_new():
    assert NGram(2, discount=0).fit("abab").cross_entropy("aa") == math.inf


def test_any_base_gives_bits():
    chances = np.array([1 / 2, 1 / 8, 1])
    assert cross_entropy(np.log(chances)) == pytest.approx(4 / 3)
    assert cross_entropy(np.log10(chances), base=10) == pytest.approx(4 / 3)
    assert bits_per_character(np.log(chances), "Łódź, né") == pytest.approx(1 / 2)
    assert bits_per_character(np.log2(chances), 16, base=2) == 1 / 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NGram(0), "n must be a whole number"),
        (lambda: NGram(10**9), "at most 32"),
        (lambda: NGram(2, discount=2), "discount must be"),
        (lambda: NGram(2).fit(""), "at least one token"),
        (lambda: NGram(2).fit([1.5]), "whole numbers"),
        (lambda: NGram(2).fit({"hamlet": "To be"}), "must be a string, or a list"),
        (lambda: NGram(2).predict("a"), "call fit first"),
        (lambda: NGram(2).fit("ab").cross_entropy(""), "at least one token"),
        (lambda: NGram(2).fit("ab").cross_entropy([1, 2]), "as they were in training"),
        (lambda: NGram(2, alphabet=2).fit("abc"), "there are 3 types"),
        (lambda: NGram(2, alphabet=2).fit("ab").cross_entropy("c"), "there are 3 types"),
        (lambda: cross_entropy([-1, 2.3]), "token 2 is 2.3; negate a loss"),
        (lambda: cross_entropy([math.nan]), "token 1 is nan$"),
        (lambda: cross_entropy([[-1, -2]]), "one number for each token"),
        (lambda: cross_entropy([]), "one number for each token"),
        (lambda: cross_entropy(["a"]), "list of numbers"),
        (lambda: cross_entropy([-1], base=1), "base must be"),
        (lambda: bits_per_character([-1], ""), "length must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
