"""The bit Z_k of each fact, at time 0 and after drift. These streams may never change."""

import math

import numpy as np

from santafe._kernels import inlined, kernel
from santafe._kernels.portable_math import log1p
from santafe._kernels.random_numbers import Key, branch, exponential, word
from santafe._utils.arrays import Bits, Ints


@kernel
def fill_bits(key: Key, facts: Ints, out: Bits) -> None:
    for i in range(facts.size):
        out[i] = word(key, facts[i]) >> np.uint64(63)


@inlined
def _latest_bit(key: Key, rate: float, length: int, fact: int, t: int, original: int) -> int:
    """The bit of the last redraw up to time t.

    Time is cut into blocks of `length`, each with about one redraw, found from its end.
    """
    block, now = divmod(t - 1, length)
    while block >= 0:
        source = branch(word(key, fact), block)
        position, draws = length, 0
        while True:
            gap = exponential(branch(source, draws)) / rate
            if gap >= position:
                break
            position -= 1 + int(gap)
            if 0 <= position <= now:
                return int(branch(source, draws + 1) >> np.uint64(63))
            draws += 2
        block, now = block - 1, length
    return original


@kernel
def redraw(key: Key, chance: float, facts: Ints, times: Ints, bits: Bits) -> None:
    """Bring `bits` from time 0 to `times`, if each fact is redrawn with `chance` a token."""
    rate = -log1p(-chance) if chance < 1 else math.inf
    length = math.ceil(1 / chance)
    for i in range(facts.size):
        bits[i] = _latest_bit(key, rate, length, facts[i], times[i], bits[i])
