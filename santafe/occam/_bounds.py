"""What a code length says about a hypothesis: how probable it is, and how wrong it can be."""

import math
import reprlib

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax, xlog1py, xlogy

from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped

_BISECTIONS = 64


def posterior(bits: ArrayLike) -> Floats:
    r"""The probabilities of rival hypotheses, from the lengths of their two-part codes.

    .. math:: P(H \mid D) \propto 2^{-\ell(H) - \ell(D \mid H)}

    Parameters
    ----------
    bits : array
        Each hypothesis's total length, which is infinite if the data rule it out.

    Returns
    -------
    array
        Probabilities that add up to 1. The shortest hypothesis is the most probable.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.occam.posterior([5000, 5002, float("inf")]).round(3)
    array([0.8, 0.2, 0. ])
    """
    lengths = checks.reals(bits, "bits")
    if lengths.ndim != 1 or not np.isfinite(lengths).any():
        raise ValueError(f"bits must be a list with a finite length, not {reprlib.repr(bits)}")
    probabilities: Floats = softmax((lengths.min() - lengths) * math.log(2))
    return probabilities


def occam_bound(
    bits: ArrayLike, T: ArrayLike, *, error: ArrayLike = 0, delta: float = 0.05
) -> float | Floats:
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

    Returns
    -------
    float or array
        A bound on the error that holds with probability at least 1 - `delta`.

    References
    ----------
    Chapter 12 of the book. Langford (2005), "Tutorial on Practical Prediction Theory for
    Classification".

    Examples
    --------
    >>> import santafe as sf
    >>> sf.occam.occam_bound(20, 1000, error=[0, 0.1]).round(4)
    array([0.0167, 0.1639])
    """
    lengths, examples = checks.reals(bits, "bits"), checks.counts(T, "T", 1)
    seen = checks.reals(error, "error", most=1)
    chance = checks.reals(delta, "delta", most=1)
    if chance.ndim or not 0 < chance < 1:
        raise ValueError(f"delta must be one number above 0 and below 1, not {delta}")
    shape = checks.common_shape(bits=lengths, T=examples, error=seen)
    slack = (lengths * math.log(2) - math.log(chance)) / examples
    seen, slack = (np.broadcast_to(x, shape).ravel() for x in (seen, slack))
    return shaped(_invert_divergence(seen, slack), shape)


def _invert_divergence(q: Floats, slack: Floats) -> Floats:
    """The largest p whose Kullback-Leibler divergence from q is at most `slack`."""
    # The divergence is at least (p - q)² / 2p, which brackets even a tiny answer closely.
    room = np.minimum(slack, 1)
    low, high = q, np.minimum(q + np.sqrt(2 * q * room) + 2 * room, 1)
    minus_entropy = xlogy(q, q) + xlog1py(1 - q, -q)
    for _ in range(_BISECTIONS):
        p = (low + high) / 2
        inside = minus_entropy - xlogy(q, p) - xlog1py(1 - q, -p) <= slack
        low, high = np.where(inside, p, low), np.where(inside, high, p)
    bound: Floats = high
    return bound
