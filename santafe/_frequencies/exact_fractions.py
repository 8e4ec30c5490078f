"""Frequencies as exact fractions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from santafe._frequencies.periods import Periods
from santafe._utils.arrays import Fractions, Ints

MAX_EXACT = 10_000


class Level(NamedTuple):
    r: int
    tail: Fraction
    scaled_sum: Fraction  # f_r times the sum of 1 / f_j, whose recurrence needs no large gcd


def _levels(periods: Periods, last: int) -> Iterator[Level]:
    alphabet = periods.require(last - 1)
    tail, scaled_sum = Fraction(1), Fraction(1)
    for r in range(1, last + 1):
        yield Level(r, tail, scaled_sum)
        if r <= alphabet:
            passing = 1 - Fraction(1, periods.exact(r))
            tail, scaled_sum = tail * passing, scaled_sum * passing + 1


def evaluate(periods: Periods, r: Ints, formula: Callable[[Level], Fraction]) -> Fractions:
    """`formula` at each of the levels r."""
    last = int(r.max(initial=1))
    if last > MAX_EXACT:
        raise ValueError(f"r must be at most {MAX_EXACT:,} with exact=True, not {last:,}")
    wanted = set(r.tolist())
    found = {level.r: formula(level) for level in _levels(periods, last) if level.r in wanted}
    return np.array([found[level] for level in r.tolist()], dtype=object)


def tails(periods: Periods, r: Ints) -> Fractions:
    return evaluate(periods, r, lambda at: at.tail)


def shares(periods: Periods, r: Ints) -> Fractions:
    def share(at: Level) -> Fraction:
        exists = periods.require(at.r) == at.r
        return at.tail / periods.exact(at.r) if exists else Fraction(0)

    return evaluate(periods, r, share)
