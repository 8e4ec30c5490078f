"""The stationary clock, tampered with."""

import itertools
import math

from santafe._frequencies.periods import StandardPeriods
from santafe._kernels import random_numbers
from santafe._narrations import unknown_mass
from santafe._narrations.base import Narration
from santafe._narrations.generators.random_hands import Scattering
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, Mask

_LEAST_RESET = 1e-8
_MOST_CORRELATION = 0.99
_LONGEST_BURST = 10**6


class Tampered(Narration):
    r"""The standard clock with random hands, tampered with in any of three ways.

    None of them changes the long-run frequencies. With the defaults, the stream is that of
    ``Multiperiodic(c, hands="random", seed=seed)``. The methods are those of every narration.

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

    Examples
    --------
    >>> Tampered(c=1, burst=3, seed=0).frequency(2, exact=True)
    Fraction(1, 6)
    """

    _law: StandardPeriods

    def __init__(
        self,
        c: float,
        *,
        reset: float = 0,
        correlation: float = 0,
        burst: int = 1,
        seed: int = 0,
    ) -> None:
        self._law = StandardPeriods(checks.slope(c))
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
        self._order = self._scatter(random_numbers.derive_key(self._seed, b"hands"))

    def __repr__(self) -> str:
        return (
            f"Tampered({self._law!r}, reset={self._reset}, correlation={self._correlation}, "
            f"burst={self._burst}, seed={self._seed})"
        )

    def _scatter(self, key: random_numbers.Key) -> Scattering:
        tie = math.sqrt(self._correlation)
        return Scattering(self._law, key, self._reset, tie, self._burst)

    def _span(self, n: float, start: float) -> tuple[int, int]:
        n, start = super()._span(n, start)
        self._order.require(start + n)
        return n, start

    def _tokens(self, n: int, start: int) -> Ints:
        return self._order.tokens(n, start)

    def _unknown_mass(self, N: Ints, T: Ints, endless: Mask) -> Floats:
        keys = (random_numbers.derive_key(run, b"average") for run in itertools.count())
        streams = (self._scatter(key).tokens for key in keys)
        return unknown_mass.simulated(self._law, streams, N, T, endless)
