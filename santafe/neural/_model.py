"""What the families have in common: their sizes, and the checks on their input."""

from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from santafe._utils import checks
from santafe.neural._remembered_encoding import TRAINED_WITH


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
    """The base of every family. One that has a line in the registry also goes by a name."""

    # For `parameters_by_part`: the part that each submodule belongs to, but for the norms.
    _parts: ClassVar[dict[str, str]] = {}
    # For `network` and `sweep`. The manual says how the families' rates were chosen.
    _usual_layers: ClassVar[int] = 1
    _usual_rate: ClassVar[float] = 0.01
    # Whether the weights came from a file. An old pickle has only this default.
    _santafe_loaded = True

    def __init__(self, vocabulary: int, width: int, layers: int) -> None:
        super().__init__()
        self.vocabulary = checks.count(vocabulary, "vocabulary", 1)
        self.width = checks.count(width, "width", 1)
        self.layers = checks.count(layers, "layers", 1)
        self._santafe_loaded = False

    @classmethod
    def _for_facts(cls, vocabulary: int, width: int, layers: int, length: int) -> Self:
        """What `network` builds: a model with no idle part, for up to `length` tokens."""
        return cls(vocabulary, width, layers)

    # The encoding travels in a state dict's metadata, so that its keys are the weights alone.
    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        if hasattr(destination, "_metadata") and (record := vars(self).get(TRAINED_WITH)):
            destination._metadata[prefix[:-1]][TRAINED_WITH] = record

    def _load_from_state_dict(
        self, state_dict: Any, prefix: str, local_metadata: Any, *args: Any, **kwargs: Any
    ) -> None:
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args, **kwargs)
        self._santafe_loaded = True
        for part in self.modules():
            vars(part)[TRAINED_WITH] = local_metadata.get(TRAINED_WITH)
