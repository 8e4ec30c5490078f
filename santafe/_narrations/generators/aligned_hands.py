"""The order of tokens in the standard family with aligned hands, found by skipping levels."""

from functools import partial

import numpy as np

from santafe._frequencies.periods import StandardPeriods
from santafe._kernels import fixed_hand_tokens, standard_periods
from santafe._narrations.generators import windows
from santafe._utils.arrays import INT_MAX, Ints

_SURELY_TOO_LATE = INT_MAX * (1 + 1e-9)  # leaves room for the error of a float f_r


class Skipping:
    def __init__(self, periods: StandardPeriods) -> None:
        self._periods = periods

    def offsets(self, n: int) -> Ints:
        """The first n hands, less one."""
        return np.zeros(n, dtype=np.int64)

    def tokens(self, n: int, start: int) -> Ints:
        slope, shallow = self._periods.slope, windows.SHALLOW_LEVELS
        c = slope.approximate
        return windows.generate(
            n,
            start,
            self._periods.first(shallow),
            self.offsets(shallow),
            partial(fixed_hand_tokens.claim_standard, slope),
            seek_steps=((start + n) / max(c, 1)) ** (c / (2 * c + 1)),
        )

    def num_types(self, t: Ints) -> Ints:
        left, passed = t.copy(), np.zeros_like(t)
        done = 0
        while done < t.size:
            done = standard_periods.count_types(self._periods.slope, left, passed, done)
        return passed

    def waiting_time(self, r: Ints) -> Ints:
        """w_r, with -1 for the first that passes int64."""
        places, above = np.ones_like(r), r - 1
        done = 0
        while (
            done := standard_periods.lift_places(self._periods.slope, places, above, done)
        ) < r.size:
            # w_r ≥ x_j / f_j shows an overflow long before the climb would reach it.
            tail = self._periods.tail_after(above[done : done + 1])[0]
            if not 0 < places[done] <= _SURELY_TOO_LATE * tail:
                places[done] = -1
                break
        return places
