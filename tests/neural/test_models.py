"""What all the families owe their users."""

from functools import partial

import pytest
import torch

from santafe.neural import LSTM, SHARNN, Albert, Bert, Transformer

CAUSAL = {
    "transformer": partial(Transformer, heads=2),
    "lstm": LSTM,
    "softmax": partial(SHARNN, attention_layers=[1, 2]),
    "sigmoid": partial(SHARNN, attention_layers=[1, 2], attention="sigmoid"),
}
ALL = CAUSAL | {"albert": Albert, "bert": Bert}


def each(families):
    return pytest.mark.parametrize("family", families.values(), ids=families)


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def influence(model, length=7):
    """[i, j] says whether the logits at place i change with token j."""
    tokens = torch.randint(5, (1, length))
    changed = tokens + 5 * torch.eye(length, dtype=torch.int64)
    return ((model(changed) - model(tokens.expand(length, -1))).abs().amax(-1) > 0).T


@each(ALL)
@pytest.mark.parametrize(("width", "layers"), [(2, 2), (6, 3)])
def test_there_is_a_logit_for_each_place_and_symbol(family, width, layers):
    for shape in [(1, 1), (3, 5)]:
        logits = family(11, width, layers)(torch.randint(11, shape))
        assert logits.shape == (*shape, 11)
        assert logits.isfinite().all()


@each(CAUSAL)
def test_a_causal_model_sees_all_of_the_past_and_none_of_the_future(family):
    assert torch.equal(influence(family(10, 8, 2)), torch.ones(7, 7).tril().bool())


def test_an_encoder_sees_both_ways():
    assert influence(Albert(10, 8, 1)).all()


@each(ALL)
def test_the_sequences_of_a_batch_do_not_mix(family):
    model, tokens = family(10, 8, 2), torch.randint(10, (4, 4))
    torch.testing.assert_close(model(tokens), torch.cat([model(row[None]) for row in tokens]))


@each(ALL)
def test_no_parameter_is_idle(family):
    model, tokens = family(10, 8, 2), torch.randint(10, (4, 6))
    loss = model(tokens).square().sum()
    if isinstance(model, Albert):
        loss += model.pair_logits(model.encode(tokens)).sum()
    loss.backward()
    assert [name for name, p in model.named_parameters() if not p.grad.any()] == []


@pytest.mark.slow
@each(CAUSAL)
def test_a_causal_model_learns_what_needs_a_memory(family):
    # Each symbol repeats the one two places back, so the present token alone is no help.
    tokens = torch.cartesian_prod(torch.arange(3), torch.arange(3)).repeat(1, 3)
    model = family(3, 16, 2)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        logits = model(tokens)[:, 1:-1]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits.mT, tokens[:, 2:]).backward()
        optimiser.step()
    assert torch.equal(logits.argmax(-1), tokens[:, 2:])


@each(ALL)
@pytest.mark.parametrize(
    ("tokens", "error", "message"),
    [
        ([[1, 2]], TypeError, "must be a Tensor"),
        (torch.zeros(1, 2), TypeError, "must hold int64, not torch.float32"),
        (torch.tensor([1, 2]), ValueError, r"shape \[batch, length\]"),
        (torch.zeros(1, 0, dtype=torch.int64), ValueError, r"not \[1, 0\]"),
        (torch.tensor([[0, 10]]), ValueError, "from 0 to 9, not 10"),
        (torch.tensor([[-1, 9]]), ValueError, "from 0 to 9, not -1"),
    ],
)
def test_bad_tokens_are_refused(family, tokens, error, message):
    with pytest.raises(error, match=message):
        family(10, 4, 2)(tokens)


@each(ALL)
def test_sizes_are_whole_numbers(family):
    assert family(1e1, 4.0, 2.0)(torch.tensor([[9]])).shape == (1, 1, 10)
    for name in "vocabulary", "width", "layers":
        for wrong in 0, 2.5:
            with pytest.raises(ValueError, match=f"{name} must be a whole number ≥ 1"):
                family(**{"vocabulary": 10, "width": 4, "layers": 2, name: wrong})


@pytest.mark.parametrize("family", [Transformer, Albert, Bert])
def test_heads_and_context_have_limits(family):
    with pytest.raises(ValueError, match="heads must divide the width 8, and 3 does not"):
        family(10, 8, 1, heads=3)
    model = family(10, 8, 1, context=4)
    model(torch.randint(10, (1, 4)))
    with pytest.raises(ValueError, match="5 tokens is longer than the model's context of 4"):
        model(torch.randint(10, (1, 5)))


def test_the_transformer_agrees_with_pytorchs_layers():
    model, tokens = Transformer(10, 8, 2, heads=2), torch.randint(10, (3, 6))
    x = model.embedding(tokens) + model.positions.weight[:6]
    for block in model.blocks:
        layer = torch.nn.TransformerEncoderLayer(
            8, 2, 32, 0, torch.nn.GELU("tanh"), batch_first=True, norm_first=True
        )
        layer.self_attn.in_proj_weight = block.attention.query_key_value.weight
        layer.self_attn.in_proj_bias = block.attention.query_key_value.bias
        layer.self_attn.out_proj = block.attention.mix
        layer.linear1, _, layer.linear2 = block.feed_forward
        x = layer(x, torch.nn.Transformer.generate_square_subsequent_mask(6))
    torch.testing.assert_close(model(tokens), model.output(model.norm(x)))


@pytest.mark.slow
def test_without_pytorch_the_import_says_how_to_get_it(run_python):
    program = """
        import sys
        sys.modules["torch"] = None
        try:
            import santafe.neural
        except ImportError as error:
            print(error)
    """
    assert "pip install torch" in run_python(program)
