"""Fitted exponents, each with the range that it was fitted on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from santafe._utils.arrays import Floats

_EXPONENT_BOUNDS = 0.0, 10.0


class NoExponent(ValueError):
    """The text is too short for an exponent, or follows no power law.

    References
    ----------
    Chapter 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> try:
    ...     sf.text.count("To be, or not to be").heaps()
    ... except sf.text.NoExponent as reason:
    ...     print(reason)
    not enough text: a fit from token 1,000 needs 10,000 tokens, and the range has 6
    """


@dataclass(frozen=True, repr=False)
class Exponent:
    """The exponent of a power law, and how it was measured.

    There is no standard error, since on real text the choice of range matters far more than
    chance. Look at `halves`: for a true power law they agree.

    Attributes
    ----------
    value : float
        The exponent.
    range : tuple
        The lowest and highest rank, or number of tokens, in the fit.
    halves : tuple
        The exponent on the lower and upper half of that range, on a logarithmic axis.
    c : float or None
        The :math:`c` of a Santa Fe process with this exponent, if there is one.
    tokenizer : str
        ``"words"``, ``"whitespace"``, ``"characters"``, ``"ids"`` or ``"given"``.
    shift : float
        Mandelbrot's shift :math:`q` of the ranks. It is 0 for the other laws.

    References
    ----------
    Chapter 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.text.count(sf.Multiperiodic(c=2).tokens(50_000)).heaps()
    <Exponent: 0.668 on 1,000 to 50,000 (ids); halves 0.67, 0.67; c = 2.01>
    """

    value: float
    range: tuple[int, int]
    halves: tuple[float, float]
    c: float | None
    tokenizer: str
    shift: float = 0.0

    def __repr__(self) -> str:
        (low, high), (lower, upper) = self.range, self.halves
        shift = f", q = {self.shift:.2f}" if self.shift else ""
        implied = "no c" if self.c is None else f"c = {self.c:.2f}"
        return (
            f"<Exponent: {self.value:.3f}{shift} on {low:,} to {high:,} ({self.tokenizer}); "
            f"halves {lower:.2f}, {upper:.2f}; {implied}>"
        )


def power_growth(x: NDArray[Any], y: NDArray[Any], tokenizer: str) -> Exponent:
    """The least-squares slope of log y on log x, at points evenly spaced in log x."""
    parts = slice(None), slice(x.size // 2 + 1), slice((x.size - 1) // 2, None)
    beta, lower, upper = (_slope(np.log(x[part]), np.log(y[part])) for part in parts)
    c = beta / (1 - beta) if 0 < beta < 1 else None
    return Exponent(beta, (int(x[0]), int(x[-1])), (lower, upper), c, tokenizer)


def _slope(x: Floats, y: Floats) -> float:
    # In this form a flat line has the slope 0 and the diagonal 1, with no rounding.
    centred = x - x.mean()
    return float(np.sum(centred * (y - y[0])) / np.sum(centred * (x - x[0])))


def zipf_mandelbrot(counts: NDArray[Any], first: int, tokenizer: str) -> Exponent:
    """The likeliest law (r + q)**-s for the falling counts of the ranks from `first` on."""
    last = first + counts.size - 1
    ranks = np.arange(first, last + 1.0)

    def likeliest(shift: float, part: Any = slice(None)) -> Any:
        logs = np.log(ranks[part] + shift)
        mean = np.average(logs, weights=counts[part])
        return optimize.minimize_scalar(
            lambda s: special.logsumexp(-s * (logs - mean)),
            bounds=_EXPONENT_BOUNDS,
            method="bounded",
            options={"xatol": 1e-8},
        )

    # The search is over log(1 + q), as q may lie anywhere above -1.
    best = optimize.minimize_scalar(
        lambda x: likeliest(np.expm1(x)).fun,
        bounds=(-3, np.log(last)),
        method="bounded",
        options={"xatol": 1e-6},
    )
    shift = float(np.expm1(best.x))
    s = float(likeliest(shift).x)
    # A shift near the last rank leaves no straight part, and imitates an exponential.
    if last + shift < 5 * (first + shift) or s > _EXPONENT_BOUNDS[1] - 0.01:
        raise NoExponent(
            f"no power law: ranks {first:,} to {last:,} have no straight stretch on "
            "logarithmic axes"
        )
    middle = max(int(np.sqrt((first + shift) * (last + shift)) - shift) - first, 1)
    lower, upper = (
        likeliest(shift, half).x for half in (slice(middle + 1), slice(middle, None))
    )
    c = 1 / (s - 1) if s > 1 else None
    return Exponent(s, (first, last), (float(lower), float(upper)), c, tokenizer, shift)
