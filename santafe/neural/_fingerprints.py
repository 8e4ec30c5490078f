"""Short digests, by which a table knows a user's own model and narration again."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from santafe._narrations.base import Narration
from santafe._utils import arrays
from santafe.neural._calling import logits_of, mode
from santafe.neural._devices import device_of, seeded
from santafe.neural._encoding import Encoding


def narration_fingerprint(narration: Narration, T: int, encoding: Encoding) -> str:
    """From its settings, every token of training, and the tail that weights the test."""
    tokens = [arrays.digest(chunk) for chunk in narration.chunks(T, size=2**20)]
    facts = [*range(1, 17), *(2**power for power in range(5, encoding.num_facts.bit_length()))]
    tail = [f"{share:.5e}" for share in narration.tail_frequency(np.array(facts))]
    return _digest([narration.settings(T), tokens, tail])


def model_fingerprint(build: Callable[[], nn.Module], encoding: Encoding) -> str:
    """From the calls to PyTorch that build and run the model, and the weights that it loads.

    Source code would change with a comment, and outputs with the processor's rounding.
    """

    def build_and_run(seed: int) -> nn.Module:
        with seeded(seed):
            model = build()
            with mode(model, training=True):
                logits_of(model, encoding.questions([1, 2]).to(device_of(model)))
        return model

    first = build_and_run(0)  # outside the log, since it may fill caches
    with _CallLog() as log:
        second = build_and_run(1)
    if set(map(id, first.parameters())) & set(map(id, second.parameters())):
        raise ValueError(
            "model must make new weights at each call, or one run teaches the next"
        )
    pairs = zip(first.state_dict().values(), second.state_dict().values(), strict=False)
    fixed = [_rounded(a) for a, b in pairs if torch.is_tensor(a) and torch.equal(a, b)]
    trainable = [weights.requires_grad for weights in second.parameters()]
    return _digest([log.calls, fixed, trainable])


def _digest(description: Any) -> str:
    """It opens with a letter, or a spreadsheet could take it for a number."""
    text = json.dumps(description, sort_keys=True)
    return "x" + hashlib.sha256(text.encode()).hexdigest()[:12]


class _CallLog(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Any] = []

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        self.calls.append([func.__name__, _outline(args), _outline(sorted(kwargs.items()))])
        return func(*args, **kwargs)


def _outline(value: Any) -> Any:
    """An argument, without the values of its tensors."""
    if isinstance(value, Tensor):
        return [str(value.dtype), *value.shape]
    if isinstance(value, list | tuple):
        return list(map(_outline, value))
    if isinstance(value, slice):
        return _outline([value.start, value.stop, value.step])
    return value if isinstance(value, int | float | str) else type(value).__name__


def _rounded(weights: Tensor) -> str:
    """Coarsely, since a table of sines differs in its last bits between machines."""
    coarse = weights.cpu().bfloat16().float().numpy()
    return hashlib.sha256(coarse.tobytes()).hexdigest()
