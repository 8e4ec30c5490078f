"""What all narrations have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies import exact_fractions
from santafe._frequencies.distributions import Law
from santafe._frequencies.periods import Periods
from santafe._narrations import first_occurrences
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, Mask, shaped
from santafe._utils.memory import require_memory


class Narration(ABC):
    """A sequence of types. Methods of `r` or `t` take a number or an array, and answer in kind.

    Types and times count from 1. In a random narration, a type of :math:`2^{62}` or more at
    time :math:`t` is labelled :math:`2^{62} + t`; no such type recurs in a stream of any
    practical length, except in the bursts of a :class:`Tampered` clock.
    """

    _law: Law
    _seed: int | None = None

    @property
    def c(self) -> Fraction | None:
        """The parameter of the power law, or None if periods or probabilities were given."""
        return self._law.c

    @property
    def seed(self) -> int | None:
        """The seed of a random narration, or None."""
        return self._seed

    def tokens(self, n: float, start: float = 0) -> Ints:
        """The `n` tokens that follow the first `start`, as an int64 array."""
        n, start = self._span(n, start)
        require_memory(8 * n, f"n = {n:,}")
        return self._tokens(n, start) if n else np.empty(0, dtype=np.int64)

    def chunks(self, n: float, start: float = 0, size: float = 2**22) -> Iterator[Ints]:
        """`tokens` in arrays of at most `size`, for streams that memory cannot hold."""
        return starmap(self.tokens, checks.pieces(*self._span(n, start), size))

    def tail_frequency(self, r: ArrayLike, *, exact: bool = False) -> Any:
        r"""The frequency :math:`f_r` of the types :math:`\ge r`.

        Floats have a relative error below 1e-10. Where the frequencies come from periods,
        :math:`f_r = \prod_{j<r} (1 - 1/\pi_j)`, and `exact` gives fractions up to r = 10,000.
        """
        levels, shape = flat(r, "r", 1)
        if not exact:
            return shaped(self._law.tail_after(levels - 1), shape)
        return shaped(
            exact_fractions.evaluate(self._rational(), levels, lambda at: at.tail), shape
        )

    def frequency(self, r: ArrayLike, *, exact: bool = False) -> Any:
        """The frequency :math:`p_r` of type :math:`r`, as accurate as `tail_frequency`."""
        levels, shape = flat(r, "r", 1)
        if not exact:
            return shaped(self._law.frequency(levels), shape)
        periods = self._rational()

        def share(at: exact_fractions.Level) -> Fraction:
            exists = periods.require(at.r) == at.r
            return at.tail / periods.exact(at.r) if exists else Fraction(0)

        return shaped(exact_fractions.evaluate(periods, levels, share), shape)

    def waiting_time(self, r: ArrayLike) -> Any:
        """The time :math:`w_r` at which type :math:`r` first occurs, exactly.

        A random narration answers for its own seed, by reading up to 1e8 tokens.
        """
        levels, shape = flat(r, "r", 1)
        # The largest first, so that an overflow is reported before the other work is done.
        distinct, inverse = np.unique(-levels, return_inverse=True)
        return shaped(self._waiting_time(-distinct)[inverse], shape)

    def num_types(self, t: ArrayLike) -> Any:
        """The exact number :math:`n_t` of distinct types among the first `t` tokens.

        A random narration answers for its own seed, by reading up to 1e8 tokens.
        """
        times, shape = flat(t, "t", 0)
        distinct, inverse = np.unique(times, return_inverse=True)
        return shaped(self._num_types(distinct)[inverse], shape)

    @abstractmethod
    def _tokens(self, n: int, start: int) -> Ints: ...

    @abstractmethod
    def _unknown_mass(self, N: Ints, T: Ints, endless: Mask) -> Floats:
        """The frequency of the types that are above N or absent from the first T tokens.

        It is averaged over the seed. The three arrays are flat and equally long, and
        `endless` marks an infinite T.
        """

    def _span(self, n: Any, start: Any) -> tuple[int, int]:
        """A stretch of time that this narration can reach."""
        n, start = checks.span(n, start)
        if self._seed is not None and start + n >= 2**62:
            raise OverflowError("start + n must be below 2**62 for a random narration")
        return n, start

    def _waiting_time(self, r: Ints) -> Ints:
        return first_occurrences.waiting_time(self._tokens, r, self._law.frequency(r))

    def _num_types(self, t: Ints) -> Ints:
        return first_occurrences.num_types(self._tokens, t)

    def _rational(self) -> Periods:
        if not isinstance(self._law, Periods):
            raise ValueError("exact=True needs frequencies that come from periods")
        return self._law


def flat(values: ArrayLike, name: str, minimum: int) -> tuple[Ints, tuple[int, ...]]:
    checked = checks.counts(values, name, minimum)
    return checked.ravel(), checked.shape
