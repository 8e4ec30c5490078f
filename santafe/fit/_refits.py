"""The same fit on other selections of the runs. Each refit starts from the fit to them all."""

import math

import numpy as np

from santafe._utils.arrays import Floats, Ints, Mask
from santafe.fit import _search
from santafe.fit._forms import Problem

_MOST_LEFT_OUT = 300
_HELD_OUT_SHARE = 1 / 5


def bootstrap(problem: Problem, point: Floats, resamples: int, seed: int) -> Floats:
    """A row for each resample of the runs."""
    generator, size = np.random.default_rng(seed), problem.y.size
    slopes = problem.slopes(point)
    rank = _rank(slopes)
    refits: list[Floats] = []
    while len(refits) < resamples:
        runs = generator.integers(size, size=size)
        # A resample that leaves a direction free would stay at the start, and look precise.
        if _rank(slopes[:, runs]) >= rank:
            refits.append(_search.descend(problem.take(runs), point))
    return np.array(refits)


def _rank(slopes: Floats) -> int:
    return int(np.linalg.matrix_rank(slopes, tol=1e-9))


def leave_one_out(
    problem: Problem, point: Floats, coordinates: list[int]
) -> tuple[Ints, Floats]:
    """Runs, and for each how these coordinates of the point move without it."""
    all_runs = np.arange(problem.y.size)
    huber_slopes = _search.huber_slope(problem.residuals(point))
    linear_shifts = np.linalg.pinv(problem.slopes(point).T)[coordinates] * huber_slopes
    runs = np.sort(np.argsort(-np.abs(linear_shifts).max(axis=0))[:_MOST_LEFT_OUT])
    refits = [_search.descend(problem.take(all_runs != run), point) for run in runs]
    return runs, (np.array(refits) - point)[:, coordinates]


def largest_fifth(problem: Problem) -> tuple[Mask, float]:
    """The runs to hold out, and how many times the largest exceeds the largest of the rest.

    Runs of one size stay together, so that no seed is predicted from its twin.
    """
    sizes = problem.x.sum(axis=0)
    ordered = np.sort(sizes)
    cuts = np.flatnonzero(np.diff(ordered) > 1e-6)
    if not cuts.size:
        raise ValueError("no run is larger than the others, so none can be held out")
    cut = cuts[np.abs(sizes.size - 1 - cuts - _HELD_OUT_SHARE * sizes.size).argmin()]
    return sizes > ordered[cut], math.exp(ordered[-1] - ordered[cut])
