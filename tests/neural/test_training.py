import copy
import math

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import santafe as sf
from santafe.neural import Encoding, SantaFeDataset, evaluate, memorize, network, train

FAMILIES = "lstm", "sha-rnn", "transformer", "albert"
CLOCK = sf.SantaFe(sf.Multiperiodic(c=1), seed=7)
SHORT = Encoding(2)


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.parameters()).detach()


def small(name="lstm", **options):
    return network(name, 16, SHORT, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_learns_a_set_of_facts(name):
    model = small(name)
    assert evaluate(model, CLOCK, encoding=SHORT).bits_stored < 10
    memorize(model, CLOCK, 24, 120, SHORT)
    assert evaluate(model, CLOCK, encoding=SHORT, depth=24).bits_stored > 20


@pytest.mark.parametrize("name", FAMILIES)
def test_no_part_of_a_network_is_idle(name):
    model = small(name)
    train(model, CLOCK, 8, SHORT)
    assert [part for part, w in model.named_parameters() if w.grad is None] == []


def test_a_seed_chooses_the_weights_and_leaves_the_global_generator_alone():
    state = torch.get_rng_state()
    assert torch.equal(weights(small(seed=1)), weights(small(seed=1)))
    assert not torch.equal(weights(small(seed=1)), weights(small(seed=2)))
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.slow
@pytest.mark.parametrize(("context", "next_token"), [(1, False), (3, False), (3, True)])
def test_training_is_the_plain_loop(context, next_token):
    options = {"batch_size": 4, "context": context, "next_token": next_token}
    T, model, calls = 80 * context - 1, small(), []
    twin = copy.deepcopy(model)
    losses = train(model, CLOCK, T, SHORT, epochs=2, on_step=lambda: calls.append(1), **options)

    optimizer, expected = torch.optim.Adam(twin.parameters(), betas=(0.9, 0.99)), []
    heights = [1 / 2, 1, *(np.arange(38, 0, -1) / 39)]
    batches = 2 * list(SantaFeDataset(CLOCK, T, SHORT, **options))
    for height, (inputs, targets) in zip(heights, batches, strict=True):
        optimizer.param_groups[0]["lr"] = 0.01 * float(height)
        optimizer.zero_grad()
        loss = F.cross_entropy(twin(inputs)[..., : 19 if next_token else 2].mT, targets)
        loss.backward()
        optimizer.step()
        expected.append(loss.item() / math.log(2))
    assert losses == pytest.approx(expected, rel=1e-3)
    assert len(calls) == 40


@pytest.mark.parametrize("options", [{}, {"context": 3, "next_token": True, "epochs": 2}])
def test_arrays_teach_what_their_process_does(options):
    k, z = CLOCK.sample(200)
    sources = [(CLOCK, 150), ((k, z), 150), ([k[:150].tolist(), torch.tensor(z[:150])],)]
    models = [small() for _ in sources]
    for model, source in zip(models, sources, strict=True):
        train(model, *source, **options)
    assert not torch.equal(weights(models[0]), weights(small()))
    assert all(torch.equal(weights(model), weights(models[0])) for model in models[1:])


@pytest.mark.slow
def test_memorizing_is_pytorchs_adam_on_numpys_draws_to_the_last_bit():
    model, twin, facts = small(), small(), np.arange(1, 41)
    for each in model, twin:
        each.embedding.requires_grad_(False)
        each.idle = torch.nn.Parameter(torch.ones(1))
    memorize(model, CLOCK, facts, 5, weights=facts, batch_size=8, seed=3)

    optimizer = torch.optim.Adam(twin.parameters(), betas=(0.9, 0.99), fused=True)
    random = np.random.default_rng(3)
    for height in np.arange(5, 0, -1) / 5:
        k = random.choice(facts, 8, p=facts / facts.sum())
        logits, z = twin(SHORT.questions(k))[:, -1, :2], torch.tensor(CLOCK.knowledge(k))
        optimizer.param_groups[0]["lr"] = 0.01 * float(height)
        optimizer.zero_grad()
        F.cross_entropy(logits, z.long(), reduction="none").mean().backward()
        optimizer.step()
    assert torch.equal(weights(model), weights(twin))


def test_nothing_to_learn_changes_nothing():
    nameless = sf.SantaFe(sf.IID(probabilities=[0] * 256 + [1]))
    model = small()
    assert train(model, CLOCK, 0, SHORT).size == memorize(model, CLOCK, 5, 0, SHORT).size == 0
    assert train(model, nameless, 100, SHORT).tolist() == [0, 0]
    assert torch.equal(weights(model), weights(small()))


@pytest.mark.slow
@pytest.mark.parametrize("batch_size", [16, 1024])
def test_weights_decide_which_facts_are_learned(batch_size):
    model, facts = small(), np.arange(101, 201)
    favour = np.where(facts > 190, 1, 1e-9)
    memorize(model, CLOCK, facts, 100, SHORT, weights=favour, batch_size=batch_size)
    surprisal = evaluate(model, CLOCK, encoding=SHORT).surprisal
    assert surprisal[190:200].max() < 0.2 < 0.9 < surprisal[100:190].mean()


@pytest.mark.parametrize("options", [{"context": 2}, {"next_token": True}])
@pytest.mark.parametrize("name", FAMILIES)
def test_only_a_causal_model_may_read_a_stream(name, options):
    model = small(name, context=2)
    if name == "albert":
        with pytest.raises(ValueError, match="would read its targets"):
            train(model, CLOCK, 8, SHORT, **options)
    else:
        assert train(model, CLOCK, 8, SHORT, **options).shape == (1,)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: network("gpt"), ValueError, "one of lstm"),
        (lambda: network("lstm", 10**6), ValueError, "width"),
        (lambda: network("lstm", layers=10**6), ValueError, "layers"),
        (lambda: network("lstm", 2**15, layers=100), MemoryError, "parameters"),
        (lambda: train(small(), CLOCK, 8, rate=0), ValueError, "rate"),
        (lambda: train(small(), CLOCK, 8, rate=math.inf), ValueError, "rate"),
        (lambda: train(small(), CLOCK, 8, epochs=0), ValueError, "epochs"),
        (lambda: train(torch.nn.Identity(), CLOCK, 8), ValueError, "no parameters"),
        (lambda: train(small(), CLOCK), TypeError, "T must"),
        (lambda: train(small(), *CLOCK.sample(2)), TypeError, r"pair of arrays \(k, z\)"),
        (lambda: train(small(), ([1, 2], [0])), ValueError, "same shape"),
        (lambda: train(small(), ([0, 1], [0, 1])), ValueError, "k must"),
        (lambda: train(small(), ([1, 2], [-1, 1])), ValueError, "z must"),
        (lambda: train(small(), ([1, 2], [0, 1]), 3), ValueError, "T must be at most 2"),
        (lambda: memorize(small(), CLOCK, 257, 1, SHORT), ValueError, "more digits"),
        (lambda: memorize(small(), CLOCK, [], 1), ValueError, "at least one"),
        (lambda: memorize(small(), CLOCK, 3, 1, weights=[1, 2]), ValueError, "weights"),
        (lambda: memorize(small(), CLOCK, 2, 1, weights=[1, -2]), ValueError, "weights"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
