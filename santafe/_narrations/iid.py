"""The narration that draws its tokens independently."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from santafe._frequencies.distributions import Listed, Zipf
from santafe._frequencies.periods import StandardPeriods
from santafe._kernels import independent_tokens, random_numbers
from santafe._narrations import unknown_mass
from santafe._narrations.base import Narration
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, Mask
from santafe._utils.threads import run_in_pieces

_TABULATED = 2**10
_DRAWS_AT_A_TIME = 2**17
_ONE = 2**63

_Table = tuple[NDArray[np.uint64], Ints]


class IID(Narration):
    r"""Tokens drawn independently, as in the models of Hutter and of Michaud et al.

    The methods are those of every narration. A type of :math:`2^{62}` or more at time
    :math:`t` is labelled :math:`2^{62} + t`.

    Parameters
    ----------
    c : float or Fraction, optional
        Between 0.01 and 1000. The tail frequency falls like :math:`r^{-1/c}`; those authors
        write :math:`\alpha` for :math:`1/c`.
    law : str
        With ``"clock"``, the frequencies are those of ``Multiperiodic(c)``. With ``"zipf"``,
        :math:`p_r = r^{-(1+1/c)} / \zeta(1+1/c)`.
    probabilities : array, optional
        In place of `c`, the probabilities of the types 1, 2, ..., which must add up to 1.
    seed : int
        Token :math:`t` is a function of the seed and :math:`t` alone.

    Examples
    --------
    >>> IID(c=1).tail_frequency([1, 2, 4])
    array([1.  , 0.5 , 0.25])
    >>> IID(probabilities=[0, 1]).tokens(3)
    array([2, 2, 2])
    """

    def __init__(
        self,
        c: float | Fraction | None = None,
        *,
        law: Literal["clock", "zipf"] = "clock",
        probabilities: ArrayLike | None = None,
        seed: int = 0,
    ) -> None:
        if not isinstance(law, str) or law not in ("clock", "zipf"):
            raise ValueError(f"law must be 'clock' or 'zipf', not {law!r}")
        if (c is None) == (probabilities is None):
            raise ValueError("give exactly one of c and probabilities")
        self._seed = checks.whole(seed, "seed")
        self._key = random_numbers.derive_key(self._seed, b"draws")
        if c is not None:
            slope = checks.random_slope(checks.slope(c))
            self._law = Zipf(slope) if law == "zipf" else StandardPeriods(slope)
            self._table = _zipf_table(slope) if law == "zipf" else _clock_table(slope)
        elif law == "zipf":
            raise ValueError("law='zipf' needs c, not probabilities")
        else:
            self._law = Listed(checks.distribution(probabilities, "probabilities"))
            self._table = _guided(self._law.tails * float(_ONE))

    def __repr__(self) -> str:
        return f"IID({self._law!r}, seed={self._seed})"

    def _tokens(self, n: int, start: int) -> Ints:
        out, law = np.empty(n, dtype=np.int64), self._law

        def fill(piece: slice) -> Iterator[None]:
            where = start + piece.start, out[piece]
            independent_tokens.look_up(self._key, *self._table, *where)
            if isinstance(law, StandardPeriods):
                independent_tokens.deepen_standard(law.slope, self._key, _TABULATED + 1, *where)
            elif isinstance(law, Zipf):
                independent_tokens.deepen_zipf(float(law.c), self._key, _TABULATED + 1, *where)
            yield

        run_in_pieces(fill, n, _DRAWS_AT_A_TIME)
        return out

    def _unknown_mass(self, N: Ints, T: Ints, endless: Mask) -> Floats:
        return unknown_mass.independent(self._law, N, T, endless)


def _guided(tails: Any) -> _Table:
    """The tails f_1, f_2, ... as integers, and the first type in each of many equal cells."""
    tails = np.append(np.array(tails, dtype=np.uint64), np.uint64(0))
    bits = (2 * tails.size).bit_length()
    tops = (np.arange(1, 2**bits + 1, dtype=np.uint64) << np.uint64(63 - bits)) - np.uint64(1)
    return tails, tails.size - np.searchsorted(tails[::-1], tops, side="right")


# These two tables use no floats of the system's, so that every machine has the same.
@lru_cache(maxsize=32)
def _clock_table(c: Fraction) -> _Table:
    tails = [_ONE << 64]
    for period in StandardPeriods(c).first(_TABULATED).tolist():
        tails.append(tails[-1] - tails[-1] // period)
    return _guided([tail >> 64 for tail in tails])


@lru_cache(maxsize=32)
def _zipf_table(c: Fraction) -> _Table:
    import mpmath  # slow to import

    exact = mpmath.MPContext()
    exact.prec = 128
    exponent = 1 + exact.mpf(c.denominator) / c.numerator
    sums = [exact.zeta(exponent, _TABULATED + 1)]
    for r in range(_TABULATED, 0, -1):
        sums.append(sums[-1] + exact.power(r, -exponent))
    return _guided([int(tail / sums[-1] * _ONE) for tail in reversed(sums)])
