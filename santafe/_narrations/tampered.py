"""The stationary clock, tampered with."""

import copy
from fractions import Fraction
from typing import Self

from santafe._frequencies.periods import StandardPeriods
from santafe._kernels.random_numbers import Key, derive_key
from santafe._narrations.base import Theory
from santafe._narrations.built_in import BuiltIn
from santafe._narrations.generators.random_hands import TamperedHands
from santafe._utils import checks

_LEAST_RESET = 1e-8
_MOST_CORRELATION = 0.99
_LONGEST_BURST = 10**6


class Tampered(BuiltIn[StandardPeriods]):
    r"""The standard clock with random hands, tampered with in any of three ways.

    None of them changes the long-run frequencies. With the defaults, the stream is that of
    ``Multiperiodic(c, hands="random", seed=seed)``. The methods are those of
    :class:`Narration`.

    Parameters
    ----------
    c : float or Fraction
        Between 0.01 and 1000. The periods are :math:`\pi_r = \lceil c r \rceil + 1`.
    reset : float
        The chance, after each token, that all hands are drawn afresh: 0, or 1e-8 to 1.
        At 1 the tokens are independent.
    correlation : float
        The correlation of any two hands, as fractions of a turn: 0 to 0.99. Each hand copies
        one common hand with probability :math:`\sqrt{\text{correlation}}`. It cannot be
        combined with `reset`.
    burst : int
        Level :math:`r` takes this many successive tokens of those that reach it, once in every
        ``burst`` :math:`\cdot\, \pi_r`, and is silent in between: 1 to 1,000,000. A type of
        :math:`2^{62}` or more then recurs, so it keeps one random label above :math:`2^{62}`.
    seed : int
        Chooses the hands and the times of the resets.

    References
    ----------
    Chapter 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.Tampered(c=1, burst=3, seed=0).frequency(2, exact=True)
    Fraction(1, 6)
    """

    _seed: int

    def __init__(
        self,
        c: float | Fraction,
        *,
        reset: float = 0,
        correlation: float = 0,
        burst: int = 1,
        seed: int = 0,
    ) -> None:
        self._frequencies = StandardPeriods(checks.slope(c))
        self._reset = checks.chance(reset, "reset", least=_LEAST_RESET)
        self._correlation = checks.chance(correlation, "correlation", most=_MOST_CORRELATION)
        if self._reset and self._correlation:
            raise ValueError(
                "reset and correlation cannot both be above 0: together they would change "
                "the frequencies"
            )
        self._burst = checks.whole(burst, "burst", 1)
        if self._burst > _LONGEST_BURST:
            raise ValueError(f"burst must be at most {_LONGEST_BURST:,}, not {self._burst:,}")
        self._seed = checks.whole(seed, "seed")
        self._generator = self._make_generator()

    def __repr__(self) -> str:
        return (
            f"Tampered({self._frequencies!r}, reset={self._reset}, "
            f"correlation={self._correlation}, burst={self._burst}, seed={self._seed})"
        )

    def _make_generator(self) -> TamperedHands:
        return self._hands_from(derive_key(self._seed, b"hands"))

    def _hands_from(self, key: Key) -> TamperedHands:
        return TamperedHands(
            self._frequencies, key, self._reset, self._correlation, self._burst
        )

    def _known_theory(self) -> Theory:
        return super()._known_theory()._replace(for_run=self._for_run)

    def _for_run(self, run: int) -> Self:
        """Hands that no seed gives, so that a simulation is independent of any stream."""
        other = copy.copy(self)
        other._generator = self._hands_from(derive_key(run, b"average"))
        return other
