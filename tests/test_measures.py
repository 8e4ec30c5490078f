import math
import os
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from santafe import Multiperiodic
from santafe.measures import block_entropy, hapax_rate, longest_repeat, recurrence_times

MEASURES = [lambda x: block_entropy(x, 1), hapax_rate, recurrence_times, longest_repeat]

# Neighbours that floats would merge, and the edges of every integer type.
edges = [-(2**63), -1, 0, 255, 256, 2**62, 2**62 + 1, 2**63, 2**63 + 1, 10**30, 10**30 + 1]
alphabets = st.lists(st.sampled_from(edges), min_size=1, max_size=4, unique=True)
sequences = alphabets.flatmap(
    lambda alphabet: (
        st.lists(st.sampled_from(alphabet), min_size=1)
        | st.lists(st.sampled_from(alphabet), min_size=20, max_size=40)
    )
)


def blocks(tokens, n):
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def plain_entropy(tokens, n):
    counts = Counter(blocks(tokens, n))
    return sum(m / counts.total() * math.log2(counts.total() / m) for m in counts.values())


def plain_repeat(tokens):
    best = 0, 0, 0
    for i, j in combinations(range(len(tokens)), 2):
        n = 0
        while j + n < len(tokens) and tokens[i + n] == tokens[j + n]:
            n += 1
        if n > best[0]:
            best = n, i, j
    return best


@pytest.mark.slow
@given(sequences)
def test_block_entropy_against_counting(tokens):
    lengths = [*range(len(tokens), -1, -1), 1]
    expected = [plain_entropy(tokens, n) for n in lengths]
    assert block_entropy(tokens, lengths) == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.slow
@given(sequences)
def test_longest_repeat_against_all_pairs(tokens):
    assert longest_repeat(tokens) == plain_repeat(tokens)


@given(sequences)
def test_hapaxes_and_recurrences_against_counting(tokens):
    assert hapax_rate(tokens) == sum(tokens.count(k) == 1 for k in tokens) / len(set(tokens))
    back = [
        tokens[:t][::-1].index(k) + 1 if k in tokens[:t] else 0 for t, k in enumerate(tokens)
    ]
    assert recurrence_times(tokens).tolist() == back


@pytest.mark.parametrize("size", [256, 257, 65_536, 65_537])
def test_alphabets_at_each_width_of_rank(size):
    rng = np.random.default_rng(0)
    once = rng.permutation(size)
    tokens = np.concatenate([once, once[100:105], once[3:20], once[50:60]])
    assert longest_repeat(once) == (0, 0, 0)
    assert longest_repeat(tokens) == (17, 3, size + 5)
    counts = np.array(list(Counter(blocks(tokens.tolist(), 6)).values()))
    expected = np.sum(counts * np.log2(counts.sum() / counts)) / counts.sum()
    assert block_entropy(tokens, 6) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u4", "i8", "u8", "f4", "O", "?"])
def test_dtypes_strides_and_read_only_arrays(dtype):
    tokens = np.random.default_rng(0).integers(-2, 2, 120).astype(dtype)[::-2]
    tokens.flags.writeable = False
    for measure in MEASURES:
        assert np.array_equal(measure(tokens), measure([int(k) for k in tokens]))
    assert longest_repeat(tokens) == plain_repeat(tokens.tolist())


def test_bytes_and_ranges_are_sequences_of_integers():
    assert longest_repeat(b"banana") == (3, 1, 3)
    assert hapax_rate(range(-5, 5)) == 1


def test_block_entropy_answers_in_kind():
    assert type(block_entropy([1, 2], 1)) is float
    assert block_entropy([1, 2], [[1, 2], [0, 1]]).tolist() == [[1, 0], [0, 1]]
    assert block_entropy([1, 2], []).shape == (0,)


@pytest.mark.slow
def test_the_stated_bias():
    rng, K, M = np.random.default_rng(0), 8, 1000
    short = [3 - block_entropy(rng.integers(K, size=M), 1) for _ in range(300)]
    standard_error = np.std(short, ddof=1) / math.sqrt(len(short))
    assert abs(np.mean(short) - (K - 1) / (2 * M * math.log(2))) < 4 * standard_error


def test_a_finite_clock_repeats_after_its_cycle():
    tokens = Multiperiodic(periods=[2, 3, 1]).tokens(6002)
    assert longest_repeat(tokens) == (5996, 0, 6)
    assert block_entropy(tokens, 9) == pytest.approx(math.log2(6), rel=1e-14)


def test_no_tokens():
    assert block_entropy([], 0) == 0
    assert longest_repeat([]) == (0, 0, 0)
    assert recurrence_times([]).tolist() == []
    with pytest.raises(ValueError, match="tokens must hold at least one"):
        hapax_rate([])


@pytest.mark.parametrize(
    "tokens",
    [[1.5], np.array([1, math.inf]), [math.nan], np.array([0.5]), ["a"], [None], [1j],
     "abc", 3, None, [[1, 2]], [[1], [2, 3]], {1, 2}],
)  # fmt: skip
def test_bad_tokens_are_named(tokens):
    for measure in MEASURES:
        with pytest.raises((TypeError, ValueError), match=r"^tokens must"):
            measure(tokens)


@pytest.mark.parametrize("n", [-1, 1.5, 4, [1, 4], math.inf, None])
def test_a_bad_block_length_is_named(n):
    with pytest.raises((TypeError, ValueError), match=r"^n must"):
        block_entropy([1, 2, 3], n)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_sort_suffixes_too(run_python):
    program = """
        import os, signal
        from santafe.measures import longest_repeat

        expected = longest_repeat(b"mississippi")
        if not os.fork():
            signal.alarm(10)
            os._exit(longest_repeat(b"mississippi") != expected)
        print(os.wait()[1])
    """
    assert run_python(program, OMP_NUM_THREADS="2") == "0"


@pytest.mark.slow
def test_the_suffix_sorter_is_loaded_only_when_used(run_python):
    program = """
        import sys
        from santafe import measures, text

        text.report("to be or not to be", limit=0)
        measures.recurrence_times([1, 2, 1])
        print("pydivsufsort" in sys.modules)
        measures.longest_repeat([1, 2, 1])
        print("pydivsufsort" in sys.modules)
    """
    assert run_python(program).split() == ["False", "True"]
