from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import santafe as sf
from santafe import measures, text


@given(st.lists(st.lists(st.integers(0, 12), max_size=8), max_size=6))
def test_blocks_are_counted_as_one_text(blocks):
    whole = [token for block in blocks for token in block]
    counts, tally = text.Counts(blocks, "ids"), Counter(whole)
    assert (counts.tokens, counts.types) == (len(whole), len(tally))
    assert counts.most_common(99) == tally.most_common()
    assert counts.spectrum() == Counter(tally.values())
    assert counts.hapax_rate == (measures.hapax_rate(whole) if whole else None)
    times = range(len(whole) + 1)
    assert counts.num_types(times).tolist() == [len(set(whole[:t])) for t in times]
    assert counts.growth().items() <= {(t, len(set(whole[:t]))) for t in times}
    assert max(counts.growth(), default=0) == len(whole)


def test_the_type_token_curve_of_a_clock_is_its_own():
    clock, times = sf.Multiperiodic(c=2), [1, 2**18, 2**18 + 1, 600_000]
    counts = text.count(clock.tokens(600_000))
    assert counts.num_types(times).tolist() == clock.num_types(times).tolist()


def test_results_name_their_tokeniser():
    forms = [("a b",), ("a b", "whitespace"), (["a"],), ([1],), (np.arange(3),)]
    names = [text.count(*form).tokenizer for form in forms]
    assert names == ["words", "whitespace", "given", "ids", "ids"]


@pytest.mark.parametrize("c", [1, 2, 4])
def test_a_clock_gives_its_c_back(c):
    counts = text.count(sf.Multiperiodic(c).tokens(2**18))
    heaps, zipf = counts.heaps(), counts.zipf()
    # No chance is involved. The error is the law's own, which is a power only in the limit.
    assert [heaps.value, *heaps.halves] == pytest.approx([c / (c + 1)] * 3, abs=0.01)
    assert [zipf.value, *zipf.halves] == pytest.approx([1 + 1 / c] * 3, rel=0.02)
    assert [heaps.c, zipf.c] == pytest.approx([c, c], rel=0.05)
    assert counts.hapax_rate == pytest.approx(c / (c + 1), abs=0.01)
    assert (heaps.range, heaps.tokenizer) == ((1000, 2**18), "ids")
    assert counts.frequencies[zipf.range[1] - 1] >= 10 > counts.frequencies[zipf.range[1]]


@pytest.mark.slow
def test_independent_draws_give_their_c_back():
    fits = []
    for seed in range(12):
        counts = text.count(sf.IID(2, law="zipf", seed=seed).tokens(100_000))
        fits.append([counts.zipf().value, counts.heaps().value])
    errors = np.std(fits, axis=0, ddof=1) / np.sqrt(12)
    assert np.all(np.abs(np.mean(fits, axis=0) - [3 / 2, 2 / 3]) < 4 * errors)


@pytest.mark.slow
@pytest.mark.parametrize(("s", "q"), [(1.3, 4), (0.8, 0), (2, -0.5)])
def test_an_exact_mandelbrot_law_is_recovered_on_any_range(s, q):
    counts = text.count([])
    counts.frequencies = np.round(1e15 * (np.arange(1, 2001) + q) ** -float(s))
    for ends in (1, 2000), (5, 500):
        fit = counts.zipf(*ends)
        assert (fit.value, fit.shift) == pytest.approx((s, q), abs=1e-3)
        assert fit.range == ends
        assert fit.c == (pytest.approx(1 / (s - 1), rel=1e-2) if s > 1 else None)


def test_halves_show_a_bend():
    # Every token is new up to 10,000, and then the types grow as a square root.
    t = np.arange(1, 100_001)
    fit = text.count(np.minimum(t, 100 * np.sqrt(t)).astype(int)).heaps()
    assert fit.halves == pytest.approx((1, 0.5), abs=1e-3)


def test_a_text_that_never_repeats_implies_no_c():
    fit = text.count(np.arange(12_345)).heaps()
    assert (fit.value, fit.c) == (1, None)


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("tokens", "law", "reason"),
    [
        ("", "zipf", "not enough text"),
        ("", "heaps", "not enough text"),
        (np.arange(9999), "heaps", "needs 10,000 tokens"),
        ("la " * 20_000, "zipf", "needs 20 types"),
        ("la " * 20_000, "heaps", "needs 20 new types"),
        (RNG.integers(500, size=10**5), "zipf", "fall only from"),
        (RNG.integers(500, size=10**5), "heaps", "stops at 500 types"),
        (RNG.geometric(0.02, size=10**5), "zipf", "no straight stretch"),
    ],
    ids=range(8),
)
def test_no_exponent_without_evidence(tokens, law, reason):
    with pytest.raises(text.NoExponent, match=reason):
        getattr(text.count(tokens), law)()


def test_bad_input():
    counts = text.count("a b c")
    with pytest.raises(ValueError, match="at most the number of tokens, 3"):
        counts.num_types([1, 4])
    with pytest.raises(ValueError, match="must span a factor of ten"):
        counts.heaps(100, 200)
    with pytest.raises(ValueError, match="start must be"):
        counts.zipf(0)
    with pytest.raises(TypeError, match="text must be a string"):
        text.count({"hamlet": "To be"})
