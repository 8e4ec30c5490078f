"""A discrete power law fitted to counts, after Clauset, Shalizi and Newman (2009)."""

from collections.abc import Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from santafe._utils import checks
from santafe._utils.arrays import Floats
from santafe.fit._power_law_tails import Tail, Tails
from santafe.fit._power_law_zeta import draw, variance_of_log


@dataclass(frozen=True)
class PowerLaw:
    r"""The law :math:`P(x) = x^{-\alpha} / \zeta(\alpha, x_{\min})`, from :func:`power_law`.

    Attributes
    ----------
    alpha
        The exponent of greatest likelihood.
    xmin
        The least count to which the law applies.
    standard_error
        That of `alpha`, from the Fisher information, with `xmin` taken as known.
    ks_distance
        The largest gap between the distribution functions of the tail and of the law.
    tail_size
        How many counts are at least `xmin`.
    p_value
        How often a true power law fits as badly; None without a bootstrap. A value below
        0.1 speaks against the law, and a larger one does not prove it.
    """

    alpha: float
    xmin: int
    standard_error: float
    ks_distance: float
    tail_size: int
    p_value: float | None


def _has_fit(values: Floats, xmin: float | None) -> bool:
    return bool(values[-1] > (values[0] if xmin is None else xmin))


def _imitation(
    values: Floats, times: Floats, tail: Tail, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """As many counts again: like the data below xmin, and from the law above."""
    body, total = values < tail.xmin, times.sum()
    *below, in_tail = rng.multinomial(int(total), np.append(times[body], tail.size) / total)
    drawn, drawn_times = draw(tail.alpha, tail.xmin, in_tail, rng)
    values, times = np.append(values[body], drawn), np.append(below, drawn_times)
    values, where = np.unique(values[times > 0], return_inverse=True)
    return values, np.bincount(where, times[times > 0]).astype(np.float64)


def _p_value(
    values: Floats, times: Floats, xmin: float | None, tail: Tail, samples: int, seed: int
) -> float:
    rng = np.random.default_rng(seed)
    done = as_bad = 0
    while done < samples:
        imitation = _imitation(values, times, tail, rng)
        # The data had a fit, so they are compared with samples that have one.
        if _has_fit(imitation[0], xmin):
            done += 1
            as_bad += Tails(*imitation, xmin).closest().distance >= tail.distance * (1 - 1e-9)
    return (as_bad + 1) / (samples + 1)


def _distinct(counts: Any) -> tuple[Floats, Floats]:
    if isinstance(counts, Mapping):
        counts = counts.values()
    if isinstance(counts, ValuesView | Iterator):
        counts = list(counts)
    array = checks.counts(counts, "counts", 1)
    if array.ndim != 1:
        raise ValueError(f"counts must be a flat list, not of shape {array.shape}")
    if not array.size:
        raise ValueError("counts is empty")
    values, times = np.unique(array.astype(np.float64), return_counts=True)
    return values, times.astype(np.float64)


def power_law(
    counts: Iterable[float] | Mapping[Any, int],
    *,
    xmin: int | None = None,
    bootstrap: int = 0,
    seed: int = 0,
) -> PowerLaw:
    r"""Fit a discrete power law to the large counts.

    The exponent maximises the exact likelihood of the :math:`n` counts from
    :math:`x_{\min}` on, over all :math:`\alpha > 1`:

    .. math:: -n \ln \zeta(\alpha, x_{\min}) - \alpha \sum_i \ln x_i.

    Parameters
    ----------
    counts
        Whole numbers from 1, such as how often each word occurs, or a mapping to them.
    xmin
        Where the law begins. By default, the count that gives the least
        Kolmogorov–Smirnov distance.
    bootstrap
        How many synthetic samples to fit for the p-value. 2,500 give it to about 0.01.
    seed
        The seed of those samples.
    """
    start = None if xmin is None else float(checks.count(xmin, "xmin", 1))
    samples, seed = checks.count(bootstrap, "bootstrap"), checks.whole(seed, "seed")
    values, times = _distinct(counts)
    if not _has_fit(values, start):
        raise ValueError(
            f"every count is {values[0]:.0f}, so the likelihood grows with alpha for ever"
            if start is None
            else f"xmin must be below the largest count, {values[-1]:.0f}, not {start:.0f}"
        )
    tail = Tails(values, times, start).closest()
    return PowerLaw(
        alpha=tail.alpha,
        xmin=int(tail.xmin),
        standard_error=float((tail.size * variance_of_log(tail.alpha, tail.xmin)) ** -0.5),
        ks_distance=tail.distance,
        tail_size=tail.size,
        p_value=_p_value(values, times, start, tail, samples, seed) if samples else None,
    )
