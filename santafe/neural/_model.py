"""What the four families have in common: their sizes, and the checks on their input."""

import torch
from torch import Tensor, nn

from santafe._utils import checks


def check_tokens(
    tokens: Tensor, name: str, vocabulary: int | None = None, rows: str = "batch"
) -> None:
    """A batch of sequences of symbols, which count from 0."""
    checks.instance(tokens, Tensor, name)
    if tokens.dtype != torch.int64:
        raise TypeError(f"{name} must hold int64, not {tokens.dtype}")
    if tokens.ndim != 2 or not tokens.numel():
        raise ValueError(
            f"{name} must have the shape [{rows}, length], both at least 1, "
            f"not {list(tokens.shape)}"
        )
    # On a GPU, a look-up past the end of a table would spoil every later call.
    if vocabulary is not None and not tokens.is_meta:
        for symbol in map(int, tokens.aminmax()):
            if not 0 <= symbol < vocabulary:
                raise ValueError(f"{name} must lie from 0 to {vocabulary - 1}, not {symbol}")


def table(rows: int, width: int) -> nn.Embedding:
    """Vectors of about unit length, so that the table can also serve as the output layer."""
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)
    return embedding


class Positions(nn.Module):
    """Add a learned vector to each place in a sequence."""

    def __init__(self, context: int, width: int) -> None:
        super().__init__()
        self.weight = table(checks.count(context, "context", 1), width).weight

    def forward(self, x: Tensor) -> Tensor:
        length, context = x.shape[1], len(self.weight)
        if length > context:
            raise ValueError(
                f"a sequence of {length} tokens is longer than the model's context of {context}"
            )
        return x + self.weight[:length]


class Model(nn.Module):
    def __init__(self, vocabulary: int, width: int, layers: int) -> None:
        super().__init__()
        self.vocabulary = checks.count(vocabulary, "vocabulary", 1)
        self.width = checks.count(width, "width", 1)
        self.layers = checks.count(layers, "layers", 1)
