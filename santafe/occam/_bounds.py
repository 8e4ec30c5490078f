"""What a code length says about a hypothesis: how probable it is, and how wrong it can be."""

import math
import reprlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax, xlog1py, xlogy

from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped

_HALVINGS = 64


def posterior(bits: ArrayLike) -> Any:
    r"""The probabilities of rival hypotheses, from the lengths of their two-part codes.

    .. math:: P(H \mid D) \propto 2^{-\ell(H) - \ell(D \mid H)}

    The shortest is the most probable. A hypothesis that the data rule out has infinite length.

    Examples
    --------
    >>> posterior([5000, 5002, math.inf]).round(3)
    array([0.8, 0.2, 0. ])
    """
    lengths = _reals(bits, "bits")
    if lengths.ndim != 1 or not np.isfinite(lengths).any():
        raise ValueError(f"bits must be a list with a finite length, not {reprlib.repr(bits)}")
    return softmax((lengths.min() - lengths) * math.log(2))


def occam_bound(
    bits: ArrayLike, T: ArrayLike, *, error: ArrayLike = 0, delta: float = 0.05
) -> Any:
    r"""How large the true error of a hypothesis can be, given its length and its record.

    If a hypothesis of :math:`\ell` bits gets all of :math:`T` examples right, its error is
    at most

    .. math:: 1 - (\delta\, 2^{-\ell})^{1/T} \le \frac{\ell \log 2 + \log(1/\delta)}{T}.

    The left side is returned. If it gets a share :math:`q` wrong, the result is the largest
    :math:`p` with :math:`q \log\frac{q}{p} + (1-q) \log\frac{1-q}{1-p}` at most the right
    side. The first three arguments broadcast.

    Parameters
    ----------
    bits : float or array
        The length of the hypothesis, in a prefix code chosen before the data were seen.
    T : int or array
        The number of examples. They must be drawn independently, as the test's will be.
    error : float or array
        The share of them that the hypothesis gets wrong.
    delta : float
        The chance of a sample so unlucky that the bound fails for any hypothesis.

    Examples
    --------
    >>> round(occam_bound(20, 1000), 4), round(occam_bound(20, 1000, error=0.1), 4)
    (0.0167, 0.1639)
    """
    lengths, examples = _reals(bits, "bits"), checks.counts(T, "T", 1)
    seen = _reals(error, "error", most=1)
    chance = _reals(delta, "delta", most=1)
    if chance.ndim or not 0 < chance < 1:
        raise ValueError(f"delta must be one number above 0 and below 1, not {delta}")
    shape = checks.common_shape(bits=lengths, T=examples, error=seen)
    slack = (lengths * math.log(2) - math.log(chance)) / examples
    seen, slack = (np.broadcast_to(x, shape).ravel() for x in (seen, slack))
    return shaped(_invert_divergence(seen, slack), shape)


def _invert_divergence(q: Floats, slack: Floats) -> Floats:
    # The divergence is at least (p - q)² / 2p, which brackets even a tiny answer closely.
    room = np.minimum(slack, 1)
    low, high = q, np.minimum(q + np.sqrt(2 * q * room) + 2 * room, 1)
    own = xlogy(q, q) + xlog1py(1 - q, -q)
    for _ in range(_HALVINGS):
        p = (low + high) / 2
        inside = own - xlogy(q, p) - xlog1py(1 - q, -p) <= slack
        low, high = np.where(inside, p, low), np.where(inside, high, p)
    bound: Floats = high
    return bound


def _reals(values: Any, name: str, most: float = math.inf) -> Floats:
    rule = "a number ≥ 0" if most == math.inf else f"a number from 0 to {most:g}"
    array = checks.as_array(values, name)
    if array.dtype.kind not in "iuf":
        checked = [checks.number(x, name, rule) for x in array.ravel().tolist()]
        array = np.reshape([checks.real(x) for x in checked], array.shape)
    reals: Floats = array.astype(np.float64)
    if (wrong := reals[~((reals >= 0) & (reals <= most))]).size:
        raise ValueError(f"{name} must be {rule}, not {wrong[0]}")
    return reals
