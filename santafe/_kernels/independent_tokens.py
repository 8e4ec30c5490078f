"""Independent tokens, each a function of its time. These streams may never change.

A table gives the first types. A token that passes them all is then sent on by rejection.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from santafe._kernels import inlined, kernel
from santafe._kernels.portable_math import expm1, log1p
from santafe._kernels.random_numbers import FAR, Key, branch, dither, exponential, uniform, word
from santafe._kernels.standard_periods import Slope, rough_period
from santafe._utils.arrays import Ints


@kernel
def look_up(key: Key, tails: NDArray[np.uint64], guide: Ints, start: int, out: Ints) -> None:
    """Invert the distribution: `tails[r]` is f_(r+1) in 63 bits, `guide` the least type that
    each equal cell of the random bits can give."""
    cell = np.uint64(2**63 - 1) // np.uint64(guide.size) + np.uint64(1)
    shift = np.uint64(round(np.log2(cell)))
    for i in range(out.size):
        bits = word(key, start + i + 1) >> np.uint64(1)
        r = np.uint64(guide[bits >> shift])
        while bits < tails[r]:
            r += np.uint64(1)
        out[i] = r


@inlined
def _deep_type(slope: Slope, source: Any, r: int) -> int:
    """The first level from r on that takes the token, as each does with chance 1 / period.

    This is thinning: skip levels as if they all had the period of level r, and accept the level
    so found with the ratio of that period to its own.
    """
    draws = 0
    while r < FAR:
        period = rough_period(slope, r)
        skip = exponential(branch(source, draws)) / -log1p(-1 / period)
        if skip >= FAR:
            break
        r += dither(skip, period, branch(source, draws + 1))
        if uniform(branch(source, draws + 2)) * rough_period(slope, r) <= period:
            return r
        r, draws = r + 1, draws + 3
    return FAR


@kernel
def deepen_standard(slope: Slope, key: Key, first: int, start: int, out: Ints) -> None:
    """Replace each token `first` by a type from there on, under the standard periods."""
    for i in range(out.size):
        if out[i] == first:
            r = _deep_type(slope, word(key, start + i + 1), first)
            out[i] = r if r < FAR else FAR + start + i + 1


@inlined
def _pareto_over_zipf(c: float, r: float) -> float:
    """The chance that a Pareto variable rounds down to r, over Zipf's, up to a constant."""
    return -r * expm1(-log1p(1 / r) / c)


@kernel
def deepen_zipf(c: float, key: Key, first: int, start: int, out: Ints) -> None:
    """Replace each token `first` by a type from there on, under Zipf's law."""
    least = _pareto_over_zipf(c, float(first))
    for i in range(out.size):
        if out[i] != first:
            continue
        source, draws = word(key, start + i + 1), 0
        while True:
            growth = expm1(min(c * exponential(branch(source, draws)), 50.0))
            x = np.floor(first * (1 + growth))
            if uniform(branch(source, draws + 1)) * _pareto_over_zipf(c, x) <= least:
                break
            draws += 3
        far = FAR + start + i + 1
        out[i] = dither(x, x, branch(source, draws + 2)) if x < FAR else far
