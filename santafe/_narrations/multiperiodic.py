"""The multiperiodic narration."""

from fractions import Fraction
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies import exact_fractions
from santafe._frequencies.level_values import LevelValues, ListOrRule
from santafe._frequencies.periods import GivenPeriods, Periods, StandardPeriods
from santafe._kernels.random_numbers import derive_key
from santafe._narrations.base import flat
from santafe._narrations.built_in import BuiltIn
from santafe._narrations.generators.aligned_hands import AlignedHands
from santafe._narrations.generators.base import TokenGenerator
from santafe._narrations.generators.given_hands import (
    GivenHands,
    GivenRandomHands,
    RandomHandRule,
)
from santafe._narrations.generators.random_hands import RandomHands
from santafe._utils import checks
from santafe._utils.arrays import Floats, Fractions, shaped

_Bound = float | Floats | Fraction | Fractions


class Multiperiodic(BuiltIn[Periods]):
    r"""A multiperiodic sequence: the output of Dębowski's Infinite Clock.

    Delete all tokens below :math:`r`; in what is left, type :math:`r` stands at the places
    :math:`\phi_r, \phi_r + \pi_r, \phi_r + 2\pi_r, \ldots` Types and times count from 1.
    It has the methods of :class:`Narration`, and :meth:`waiting_time_bounds`.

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

    References
    ----------
    Chapter 5 of the book, and chapter 9 for random hands.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.Multiperiodic(c=1).tokens(10)
    array([1, 2, 1, 3, 1, 4, 1, 2, 1, 5])
    >>> sf.Multiperiodic(periods=[2, 3, 1], hands=[2, 1, 1]).tokens(8)
    array([2, 1, 3, 1, 3, 1, 2, 1])
    """

    def __init__(
        self,
        c: float | Fraction | None = None,
        *,
        periods: ListOrRule | None = None,
        hands: ListOrRule | Literal["random"] | None = None,
        seed: int | None = None,
    ) -> None:
        if c is not None and periods is None:
            self._frequencies = StandardPeriods(checks.slope(c))
        elif c is None and periods is not None:
            self._frequencies = GivenPeriods(LevelValues(periods, "periods"))
        else:
            raise ValueError("give exactly one of c and periods")
        if isinstance(hands, str):
            if hands != "random":
                raise ValueError(f"hands must be 'random', a list or a function, not {hands!r}")
            self._seed = 0 if seed is None else checks.whole(seed, "seed")
            hands = None
        elif seed is not None:
            raise ValueError("seed needs hands='random'; the facts take theirs from SantaFe")
        self._hands = None if hands is None else LevelValues(hands, "hands")
        self._generator = self._make_generator()

    def __repr__(self) -> str:
        if self._seed is not None:
            return f"Multiperiodic({self._frequencies!r}, hands='random', seed={self._seed})"
        hands = "" if self._hands is None else f", hands={self._hands!r}"
        return f"Multiperiodic({self._frequencies!r}{hands})"

    def waiting_time_bounds(
        self, r: ArrayLike, *, exact: bool = False
    ) -> tuple[_Bound, _Bound]:
        r"""Both sides of :math:`1/f_r \le w_r \le \sum_{j \le r} 1/f_j`, for aligned hands.

        Parameters
        ----------
        r : int or array
            Types.
        exact : bool
            Give fractions, up to r = 10,000.

        Returns
        -------
        lower, upper : float, Fraction or ndarray
            The upper side is strict from r = 2 on. Floats have a relative error below 1e-10,
            except that for fractional c and :math:`r > 2^{20}` the upper side may be off by a
            further :math:`1/(2cr)`.

        References
        ----------
        Chapter 7 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.Multiperiodic(c=1).waiting_time_bounds(5, exact=True)
        (Fraction(5, 1), Fraction(15, 1))
        """
        levels, shape = flat(r, "r", 1)
        if not self._generator.aligned_through(self._frequencies.deepest(levels)):
            raise ValueError("the bounds on w_r need aligned hands: all 1 up to level r")
        if exact:
            periods = self._frequencies
            least = exact_fractions.evaluate(periods, levels, lambda at: 1 / at.tail)
            most = exact_fractions.evaluate(periods, levels, lambda at: at.scaled_sum / at.tail)
            return shaped(least, shape), shaped(most, shape)
        upper = self._frequencies.inverse_tail_sum(levels)
        if (late := levels[np.isinf(upper)]).size:
            raise OverflowError(f"the bounds for r = {late[0]:,} are past the range of floats")
        lower = 1 / self._frequencies.tail_after(levels - 1)
        # w_r can equal its lower side, and a rounding error must not lift that side above it.
        lower = np.where(np.isclose(lower, lower.round(), 1e-14, 0), lower.round(), lower)
        return shaped(lower, shape), shaped(upper, shape)

    def _make_generator(self) -> TokenGenerator:
        periods, seed = self._frequencies, self._seed
        if seed is not None and periods.c is None:
            return GivenRandomHands(
                periods, LevelValues(RandomHandRule(periods, seed), "hands")
            )
        if self._hands is not None or periods.c is None:
            return GivenHands(periods, self._hands)
        standard = cast(StandardPeriods, periods)
        if seed is None:
            return AlignedHands(standard)
        return RandomHands(standard, derive_key(seed, b"hands"))
