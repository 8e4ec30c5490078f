"""Frequencies that are given directly, and not through periods."""

import math
import reprlib
from fractions import Fraction

import numpy as np

from santafe._frequencies.blocks import Blocks, geometric, singles
from santafe._frequencies.periods import Periods, spell
from santafe._utils.arrays import Floats, Ints


class Zipf:
    """p_r in proportion to r**-(1 + 1/c)."""

    def __init__(self, c: Fraction) -> None:
        self.c = c
        self._exponent = float(1 + 1 / c)

    def __repr__(self) -> str:
        return f"c={spell(self.c)}, law='zipf'"

    def tail_after(self, levels: Ints) -> Floats:
        return self._zeta(levels.astype(np.float64) + 1) / self._zeta(np.ones(1))

    def frequency(self, r: Ints) -> Floats:
        return r**-self._exponent / self._zeta(np.ones(1))

    def blocks(self) -> Blocks:
        return geometric(self.frequency, self.tail_after)

    def scaled_log_constant(self) -> float:
        """c log F, where F is the limit of f_r r**(1/c)."""
        return float(self.c) * math.log(float(self.c) / self._zeta(np.ones(1))[0])

    def _zeta(self, first: Floats) -> Floats:
        from scipy.special import zeta  # slow to import

        sums: Floats = zeta(self._exponent, first)
        return sums


class Listed:
    """A user's probabilities of the types 1, 2, ..."""

    c = None

    def __init__(self, probabilities: Floats) -> None:
        # Added in a fixed order, the smallest tail first, so that every machine agrees.
        sums = np.append(np.cumsum(probabilities[::-1])[::-1], 0)
        self.given = probabilities
        self.tails: Floats = sums / sums[0]
        self._frequencies: Floats = np.append(probabilities / sums[0], 0)

    def __repr__(self) -> str:
        return f"probabilities={reprlib.repr(self.given[:7].tolist())}"

    def tail_after(self, levels: Ints) -> Floats:
        return self.tails[np.minimum(levels, self.given.size)]

    def frequency(self, r: Ints) -> Floats:
        return self._frequencies[np.minimum(r - 1, self.given.size)]

    def blocks(self) -> Blocks:
        return singles(self._frequencies[:-1], 0.0)


Law = Periods | Zipf | Listed
