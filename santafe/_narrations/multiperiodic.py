"""The multiperiodic narration."""

from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies import exact_fractions
from santafe._frequencies.level_values import Column, Source
from santafe._frequencies.periods import GivenPeriods, Periods, StandardPeriods
from santafe._kernels import random_numbers
from santafe._narrations import unknown_mass
from santafe._narrations.base import Narration, flat
from santafe._narrations.generators.aligned_hands import Skipping
from santafe._narrations.generators.given_hands import Walking
from santafe._narrations.generators.random_hands import DrawnHands, Scattering
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, Mask, shaped


class Multiperiodic(Narration):
    r"""A multiperiodic sequence: the output of Dębowski's Infinite Clock.

    Delete all tokens below :math:`r`; in what is left, type :math:`r` stands at the places
    :math:`\phi_r, \phi_r + \pi_r, \phi_r + 2\pi_r, \ldots` Types and times count from 1.
    Methods of `r` or `t` take a number or an array, and answer in kind.

    Parameters
    ----------
    c : float or Fraction, optional
        Selects the standard periods :math:`\pi_r = \lceil c r \rceil + 1`. A float means the
        decimal that it prints as, so 1.1 is 11/10.
    periods : list or callable, optional
        Any other periods :math:`\pi_r \ge 1`, in place of `c`. A period of 1 ends the
        alphabet. A rule must be a pure function of r, and may be read ahead.
    hands : list, callable or "random", optional
        The hands :math:`1 \le \phi_r \le \pi_r`. By default they are aligned: all 1. Random
        hands are uniform and independent, which makes the sequence stationary. They need c
        between 0.01 and 1000. Among their tokens, a type of :math:`2^{62}` or more at time
        :math:`t` is labelled :math:`2^{62} + t`.
    seed : int, optional
        Chooses random hands; 0 by default.

    Examples
    --------
    >>> Multiperiodic(c=1).tokens(10)
    array([1, 2, 1, 3, 1, 4, 1, 2, 1, 5])
    >>> Multiperiodic(periods=[2, 3, 1], hands=[2, 1, 1]).tokens(8)
    array([2, 1, 3, 1, 3, 1, 2, 1])
    """

    _law: Periods

    def __init__(
        self,
        c: float | Fraction | None = None,
        *,
        periods: Source | None = None,
        hands: Source | Literal["random"] | None = None,
        seed: int | None = None,
    ) -> None:
        if c is not None and periods is None:
            self._law = StandardPeriods(checks.slope(c))
        elif c is None and periods is not None:
            self._law = GivenPeriods(Column(periods, "periods"))
        else:
            raise ValueError("give exactly one of c and periods")
        if isinstance(hands, str):
            if hands != "random":
                raise ValueError(f"hands must be 'random', a list or a function, not {hands!r}")
            self._seed = 0 if seed is None else checks.whole(seed, "seed")
            hands = DrawnHands(self._law, self._seed) if c is None else None
        elif seed is not None:
            raise ValueError("seed needs hands='random'; the facts take theirs from SantaFe")
        self._hands = None if hands is None else Column(hands, "hands")
        self._order: Skipping | Scattering | Walking
        if self._hands is not None or isinstance(self._law, GivenPeriods):
            self._order = Walking(self._law, self._hands)
        elif self._seed is None:
            self._order = Skipping(self._law)
        else:
            self._order = Scattering(self._law, random_numbers.derive_key(self._seed, b"hands"))

    def __repr__(self) -> str:
        if self._seed is not None:
            return f"Multiperiodic({self._law!r}, hands='random', seed={self._seed})"
        hands = "" if self._hands is None else f", hands={self._hands!r}"
        return f"Multiperiodic({self._law!r}{hands})"

    def waiting_time_bounds(self, r: ArrayLike, *, exact: bool = False) -> tuple[Any, Any]:
        r"""Both sides of :math:`1/f_r \le w_r \le \sum_{j \le r} 1/f_j`, for aligned hands.

        The upper side is strict from r = 2 on. `exact` gives fractions, up to r = 10,000.
        Floats are as accurate as :meth:`tail_frequency`, except that for fractional c and
        :math:`r > 2^{20}` the upper side may be off by a further relative :math:`1/(2cr)`.
        """
        levels, shape = flat(r, "r", 1)
        largest = self._occurring(levels)
        if isinstance(self._order, Scattering) or (
            self._hands is not None and self._order.offsets(largest).any()
        ):
            raise ValueError("the bounds on w_r need aligned hands: all 1 up to level r")
        if exact:
            lower = exact_fractions.evaluate(self._law, levels, lambda at: 1 / at.tail)
            upper = exact_fractions.evaluate(
                self._law, levels, lambda at: at.scaled_sum / at.tail
            )
            return shaped(lower, shape), shaped(upper, shape)
        upper = self._law.inverse_tail_sum(levels)
        if (late := levels[np.isinf(upper)]).size:
            raise OverflowError(f"the bounds for r = {late[0]:,} are past the range of floats")
        lower = 1 / self._law.tail_after(levels - 1)
        # w_r can equal its lower side, and a rounding error must not lift that side above it.
        lower = np.where(np.isclose(lower, lower.round(), 1e-14, 0), lower.round(), lower)
        return shaped(lower, shape), shaped(upper, shape)

    def _span(self, n: float, start: float) -> tuple[int, int]:
        n, start = super()._span(n, start)
        if isinstance(self._order, Scattering):
            self._order.require(start + n)
        return n, start

    def _tokens(self, n: int, start: int) -> Ints:
        return self._order.tokens(n, start)

    def _waiting_time(self, r: Ints) -> Ints:
        if isinstance(self._order, Scattering):
            return super()._waiting_time(r)
        self._occurring(r)
        times = self._order.waiting_time(r)
        if (late := r[times < 0]).size:
            raise OverflowError(f"the waiting time of r = {late[0]:,} is past 2**63 - 1")
        return times

    def _num_types(self, t: Ints) -> Ints:
        if isinstance(self._order, Scattering):
            return super()._num_types(t)
        return self._order.num_types(t)

    def _occurring(self, levels: Ints) -> int:
        """The largest of these types, which must all exist."""
        largest = int(levels.max(initial=1))
        if (alphabet := self._law.require(largest)) < largest:
            raise ValueError(
                f"r must be at most {alphabet}, where a period of 1 ends the alphabet, "
                f"not {largest:,}"
            )
        return largest

    def _unknown_mass(self, N: Ints, T: Ints, endless: Mask) -> Floats:
        if self._seed is not None:
            return unknown_mass.stationary(self._law, N, T, endless)
        known, gaps = N.copy(), np.zeros(N.size)
        if isinstance(self._order, Walking) and self._hands is not None:
            # Types come out of order, so some below the largest seen are still missing.
            for time in np.unique(T[~endless])[::-1].tolist():
                here = (time == T) & ~endless
                seen = self._order.seen(time)
                missing = self._law.frequency(np.arange(1, seen.size + 1)) * ~seen
                known[here] = np.minimum(N[here], seen.size)
                gaps[here] = np.append(0, np.cumsum(missing))[known[here]]
        else:
            known[~endless] = np.minimum(N[~endless], self.num_types(T[~endless]))
        return self._law.tail_after(known) + gaps
