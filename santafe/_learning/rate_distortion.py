"""The least error that N bits allow, by reverse water-filling.

With a multiplier λ on the bits, fact r is best kept with the error D = 1 / (1 + exp(x)), where
x = p_r / λ. The search is for the level log λ at which the facts use N bits in all.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from santafe._narrations import as_narration
from santafe._narrations.base import Narration, theory_of
from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped
from santafe._utils.memory import require_memory

_LN2 = math.log(2)
# Past x = exp(7) a fact is kept perfectly, as far as floats can tell.
_SURE = 7.0
# Below this many bits the gain, at most (N / 2)**0.5, is lost in the rounding of 1/2.
_NO_BITS = 1e-36
# How much of the answer may hang on the types past the last block.
_UNREAD = 1e-4
# More blocks than this are pooled where their log frequencies agree to the width.
_MANY, _WIDTH = 2**17, 2**-15


def rate_distortion(narration: Narration, N: ArrayLike) -> float | Floats:
    r"""The least expected error of any learner that has `N` bits and endless data.

    It is the distortion-rate function of the knowledge, with :math:`h` the binary entropy:

    .. math::

        \mathcal{L}^*(N) = \min \sum_r p_r D_r \quad \text{subject to} \quad
        \sum_r \bigl(1 - h(D_r)\bigr) \le N.

    The minimum is at :math:`D_r = 1 / (1 + e^{p_r / \lambda})`, so every fact gets a share of
    a bit. No learner does better. Coding many facts together comes close when many share the
    bits; for a small `N` the bound need not be attained.

    The relative error is below 1e-6 for :math:`c \ge 1/2` and :math:`N \le 10^{12}`, and for
    a finite alphabet unless `N` is within 1e-6 of its size. Types past :math:`2^{62}`, or past
    those to which a rule is read, get no bits. Where that could cost a relative 1e-4, given
    that they are no more frequent than the last type read, `N` is refused.

    Parameters
    ----------
    narration : Narration
        Gives the frequencies.
    N : float or array
        Bits. They need not be whole, and may be 0 or ``math.inf``.

    Returns
    -------
    float or ndarray
        The least chance of a wrong guess.

    References
    ----------
    Chapter 9 of the book.

    Examples
    --------
    >>> import math, santafe as sf
    >>> sf.rate_distortion(sf.Multiperiodic(c=1), [0, 1, 10, math.inf]).round(4)
    array([0.5   , 0.213 , 0.0377, 0.    ])
    """
    narration = as_narration(narration)
    sizes = checks.reals(N, "N")
    if np.isinf(sizes[np.asarray(N, dtype=object) != math.inf]).any():
        raise OverflowError("N must be within the range of floats, or math.inf")
    require_memory(64 * sizes.size, f"N of shape {sizes.shape}")
    distinct, inverse = np.unique(sizes.ravel(), return_inverse=True)
    errors: Floats = np.where(distinct < _NO_BITS, 0.5, 0)
    if (wanted := np.flatnonzero((distinct >= _NO_BITS) & (distinct < math.inf))).size:
        blocks = theory_of(narration).frequencies.blocks()
        filling = _WaterFilling(blocks.size.astype(np.float64), blocks.mass, blocks.rest)
        # The largest first, so that a refusal comes before the other work is done.
        for i in wanted[::-1]:
            errors[i] = filling.least_error(float(distinct[i]))
    return shaped(errors[inverse], sizes.shape)


class _WaterFilling:
    """Blocks of equally frequent facts, and the mass `rest` of others that get no bits."""

    def __init__(self, size: Floats, mass: Floats, rest: float) -> None:
        used = mass > 0
        size, mass = size[used], mass[used]
        self.last_log_p = math.log(mass[-1]) - math.log(size[-1])
        if size.size > _MANY:
            _, pools = np.unique((np.log(mass) - np.log(size)) // _WIDTH, return_inverse=True)
            size, mass = (
                np.bincount(pools, size).astype(float),
                np.bincount(pools, mass).astype(float),
            )
        self.size, self.mass, self.rest = size, mass, rest
        self.log_p = np.log(mass) - np.log(size)

    def least_error(self, N: float) -> float:
        error = self.rest / 2
        # What the unread facts could gain: by Pinsker's inequality, (N Σ p**2 / 2)**0.5.
        gain = min(error, math.sqrt(N * error) * math.exp(self.last_log_p / 2))
        if self.size.sum() > N:
            level = self._level(N)
            error += float(np.sum(self.mass * _distortion(self._x(level))))
            # Net of the price of its bits, each also gains no more than p x / 8.
            gain = min(gain, self.rest * math.exp(min(self.last_log_p - level, _SURE)) / 8)
        if gain > _UNREAD * error:
            raise ValueError(
                f"N must be smaller than {N:g}, whose bits would reach past the "
                f"{self.size.sum():,.0f} types that can be read from this narration"
            )
        return min(error, 0.5)  # the masses sum to 1 only as nearly as floats do

    def _x(self, level: float) -> Floats:
        x: Floats = np.exp(np.minimum(self.log_p - level, _SURE))
        return x

    def _level(self, N: float) -> float:
        # SciPy's optimizers take longer to import than the whole package.
        from scipy.optimize import brentq

        def excess(level: float) -> float:
            return math.log(np.sum(self.size * _rate(self._x(level))) / N)

        # At the lower end all facts are kept. At the upper, 1 - h(D) < x**2 / 5 leaves bits
        # over, since the squares of the frequencies sum to less than the largest.
        return float(
            brentq(
                excess,
                self.log_p.min() - _SURE,
                (self.log_p.max() - math.log(N)) / 2,
                xtol=1e-14,
                maxiter=1000,
            )
        )


def _distortion(x: Floats) -> Floats:
    odds: Floats = np.exp(-x)
    return odds / (1 + odds)


def _rate(x: Floats) -> Floats:
    """1 - h(D), in a form for each side of x = 1 that does not cancel there."""
    rates = np.empty_like(x)
    faint = x < 1
    bias = np.tanh(x[faint] / 2)
    rates[faint] = (x[faint] * bias + np.log1p(-(bias**2))) / (2 * _LN2)
    clear = x[~faint]
    rates[~faint] = 1 - (np.log1p(np.exp(-clear)) + clear * _distortion(clear)) / _LN2
    return rates
