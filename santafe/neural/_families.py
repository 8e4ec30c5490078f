"""The four families, sized and seeded for questions about facts."""

import bisect
import math
import reprlib
from typing import NamedTuple

import torch
from torch import nn

from santafe._utils import checks
from santafe._utils.memory import require_memory
from santafe.neural._albert import Albert
from santafe.neural._calling import num_parameters
from santafe.neural._encoding import USUAL, Encoding
from santafe.neural._lstm import LSTM
from santafe.neural._sha_rnn import SHARNN
from santafe.neural._transformer import Transformer

_NARROWEST, _WIDEST = 2, 2**15
_DEEPEST = 1000
_HEADS = 4  # a single head must read all of a name's digits, and learns far less
_BYTES_A_PARAMETER = 16  # itself, its gradient and Adam's two averages


class Defaults(NamedTuple):
    layers: int
    rate: float


# The manual says how the rates were chosen. With one layer ALBERT would share nothing.
_FAMILIES = {
    "lstm": Defaults(1, 0.04),
    "sha-rnn": Defaults(1, 0.01),
    "transformer": Defaults(1, 0.005),
    "albert": Defaults(2, 0.0025),
}


def defaults(model: str) -> Defaults:
    if not isinstance(model, str) or model not in _FAMILIES:
        raise ValueError(
            f"model must be one of {', '.join(_FAMILIES)}, not {reprlib.repr(model)}"
        )
    return _FAMILIES[model]


def network(
    model: str,
    width: float = 32,
    encoding: Encoding = USUAL,
    *,
    layers: float | None = None,
    context: float = 1,
    seed: int = 0,
) -> nn.Module:
    """A fresh network, without the parts that questions about facts would never use.

    Its table of positions is as short as it can be, and ALBERT has no head for pairs of
    sentences, so that the count of parameters is a fair size. The Transformer and ALBERT have
    four heads, or two or one if four do not divide the width.

    Parameters
    ----------
    model : str
        "lstm", "sha-rnn", "transformer" or "albert".
    width : int
        The length of the vector at each place.
    encoding : Encoding
        Sets the vocabulary and the length of a statement.
    layers : int, optional
        By default 1, or for ALBERT 2, which share one block.
    context : int
        The most statements that it will read in a row.
    seed : int
        Chooses the first weights. PyTorch's own generator is left as it was.

    Examples
    --------
    >>> sum(weights.numel() for weights in network("lstm", 8).parameters())
    899
    """
    checks.instance(encoding, Encoding, "encoding")
    shape = (
        checked_width(width),
        depth(model, layers),
        encoding,
        checks.count(context, "context", 1),
    )
    require_room(size(model, *shape))
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(checks.count(seed, "seed"))
        return _build(model, *shape)


def require_room(N: int) -> None:
    require_memory(_BYTES_A_PARAMETER * N, f"a network of {N:,} parameters")


def checked_width(width: float) -> int:
    return _at_most(width, "width", _WIDEST)


def depth(model: str, layers: float | None) -> int:
    usual = defaults(model).layers
    return usual if layers is None else _at_most(layers, "layers", _DEEPEST)


def size(model: str, width: int, layers: int, encoding: Encoding, context: int = 1) -> int:
    """The number of parameters, counted without allocating them."""
    with torch.device("meta"):
        return num_parameters(_build(model, width, layers, encoding, context))


def nearest_width(model: str, N: int, layers: int, encoding: Encoding) -> int:
    """The width whose number of parameters is closest to N in ratio."""
    widths = range(_NARROWEST, _WIDEST + 1)

    def count(width: int) -> int:
        return size(model, width, layers, encoding)

    if not count(widths[0]) <= N <= count(widths[-1]):
        raise ValueError(
            f"N must lie between {count(widths[0]):,} and {count(widths[-1]):,} "
            f"for {model}, not {N:,}"
        )
    above = widths[bisect.bisect_left(widths, N, lo=1, key=count)]
    return above if count(above - 1) * count(above) < N * N else above - 1


def _at_most(value: float, name: str, limit: int) -> int:
    if (number := checks.count(value, name, 1)) > limit:
        raise ValueError(f"{name} must be at most {limit:,}, not {number:,}")
    return number


def _build(model: str, width: int, layers: int, encoding: Encoding, context: int) -> nn.Module:
    shape = encoding.vocabulary, width, layers
    length = context * (encoding.digits + 2) - 1
    heads = math.gcd(width, _HEADS)
    if model == "lstm":
        return LSTM(*shape)
    if model == "sha-rnn":
        return SHARNN(*shape)
    if model == "transformer":
        return Transformer(*shape, heads=heads, context=length)
    encoder = Albert(*shape, heads=heads, context=length)
    del encoder.pooler, encoder.pair_head
    return encoder
