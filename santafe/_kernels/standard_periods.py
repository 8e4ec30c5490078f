"""The standard family ceil(c r) + 1 with aligned hands, whose levels can be skipped.

A level takes ceil(L / period) of the L tokens that reach it. That share stays the same over
long runs of levels, and a run costs two divisions.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from santafe._kernels import BUDGET, inlined, kernel
from santafe._utils.arrays import INT_MAX, Ints

# Run lengths are estimated in floats; this keeps the estimate below the true length.
_ROUND_DOWN = 1 - 1e-15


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


@inlined
def run_length(slope: Slope, share: int, slack: int) -> int:
    """How many levels, this one included, surely take `share` tokens each.

    `slack` is L - (share - 1) period, and the run lasts while it is positive. Over i levels L
    falls by share i and the period grows by less than c i + 1.
    """
    if slack <= share:
        return 1
    return 1 + int(_ROUND_DOWN * (slack - share) / (share + (share - 1) * slope.approximate))


@kernel
def count_types(slope: Slope, left: Ints, passed: Ints, first: int) -> int:
    """Send `left[i]` tokens down the levels, counted in `passed[i]`. Return where to resume."""
    steps = 0
    for i in range(first, left.size):
        tokens, level = left[i], passed[i]
        while tokens > 0 and steps < BUDGET:
            step = period(slope, level + 1)
            share = (tokens - 1) // step + 1
            run = run_length(slope, share, tokens - (share - 1) * step)
            tokens -= share * run
            level += run
            steps += 1
        left[i], passed[i] = tokens, level
        if tokens > 0:
            return i
    return left.size


@kernel
def lift_places(slope: Slope, places: Ints, above: Ints, first: int) -> int:
    """Carry `places[i]` up through `above[i]` levels. Return where to resume.

    A place that passes int64 becomes -1.
    """
    steps = 0
    for i in range(first, places.size):
        place, level = places[i], above[i]
        while level > 0 and steps < BUDGET:
            gap = period(slope, level) - 1
            share = (place - 1) // gap + 1
            room = gap - (place - (share - 1) * gap)
            run = 1
            if level > slope.last_exact:
                run = level - slope.last_exact
            elif room > share:
                run += int(_ROUND_DOWN * (room - share) / (share * (1 + slope.approximate)))
                run = min(run, level)
            if share > INT_MAX - place - share * (run - 1):
                places[i] = -1
                return i
            place += share * run
            level -= run
            steps += 1
        places[i], above[i] = place, level
        if level > 0:
            return i
    return places.size
