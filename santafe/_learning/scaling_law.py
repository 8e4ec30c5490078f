"""The power laws that the memorizer's expected error approaches."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from santafe._narrations import as_narration
from santafe._narrations.base import Narration, theory_of
from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped


@dataclass(frozen=True)
class ScalingLaw:
    r"""The power law :math:`(N_0/N)^{\gamma_N} \vee (T_0/T)^{\gamma_T}`.

    Call it with `N` and `T` to evaluate it.

    Attributes
    ----------
    gamma_N, gamma_T : float
        The exponents of the numbers of parameters and of tokens.
    N_0, T_0 : float
        Their scales.

    References
    ----------
    Chapter 8 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.scaling_law(sf.Multiperiodic(c=1))
    ScalingLaw(gamma_N=1, gamma_T=0.5, N_0=0.5, T_0=0.0795775)
    """

    gamma_N: float
    gamma_T: float
    N_0: float
    T_0: float

    def __call__(self, N: ArrayLike, T: ArrayLike) -> float | Floats:
        """Evaluate the law.

        Parameters
        ----------
        N, T : float or array
            Above 0. They broadcast, and need not be whole.

        Returns
        -------
        float or ndarray
            The larger of the two powers.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> round(sf.scaling_law(sf.Multiperiodic(c=1))(N=100, T=1e9), 6)
        0.005
        """
        sizes, times = checks.positive(N, "N"), checks.positive(T, "T")
        shape = checks.common_shape(N=sizes, T=times)
        # In logarithms: N_0**gamma_N overflows for small c, N_0 / N underflows for large c.
        by_size = self.gamma_N * (math.log(self.N_0) - np.log(sizes))
        by_time = self.gamma_T * (math.log(self.T_0) - np.log(times))
        with np.errstate(over="ignore"):
            errors: Floats = np.exp(np.maximum(by_size, by_time))
        return shaped(errors, shape)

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
    independent draws.

    Parameters
    ----------
    narration : Narration
        One of those three, with a `c` from 0.001 to 1000.

    Returns
    -------
    ScalingLaw
        The two exponents and scales. Call it to evaluate the law.

    References
    ----------
    Chapter 8 of the book, and chapter 9 for random narrations.

    Examples
    --------
    >>> import santafe as sf
    >>> law = sf.scaling_law(sf.Multiperiodic(c=1))
    >>> law.gamma_T, round(1 / law.T_0, 4)
    (0.5, 12.5664)
    """
    theory = theory_of(as_narration(narration))
    if theory.frequencies.c is None:
        raise ValueError("narration must have the standard periods or Zipf's law: give it a c")
    if not 1 / 1000 <= (c := float(theory.frequencies.c)) <= 1000:
        raise ValueError(f"c must lie between 0.001 and 1000 for N_0 and T_0, not {c:g}")
    if theory.log_unseen is None:
        raise ValueError("narration must have aligned hands, random hands or independent draws")
    log_size = theory.frequencies.scaled_log_constant() - c * math.log(2)
    log_time = log_size + (c + 1) * theory.log_unseen(c) - c * math.log(c) - math.log(2)
    return ScalingLaw(1 / c, 1 / (c + 1), math.exp(log_size), math.exp(log_time))
