"""Zipf's law, as Hutter and Michaud et al. assume it. Chapter 9 compares it with the clock."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from santafe._frequencies.base import Drawable
from santafe._frequencies.draw_table import ONE, TABULATED, DrawTable, draw_table
from santafe._kernels.independent_tokens import deepen_zipf, look_up
from santafe._kernels.random_numbers import Key
from santafe._utils.arrays import Floats, Ints
from santafe._utils.formatting import fraction_code


class Zipf(Drawable):
    """p_r in proportion to r**-(1 + 1/c)."""

    c: Fraction

    def __init__(self, c: Fraction) -> None:
        self.c = c
        self._exponent = float(1 + 1 / c)

    def __repr__(self) -> str:
        return f"c={fraction_code(self.c)}, law='zipf'"

    def tail_after(self, levels: Ints) -> Floats:
        return self._zeta(levels.astype(np.float64) + 1) / self._zeta(np.ones(1))

    def frequency(self, r: Ints) -> Floats:
        return r**-self._exponent / self._zeta(np.ones(1))

    def scaled_log_constant(self) -> float:
        return float(self.c) * math.log(float(self.c) / self._zeta(np.ones(1))[0])

    def draw(self, key: Key, start: int, out: Ints) -> None:
        look_up(key, *_table(self.c), start, out)
        deepen_zipf(float(self.c), key, TABULATED + 1, start, out)

    def draw_settings(self) -> dict[str, Any]:
        return {"kind": "iid", "c": str(self.c), "law": "zipf"}

    def _zeta(self, first: Floats) -> Floats:
        from scipy.special import zeta  # slow to import

        sums: Floats = zeta(self._exponent, first)
        return sums


@lru_cache(maxsize=32)
def _table(c: Fraction) -> DrawTable:
    import mpmath  # slow to import

    exact = mpmath.MPContext()
    exact.prec = 128
    exponent = 1 + exact.mpf(c.denominator) / c.numerator
    sums = [exact.zeta(exponent, TABULATED + 1)]
    for r in range(TABULATED, 0, -1):
        sums.append(sums[-1] + exact.power(r, -exponent))
    return draw_table([int(tail / sums[-1] * ONE) for tail in reversed(sums)])
