"""Array types, and small tools for arrays."""

import hashlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bits = NDArray[np.int8]
Floats = NDArray[np.float64]
Fractions = NDArray[np.object_]
Mask = NDArray[np.bool_]
#: An argument that is answered with an array, and not with a number.
Array = NDArray[Any] | Sequence[Any]

INT_MAX = 2**63 - 1


@overload
def shaped(values: Floats, shape: tuple[int, ...]) -> float | Floats: ...
@overload
def shaped(values: Ints, shape: tuple[int, ...]) -> int | Ints: ...
@overload
def shaped(values: Bits, shape: tuple[int, ...]) -> int | Bits: ...
@overload
def shaped(values: Mask, shape: tuple[int, ...]) -> bool | Mask: ...
@overload
def shaped(values: Fractions, shape: tuple[int, ...]) -> Fraction | Fractions: ...
def shaped(values: NDArray[Any], shape: tuple[int, ...]) -> Any:
    """Answer an array with an array of its shape, and a number with a Python number."""
    return values.reshape(shape) if shape else values.item()


def groups(values: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct value, and where it stands."""
    order = np.argsort(values)
    distinct, first = np.unique(values[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, first)[1:], strict=True)


def stable_order(values: Ints) -> Ints:
    """A stable argsort of values ≥ 0. Packed with their indices, they sort far faster."""
    bits = values.size.bit_length()
    if values.max(initial=0) >> (63 - bits):
        return np.argsort(values, kind="stable")
    packed = values << bits | np.arange(values.size)
    packed.sort()
    packed &= 2**bits - 1
    return packed


def digest(values: Ints) -> str:
    """The same on every machine."""
    return hashlib.sha256(values.astype("<i8").tobytes()).hexdigest()
