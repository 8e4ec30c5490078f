"""The facts, as coin flips. These streams may never change."""

import math

import numpy as np

from santafe._kernels import inlined, kernel, random_numbers
from santafe._kernels.random_numbers import Key
from santafe._utils.arrays import Bits, Ints


@kernel
def flip(key: Key, facts: Ints, out: Bits) -> None:
    for i in range(facts.size):
        out[i] = random_numbers.word(key, facts[i]) >> np.uint64(63)


@inlined
def _latest(key: Key, rate: float, length: int, fact: int, t: int, original: int) -> int:
    """The bit of the last redraw up to time t.

    Time is cut into blocks of `length`, each with about one redraw, found from its end.
    """
    block, now = divmod(t - 1, length)
    while block >= 0:
        source = random_numbers.branch(random_numbers.word(key, fact), block)
        place, draws = length, 0
        while True:
            gap = random_numbers.exponential(random_numbers.branch(source, draws)) / rate
            if gap >= place:
                break
            place -= 1 + int(gap)
            if 0 <= place <= now:
                return int(random_numbers.branch(source, draws + 1) >> np.uint64(63))
            draws += 2
        block, now = block - 1, length
    return original


@kernel
def redraw(key: Key, chance: float, facts: Ints, times: Ints, bits: Bits) -> None:
    """Bring `bits` from time 0 to `times`, if each fact is redrawn with `chance` a token."""
    rate = -random_numbers.log1p(-chance) if chance < 1 else math.inf
    length = math.ceil(1 / chance)
    for i in range(facts.size):
        bits[i] = _latest(key, rate, length, facts[i], times[i], bits[i])
