"""The periods of a clock and the frequencies that follow from them, whatever the hands."""

import math
from abc import abstractmethod
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from santafe._frequencies import deep_tail
from santafe._frequencies.base import Drawable, Frequencies
from santafe._frequencies.blocks import SINGLES, Blocks, singles
from santafe._frequencies.draw_table import ONE, TABULATED, DrawTable, draw_table
from santafe._frequencies.level_values import MAX_LEVELS, LevelValues
from santafe._kernels import standard_periods
from santafe._kernels.independent_tokens import deepen_standard, look_up
from santafe._kernels.random_numbers import Key
from santafe._utils.arrays import INT_MAX, Floats, Ints
from santafe._utils.formatting import fraction_code

_MULTIPLIED_LEVELS = 2**10
_SUMMED_LEVELS = 2**20
_NEVER = 1e-40
# For a vast c the sum is within a rounding error of w_r, and must not fall below it.
_ROUND_UP = 1 + 2e-15


def _products(periods: Ints) -> Floats:
    """f_1, ..., f_(n+1) for n periods."""
    wide = periods.astype(np.longdouble)
    return np.append(1, np.cumprod((wide - 1) / wide)).astype(np.float64)


def _inverse_sums(tails: Floats) -> Floats:
    with np.errstate(divide="ignore", over="ignore"):
        return np.cumsum(1 / tails)


class Periods(Frequencies):
    """Frequencies that follow from periods: f_r is the product of 1 - 1/period over j < r."""

    #: The length of a list of periods, and 0 for a rule.
    listed = 0

    @abstractmethod
    def exact(self, r: int) -> int:
        """The period of level r, however large."""

    @abstractmethod
    def first(self, n: int) -> Ints:
        """The periods of levels 1 to n, or of as many as there are, capped at INT_MAX."""

    @abstractmethod
    def require(self, n: int) -> int:
        """How many of the levels 1 to n exist, or an error if they cannot be read."""

    @abstractmethod
    def readable(self, n: int) -> bool:
        """Whether `require` would answer."""

    @abstractmethod
    def inverse_tail_sum(self, r: Ints) -> Floats:
        """The sum of 1 / f_j over j ≤ r."""

    def deepest(self, r: Ints) -> int:
        """The largest of these types, which must all exist."""
        largest = int(r.max(initial=1))
        if (alphabet := self.require(largest)) < largest:
            raise ValueError(
                f"r must be at most {alphabet}, where a period of 1 ends the alphabet, "
                f"not {largest:,}"
            )
        return largest

    def exact_periods(self) -> "Periods":
        return self


class StandardPeriods(Periods, Drawable):
    """ceil(c r) + 1."""

    c: Fraction

    def __init__(self, c: Fraction) -> None:
        self.c = c
        self.slope = standard_periods.encode(c)

    def __repr__(self) -> str:
        return f"c={fraction_code(self.c)}"

    def exact(self, r: int) -> int:
        return math.ceil(self.c * r) + 1

    def at(self, r: Ints) -> Ints:
        """The periods of these levels, capped at INT_MAX."""
        periods = np.empty_like(r)
        standard_periods.fill_periods(self.slope, r, periods)
        return periods

    def first(self, n: int) -> Ints:
        return self.at(np.arange(1, n + 1))

    def require(self, n: int) -> int:
        return n

    def readable(self, n: int) -> bool:
        return True

    def tail_after(self, levels: Ints) -> Floats:
        head = _products(self.first(_MULTIPLIED_LEVELS))
        tails = head[np.minimum(levels, _MULTIPLIED_LEVELS)]
        far = levels > _MULTIPLIED_LEVELS
        if far.any():
            n = levels[far]
            top = self._uncapped(n) - 1
            deep = deep_tail.tail_after(self.c, n.astype(np.float64), top)
            # For a vast c a level lowers f_r by less than the two methods differ.
            tails[far] = np.minimum(deep, head[-1])
        return tails

    def frequency(self, r: Ints) -> Floats:
        return self.tail_after(r - 1) / self._uncapped(r)

    def inverse_tail_sum(self, r: Ints) -> Floats:
        depth = min(int(r.max(initial=1)), _SUMMED_LEVELS)
        head = _inverse_sums(self.tail_after(np.arange(depth)))
        sums: Floats = head[np.minimum(r, depth) - 1]
        far = r > depth
        # Summation by parts, with ceil(c j) - c j replaced by its mean, which is 0 for whole c.
        c, rounding = float(self.c), (1 - 1 / self.c.denominator) / 2
        with np.errstate(divide="ignore", over="ignore"):
            sums[far] = ((c * r[far] + rounding) / self.tail_after(r[far]) - rounding) / (1 + c)
            sums[far] *= _ROUND_UP
        return sums

    def draw(self, key: Key, start: int, out: Ints) -> None:
        look_up(key, *_draw_table(self.c), start, out)
        deepen_standard(self.slope, key, TABULATED + 1, start, out)

    def draw_settings(self) -> dict[str, Any]:
        return {"kind": "iid", "c": str(self.c), "law": "clock"}

    def scaled_log_constant(self) -> float:
        return deep_tail.scaled_log_constant(self.c)

    def _uncapped(self, r: Ints) -> Floats:
        return np.where(r > self.slope.last_exact, float(self.c) * r, self.at(r))


@lru_cache(maxsize=32)
def _draw_table(c: Fraction) -> DrawTable:
    tails = [ONE << 64]
    for period in StandardPeriods(c).first(TABULATED).tolist():
        tails.append(tails[-1] - tails[-1] // period)
    return draw_table([tail >> 64 for tail in tails])


class GivenPeriods(Periods):
    """A list or a rule. Levels past a period of 1 are never reached."""

    def __init__(self, values: LevelValues) -> None:
        self._values = values
        self.listed = values.listed

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._values = state.get("_values") or state["column"]  # its name in release 0.1.0
        self.listed = self._values.listed

    def exact(self, r: int) -> int:
        return self._values.exact(r)

    def first(self, n: int) -> Ints:
        return self._values.first(n)

    def __repr__(self) -> str:
        return f"periods={self._values!r}"

    def require(self, n: int) -> int:
        return self._values.require(n).size

    def readable(self, n: int) -> bool:
        return self._values.first(min(n, MAX_LEVELS)).size == n or self._values.ended

    def tail_after(self, levels: Ints) -> Floats:
        periods = self._values.require(int(levels.max(initial=0)))
        return _products(periods)[np.minimum(levels, periods.size)]

    def frequency(self, r: Ints) -> Floats:
        periods = self._values.require(int(r.max(initial=1)))
        levels = np.minimum(r, periods.size)
        shares: Floats = 1 / periods[levels - 1]
        capped = periods[levels - 1] == INT_MAX
        shares[capped] = [1 / self.exact(level) for level in levels[capped].tolist()]
        shares *= self.tail_after(r - 1)
        return shares

    def inverse_tail_sum(self, r: Ints) -> Floats:
        return _inverse_sums(self.tail_after(np.arange(r.max(initial=1))))[r - 1]

    def blocks(self) -> Blocks:
        """Single types, until the periods end or what is left is too rare to matter."""
        depth = SINGLES
        while depth < MAX_LEVELS and self.first(depth).size == depth:
            if _products(self.first(depth))[-1] < _NEVER:
                break
            depth = min(4 * depth, MAX_LEVELS)
        levels = np.arange(1, self.first(depth).size + 1)
        return singles(self.frequency(levels), self.tail_after(levels[-1:])[0])
