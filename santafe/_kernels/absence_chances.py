"""The exact chance that a clock with random hands has not yet mentioned a type."""

import numpy as np

from santafe._kernels import kernel
from santafe._utils.arrays import Floats, Ints

_NEGLIGIBLE = 1e-40


@kernel
def absent(periods: Ints, tokens: int, out: Floats) -> None:
    """Follow the distribution of the number of tokens that reach each level.

    A uniform hand rounds a level's share up or down at random, and independently of the others.
    """
    chances, passed = np.zeros(periods.size + 2), np.zeros(periods.size + 2)
    chances[0], least, width = 1.0, tokens, 1
    for level in range(periods.size):
        period = periods[level]
        lowest = least - least // period - 1
        passed[: width + 1] = 0
        out[level] = 0
        share, rest = divmod(least, period)
        for i in range(width):
            up = chances[i] * (rest / period)
            down = chances[i] * ((period - rest) / period)
            out[level] += down if share == 0 else 0
            passed[least + i - share - lowest] += down
            passed[least + i - share - lowest - 1] += up
            share, rest = (share + 1, 0) if rest + 1 == period else (share, rest + 1)
        low, high = 0, width + 1
        while passed[low] < _NEGLIGIBLE:
            low += 1
        while passed[high - 1] < _NEGLIGIBLE:
            high -= 1
        least, width = lowest + low, high - low
        chances[:width] = passed[low:high]
