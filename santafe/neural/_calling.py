"""What training and evaluation ask of a user's model."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn


def num_parameters(model: nn.Module) -> int:
    """Shared weights count once."""
    return sum(weights.numel() for weights in model.parameters())


@contextmanager
def mode(model: nn.Module, *, training: bool) -> Iterator[None]:
    """Train or evaluate, and leave each part of the model in the mode that it had."""
    before = [(part, part.training) for part in model.modules()]
    model.train(training)
    try:
        with torch.set_grad_enabled(training):
            yield
    finally:
        for part, was_training in before:
            part.training = was_training


def logits_of(model: nn.Module, tokens: Tensor, classes: int = 2) -> Tensor:
    output = model(tokens)
    logits = getattr(output, "logits", output)  # as Hugging Face's models return them
    if not isinstance(logits, Tensor):
        raise TypeError(f"model must return a tensor of logits, not a {type(output).__name__}")
    if logits.shape[:-1] != tokens.shape or logits.shape[-1] < classes:
        raise ValueError(
            f"for tokens of shape {list(tokens.shape)}, model must return logits of shape "
            f"[{len(tokens)}, {tokens.shape[1]}, {classes} or more], not {list(logits.shape)}"
        )
    return logits
