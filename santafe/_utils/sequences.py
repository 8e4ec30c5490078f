"""Sequences of tokens, in which any integer may stand and only equality matters."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from santafe._utils import checks
from santafe._utils.memory import require_memory


def integer_sequence(tokens: ArrayLike) -> NDArray[Any]:
    """A flat array of whole numbers, in a dtype that keeps them all distinct."""
    if isinstance(tokens, bytes):
        return np.frombuffer(tokens, dtype=np.uint8)
    stream = checks.as_array(tokens, "tokens")
    if stream.ndim != 1:
        found = f"of shape {stream.shape}" if stream.ndim else f"a {type(tokens).__name__}"
        raise ValueError(f"tokens must be a one-dimensional sequence, not {found}")
    require_memory(64 * stream.size, f"tokens of length {stream.size:,}")
    if stream.dtype.kind == "f":
        for value in stream[~np.isfinite(stream) | (stream != np.floor(stream))][:1]:
            _integer(value)
    elif stream.dtype.kind not in "biu":
        return np.array([_integer(value) for value in stream.tolist()], dtype=object)
    return stream


def _integer(value: Any) -> int:
    if type(value) is int:
        return value
    value = checks.number(value, "tokens", "whole numbers")
    if value != value or abs(value) == math.inf or value != int(value):
        raise ValueError(f"tokens must be whole numbers, not {value}")
    return int(value)
