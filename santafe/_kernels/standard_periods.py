"""The standard periods ceil(c r) + 1, exactly, in fixed-point arithmetic."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from santafe._kernels import inlined, kernel
from santafe._utils.arrays import INT_MAX, Ints


class Slope(NamedTuple):
    """c in fixed point: just above whole + high / 2**64 + low / 2**128."""

    whole: int
    high: np.uint64
    low: np.uint64
    last_exact: int  # later periods pass int64 and act as INT_MAX does: they claim one token
    approximate: float


def encode(c: Fraction) -> Slope:
    """Find x with floor(x r) + 1 = ceil(c r) for every r below 2**63."""
    fixed = math.ceil(c * 2**128) - 1
    # Fractions m / r lie more than 2**-128 apart, so at most one can separate x from c.
    if Fraction(fixed, 2**128) < c.limit_denominator(2**63) < c:
        fixed += 1
    whole, fraction = divmod(fixed, 2**128)
    high, low = divmod(fraction, 2**64)
    last_exact = min((INT_MAX - 1) // c, INT_MAX)
    return Slope(min(whole, INT_MAX), np.uint64(high), np.uint64(low), last_exact, float(c))


@intrinsic  # type: ignore[untyped-decorator]
def times_fraction(_context: Any, r: Any, high: Any, low: Any) -> Any:
    """floor(r (high / 2**64 + low / 2**128)), which needs 128-bit products."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        r, high, low = (builder.zext(argument, wide) for argument in arguments)
        carry = builder.lshr(builder.mul(r, low), wide(64))
        total = builder.add(builder.mul(r, high), carry)
        return builder.trunc(builder.lshr(total, wide(64)), ir.IntType(64))

    return types.int64(types.int64, types.uint64, types.uint64), generate


@inlined
def period(slope: Slope, r: int) -> int:
    if r > slope.last_exact:
        return INT_MAX
    scaled: int = times_fraction(r, slope.high, slope.low)
    return slope.whole * r + scaled + 2


@inlined
def rough_period(slope: Slope, r: int) -> float:
    """The period as a float, which is not capped."""
    return slope.approximate * r if r > slope.last_exact else float(period(slope, r))


@kernel
def fill_periods(slope: Slope, levels: Ints, out: Ints) -> None:
    for i in range(levels.size):
        out[i] = period(slope, levels[i])
