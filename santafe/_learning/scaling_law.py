"""The memorizer's expected error: exactly, and as a power law."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies.distributions import Zipf
from santafe._frequencies.periods import StandardPeriods
from santafe._narrations.base import Narration
from santafe._narrations.iid import IID
from santafe._narrations.multiperiodic import Multiperiodic
from santafe._utils import checks
from santafe._utils.arrays import INT_MAX, shaped
from santafe._utils.memory import require_memory


def expected_error(narration: Narration, N: ArrayLike, T: ArrayLike) -> Any:
    r"""The error of a :class:`Memorizer` with `N` parameters after `T` tokens, averaged over
    the knowledge.

    It is half the frequency of the facts that the learner lacks. For aligned hands,

    .. math:: \mathbb{E}\,\mathcal{L}(N, T) = \tfrac12 f_{m+1}, \qquad m = \min(N, n_T).

    A random narration is averaged over its seed too, with a relative error below 1e-6 for
    independent draws and 1e-3 for random hands. A type of :math:`2^{62}` or more is never
    learned, as its label does not recur. Random hands under a list or a rule of periods are
    followed exactly for 65,536 levels; after those the relative error can be larger, unless the
    periods are large and change slowly. A tampered clock is simulated, for `T` up to 1e6, until
    the standard error is 1% or 4,096 runs are done.

    `N` and `T` broadcast, and may be ``math.inf``; where both are, the error is 0.

    Examples
    --------
    >>> expected_error(Multiperiodic(c=1), [1, 3, math.inf], 18)
    array([0.25  , 0.125 , 0.0625])
    """
    checks.instance(narration, Narration, "narration")
    sizes, unlimited = checks.counts_or_infinity(N, "N")
    times, endless = checks.counts_or_infinity(T, "T")
    shape = checks.common_shape(N=sizes, T=times)
    require_memory(100 * math.prod(shape), f"a grid of N and T with shape {shape}")
    # No facts at all stand in for all facts, whose error is known without asking.
    perfect = unlimited & endless
    sizes = np.where(unlimited & ~endless, INT_MAX, sizes)
    sizes, times, endless = np.broadcast_arrays(sizes, times, endless)
    mass = narration._unknown_mass(sizes.ravel(), times.ravel(), endless.ravel())
    return shaped(np.where(perfect.ravel(), 0, mass / 2), shape)


def expected_cross_entropy(narration: Narration, N: ArrayLike, T: ArrayLike) -> Any:
    """The same learner's expected cross entropy, in bits a statement.

    An unknown fact costs one bit and a known one none, so it is twice :func:`expected_error`.
    """
    return 2 * expected_error(narration, N, T)


@dataclass(frozen=True)
class ScalingLaw:
    r"""The power law :math:`(N_0/N)^{\gamma_N} \vee (T_0/T)^{\gamma_T}`.

    Call it with `N` and `T`, which broadcast and need not be whole, to evaluate it.
    """

    gamma_N: float
    """The exponent of the number of parameters."""
    gamma_T: float
    """The exponent of the number of tokens."""
    N_0: float
    """The scale of the number of parameters."""
    T_0: float
    """The scale of the number of tokens."""

    def __call__(self, N: ArrayLike, T: ArrayLike) -> Any:
        sizes, times = checks.positive(N, "N"), checks.positive(T, "T")
        shape = checks.common_shape(N=sizes, T=times)
        # In logarithms: N_0**gamma_N overflows for small c, N_0 / N underflows for large c.
        by_size = self.gamma_N * (math.log(self.N_0) - np.log(sizes))
        by_time = self.gamma_T * (math.log(self.T_0) - np.log(times))
        with np.errstate(over="ignore"):
            return shaped(np.exp(np.maximum(by_size, by_time)), shape)

    def __repr__(self) -> str:
        fields = (f"{name}={value:.6g}" for name, value in vars(self).items())
        return f"ScalingLaw({', '.join(fields)})"

    def _repr_latex_(self) -> str:
        def power(scale: float, variable: str, exponent: float) -> str:
            digits, _, tens = f"{scale:.4g}".partition("e")
            number = rf"{digits} \cdot 10^{{{int(tens)}}}" if tens else digits
            return rf"\left(\frac{{{number}}}{{{variable}}}\right)^{{{exponent:.4g}}}"

        terms = power(self.N_0, "N", self.gamma_N), power(self.T_0, "T", self.gamma_T)
        return rf"$\displaystyle {terms[0]} \vee {terms[1]}$"


def scaling_law(narration: Narration) -> ScalingLaw:
    r"""The two power laws that :func:`expected_error` approaches, as :math:`T \to \infty` and
    as :math:`N \to \infty`. With aligned hands, their maximum is right in between too.

    With :math:`F = \lim f_r r^{1/c}` and :math:`\gamma = 1/(c+1)`,

    .. math::

        \gamma_N = \frac1c, \quad \gamma_T = \gamma, \quad N_0 = (F/2)^c, \quad
        T_0 = (u/2)^{c+1} (F/c)^c,

    where :math:`u` is :math:`c\,\Gamma(\gamma)^{-1/c}` for aligned hands,
    :math:`c(c+1)/(c+2)` for random hands, and :math:`c\,\gamma\,\Gamma(\gamma)` for
    independent draws. Other narrations are refused.

    Examples
    --------
    >>> law = scaling_law(Multiperiodic(c=1))
    >>> law.gamma_T, round(1 / law.T_0, 4)
    (0.5, 12.5664)
    """
    checks.instance(narration, Narration, "narration")
    frequencies = narration._law
    if not isinstance(frequencies, StandardPeriods | Zipf):
        raise ValueError("narration must have the standard periods or Zipf's law: give it a c")
    if not 1 / 1000 <= (c := float(frequencies.c)) <= 1000:
        raise ValueError(f"c must lie between 0.001 and 1000 for N_0 and T_0, not {c:g}")
    if isinstance(narration, IID):
        log_unseen = math.log(c / (c + 1)) + math.lgamma(1 / (c + 1))
    elif isinstance(narration, Multiperiodic) and narration.seed is not None:
        log_unseen = math.log(c * (c + 1) / (c + 2))
    elif _aligned(narration):
        log_unseen = math.log(c) - math.lgamma(1 / (c + 1)) / c
    else:
        raise ValueError("narration must have aligned hands, random hands or independent draws")
    log_size = frequencies.scaled_log_constant() - c * math.log(2)
    log_time = log_size + (c + 1) * log_unseen - c * math.log(c) - math.log(2)
    return ScalingLaw(1 / c, 1 / (c + 1), math.exp(log_size), math.exp(log_time))


def optimal_size(
    narration: Multiperiodic, *, T: ArrayLike | None = None, compute: ArrayLike | None = None
) -> Any:
    r"""The smallest `N` with the least expected error, exactly, for aligned hands.

    Parameters
    ----------
    narration : Multiperiodic
    T : int or array, optional
        A number of tokens. The best size is then :math:`n_T`.
    compute : int or array, optional
        In place of `T`, a budget for :math:`N \cdot T`, which may pass int64. The best size is
        the largest with :math:`N w_N \le` `compute`, trained on :math:`T = w_N` tokens.

    Examples
    --------
    >>> optimal_size(Multiperiodic(c=1), compute=1000)
    14
    """
    checks.instance(narration, Narration, "narration")
    if not _aligned(narration):
        raise ValueError("narration must have aligned hands: Multiperiodic without `hands`")
    if T is not None and compute is None:
        return narration.num_types(checks.counts(T, "T"))
    if compute is None or T is not None:
        raise ValueError("give exactly one of T and compute")
    budgets = np.array(compute, dtype=object)
    sizes = [_affordable(narration, checks.whole(x, "compute")) for x in budgets.flat]
    return shaped(np.array(sizes, dtype=np.int64), budgets.shape)


def _affordable(narration: Multiperiodic, budget: int) -> int:
    def fits(size: int) -> bool:
        if narration._law.require(size) < size:
            return False
        try:
            return bool(size * narration.waiting_time(size) <= budget)
        except OverflowError:
            if size * 2**63 > budget:
                return False
            raise OverflowError(
                "compute is so large that the best T is past 2**63 - 1"
            ) from None

    def known_to_fit(size: int) -> bool:
        """A probe may overshoot the end of a list that is long enough for the answer."""
        return narration._law.readable(size) and fits(size)

    # Any T within int64 pays for this size, so a budget that is too large fails here at once.
    low = budget // 2**63 if narration.c is not None else 0
    low = low if low and fits(low) else 0
    high = 2 * low + 1
    while known_to_fit(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if known_to_fit(middle) else (low, middle)
    narration._law.require(high)
    return low


def _aligned(narration: Narration) -> bool:
    return (
        isinstance(narration, Multiperiodic)
        and narration._hands is None
        and narration.seed is None
    )
