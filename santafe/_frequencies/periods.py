"""The periods of a clock and the frequencies that follow from them, whatever the hands."""

import math
from fractions import Fraction

import numpy as np

from santafe._frequencies import deep_tail
from santafe._frequencies.blocks import SINGLES, Blocks, geometric, singles
from santafe._frequencies.level_values import MAX_LEVELS, Column
from santafe._kernels import standard_periods
from santafe._utils.arrays import INT_MAX, Floats, Ints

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


def spell(c: Fraction) -> str:
    """c as one would type it in Python."""
    if c.denominator == 1 and c < 10**16:
        return str(c)
    return str(float(c)) if Fraction(str(float(c))) == c else repr(c)


class StandardPeriods:
    """ceil(c r) + 1."""

    def __init__(self, c: Fraction) -> None:
        self.c = c
        self.slope = standard_periods.encode(c)

    def __repr__(self) -> str:
        return f"c={spell(self.c)}"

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
        """How many of the levels 1 to n exist."""
        return n

    def readable(self, n: int) -> bool:
        """Whether `require` would answer."""
        return True

    def tail_after(self, levels: Ints) -> Floats:
        """f_(n+1) for each n in `levels`."""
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
        """The sum of 1 / f_j over j ≤ r."""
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

    def blocks(self) -> Blocks:
        return geometric(self.frequency, self.tail_after)

    def scaled_log_constant(self) -> float:
        return deep_tail.scaled_log_constant(self.c)

    def _uncapped(self, r: Ints) -> Floats:
        return np.where(r > self.slope.last_exact, float(self.c) * r, self.at(r))


class GivenPeriods:
    """A list or a rule. Levels past a period of 1 are never reached."""

    c = None

    def __init__(self, column: Column) -> None:
        self.column = column
        self.exact = column.exact
        self.first = column.first

    def __repr__(self) -> str:
        return f"periods={self.column!r}"

    def require(self, n: int) -> int:
        return self.column.require(n).size

    def readable(self, n: int) -> bool:
        return self.column.first(min(n, MAX_LEVELS)).size == n or self.column.ended

    def tail_after(self, levels: Ints) -> Floats:
        periods = self.column.require(int(levels.max(initial=0)))
        return _products(periods)[np.minimum(levels, periods.size)]

    def frequency(self, r: Ints) -> Floats:
        periods = self.column.require(int(r.max(initial=1)))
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


Periods = StandardPeriods | GivenPeriods
