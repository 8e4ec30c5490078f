"""A network is asked about the facts under the names that it learned them by."""

import copy
import io

import pytest
import torch
from torch import nn

import santafe as sf
from santafe.neural import LSTM, Encoding, evaluate, memorize, network, train

CLOCK = sf.SantaFe(sf.Multiperiodic(c=1), seed=0)
SHORT, LONGER = Encoding(digits=1), Encoding(digits=2)
MODELS = {
    "built for it": lambda: network("lstm", 4, SHORT),
    "built for another": lambda: network("lstm", 4),
    "a class": lambda: LSTM(19, 4, 1),
    "a user's": lambda: nn.Sequential(nn.Embedding(19, 4), nn.Linear(4, 19)),
}
LESSONS = {
    "train": lambda model, *encoding: train(model, CLOCK, 64, *encoding),
    "memorize": lambda model, *encoding: memorize(model, CLOCK, 8, 1, *encoding),
}


def trained(kind="a class"):
    train(model := MODELS[kind](), CLOCK, 64, SHORT)
    return model


def through_a_file(value, **options):
    torch.save(value, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()), **options)


def is_asked_in_its_own_names(model):
    return evaluate(model, CLOCK) == evaluate(model, CLOCK, encoding=SHORT)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_later_calls_take_the_encoding_of_training(kind, lesson):
    lesson(model := MODELS[kind](), SHORT)
    assert is_asked_in_its_own_names(model)
    twin = copy.deepcopy(model)
    assert lesson(model).tolist() == lesson(twin, SHORT).tolist()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_fresh_network_learns_in_the_encoding_that_it_was_built_for(lesson):
    lesson(model := network("transformer", 4, SHORT))
    assert is_asked_in_its_own_names(model)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("other", [Encoding(), Encoding(1, base=8)])
def test_another_encoding_is_never_taken_in_silence(kind, other):
    for call in [lambda model, x: evaluate(model, CLOCK, 0, x, depth=8), *LESSONS.values()]:
        with pytest.warns(
            UserWarning, match=r"trained with Encoding\(digits=1, base=16\), but"
        ):
            call(trained(kind), other)


def test_the_last_training_that_took_a_step_counts():
    model = trained()
    with pytest.warns(UserWarning, match="trained with"):
        train(model, CLOCK, 0, LONGER)
    assert is_asked_in_its_own_names(model)
    with pytest.warns(UserWarning, match="trained with"):
        train(model, CLOCK, 8, LONGER)
    assert evaluate(model, CLOCK).surprisal.size == 256


@pytest.mark.parametrize("kind", ["a class", "a user's"])
def test_a_saved_or_wrapped_model_remembers(kind):
    assert is_asked_in_its_own_names(through_a_file(trained(kind), weights_only=False))
    assert is_asked_in_its_own_names(nn.Sequential(trained(kind)))
    train(nn.Sequential(inner := MODELS[kind]()), CLOCK, 8, SHORT)
    assert is_asked_in_its_own_names(inner)


def test_a_state_dict_carries_the_encoding_beside_its_keys():
    state, model = through_a_file(trained().state_dict(), weights_only=True), network("lstm", 4)
    assert list(state) == [name for name, _ in model.named_parameters()]
    model.load_state_dict(state)
    assert is_asked_in_its_own_names(model)


@pytest.mark.parametrize(("kind", "digits"), [("built for it", 1), ("a class", 4)])
def test_weights_with_no_record_get_a_warning(kind, digits):
    model = trained(kind)
    model.load_state_dict(dict(model.state_dict()))  # without its metadata
    with pytest.warns(UserWarning, match=f"no record .*digits={digits}.* is assumed") as caught:
        assumed = evaluate(model, CLOCK, depth=8)
    assert caught[0].filename == __file__
    assert assumed == evaluate(model, CLOCK, encoding=Encoding(digits), depth=8)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_training_on_from_files_with_no_record_gets_a_warning(lesson):
    loaded, unpickled = LSTM(19, 4, 1), LSTM(19, 4, 1)
    loaded.load_state_dict(dict(trained().state_dict()))
    del unpickled._santafe_loaded  # as version 0.1.0 wrote it
    for model in loaded, unpickled:
        with pytest.warns(UserWarning, match="no record"):
            lesson(model)
