"""Sizes three ways: from the models, from SymPy, and as published."""

import pytest
import sympy as sp
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from santafe.neural import LSTM, SHARNN, Albert, Bert, Transformer, parameters_by_part

V, H, L, E, P, A = SIZES = sp.symbols("V H L E P A")


def linear(inputs, outputs):
    return (inputs + 1) * outputs


def norm(width):
    return 2 * width


ATTENTION = 4 * linear(H, H)
FEED_FORWARD = linear(H, 4 * H) + linear(4 * H, H)
BLOCK = ATTENTION + FEED_FORWARD + 2 * norm(H)
CELL = 2 * linear(H, 4 * H)
FOLDED_HEAD = linear(H, H) + 3 * norm(H) + 3 * H
HEAD = FOLDED_HEAD + linear(H, 2 * H)

TRANSFORMER = (V + P) * H + L * BLOCK + norm(H) + linear(H, V)
STACK = V * H + L * CELL + linear(H, V)
HEADLESS = V * H + V + L * (CELL + linear(H, 4 * H) + 3 * norm(H))


def encoder(factorised, shared):
    """Without the output layers."""
    narrow = E if factorised else H
    tables = (V + P + 2) * narrow + norm(narrow) + (linear(E, H) if factorised else 0)
    return tables + (1 if shared else L) * BLOCK + linear(H, H)


def size(model):
    return sum(parameter.numel() for parameter in model.parameters())


def published_size(model):
    return size(model) - parameters_by_part(model)["output"]


def test_the_formulas_in_the_manual():
    for derived, stated in [
        (BLOCK, 12 * H**2 + 13 * H),
        (TRANSFORMER, L * (12 * H**2 + 13 * H) + (2 * V + P + 2) * H + V),
        (STACK, L * (8 * H**2 + 8 * H) + 2 * V * H + V),
        (HEADLESS + A * HEAD, L * (12 * H**2 + 18 * H) + A * (3 * H**2 + 12 * H) + V * H + V),
        (HEAD - FOLDED_HEAD, 2 * H**2 + 2 * H),
        (encoder(False, False), L * (12 * H**2 + 13 * H) + H**2 + (V + P + 5) * H),
        (encoder(True, True), 13 * H**2 + 15 * H + (V + P + H + 4) * E),
    ]:
        assert sp.expand(derived - stated) == 0


@pytest.mark.slow
@settings(max_examples=15)
@given(st.tuples(*[st.integers(1, 9)] * 6))
def test_the_formulas_count_the_models(numbers):
    v, h, layers, e, p, a = numbers
    a = min(a - 1, layers)
    values = dict(zip(SIZES, [v, h, layers, e, p, a], strict=True))
    sha_rnn = SHARNN(v, h, layers, attention_layers=range(1, a + 1))
    assert size(sha_rnn) == (HEADLESS + A * HEAD).subs(values)
    sha_rnn.fold()
    assert size(sha_rnn) == (HEADLESS + A * FOLDED_HEAD).subs(values)
    assert size(LSTM(v, h, layers)) == STACK.subs(values)
    assert size(Transformer(v, h, layers, context=p)) == TRANSFORMER.subs(values)
    for factorised in False, True:
        for shared in False, True:
            options = {"factorised": factorised, "embedding": e if factorised else None}
            model = Albert(v, h, layers, shared=shared, context=p, **options)
            assert published_size(model) == encoder(factorised, shared).subs(values)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "width", "layers", "expected"),
    [
        (Bert, 768, 12, 109_081_344),
        (Bert, 1024, 24, 334_607_360),
        (Bert, 2048, 24, 1_275_291_648),
        (Albert, 768, 12, 11_683_584),
        (Albert, 1024, 24, 17_683_968),
        (Albert, 2048, 24, 58_724_864),
        (Albert, 4096, 12, 222_595_584),
    ],
)
def test_full_size_encoders_have_the_counts_of_transformers(family, width, layers, expected):
    with torch.device("meta"):
        assert published_size(family(30_000, width, layers)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("headed", "trained", "folded"),
    [
        ([], 50_640_077, 50_640_077),
        (None, 53_798_093, 51_698_893),
        ([1, 2, 3, 4], 63_272_141, 54_875_341),
    ],
)
def test_full_size_sha_rnns_have_the_counts_of_meritys_code(headed, trained, folded):
    with torch.device("meta"):
        model = SHARNN(205, 1024, 4, attention_layers=headed)
    # His code declares, but never uses, one norm in each block, and either two more norms
    # or, in a block with a head, four gate vectors.
    idle = sp.expand(L * norm(H) + (L - A) * 2 * norm(H) + A * 4 * H).subs({L: 4, H: 1024})
    assert size(model) + idle == trained
    model.fold()
    assert size(model) + idle == folded


@pytest.mark.parametrize(
    ("family", "parts"),
    [
        (LSTM, [V * H, L * CELL, 0, 0, 0, linear(H, V)]),
        (SHARNN, [V * H, L * CELL, HEAD, L * linear(H, 4 * H), 3 * L * norm(H), V]),
        (
            Transformer,
            [(V + P) * H, 0, L * ATTENTION, L * FEED_FORWARD, 14 * H, linear(H, V)],
        ),
        (
            Albert,
            [
                (V + P + 2) * H + linear(H, H),
                *[0, ATTENTION, FEED_FORWARD, 3 * norm(H) + linear(H, H)],
                linear(H, H) + norm(H) + V + linear(H, 2),
            ],
        ),
    ],
)
def test_each_parameter_is_in_its_part(family, parts):
    expected = sp.Tuple(*parts).subs({V: 11, H: 7, L: 3, P: 512})
    assert tuple(parameters_by_part(family(11, 7, 3)).values()) == expected


def test_a_strangers_model_has_no_known_parts():
    with pytest.raises(TypeError, match="own, not a Linear"):
        parameters_by_part(torch.nn.Linear(2, 2))
