"""The same fit on other selections of the runs. Each refit starts from the fit to them all."""

import math

import numpy as np

from santafe._utils.arrays import Floats, Ints, Mask
from santafe.fit import _search
from santafe.fit._forms import Problem

_MOST_LEFT_OUT = 300
_HELD_OUT = 1 / 5


def bootstrap(problem: Problem, point: Floats, resamples: int, seed: int) -> Floats:
    """A row for each resample of the runs."""
    generator, size = np.random.default_rng(seed), problem.y.size
    slopes = problem.log_loss(point, problem.x)[1]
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


def leave_one_out(problem: Problem, point: Floats, places: list[int]) -> tuple[Ints, Floats]:
    """Runs, and for each how these coordinates of the point move without it."""
    everyone = np.arange(problem.y.size)
    pulls = np.clip(problem.residuals(point), -_search.DELTA, _search.DELTA)
    linear = np.linalg.pinv(problem.log_loss(point, problem.x)[1].T)[places] * pulls
    runs = np.sort(np.argsort(-np.abs(linear).max(axis=0))[:_MOST_LEFT_OUT])
    refits = [_search.descend(problem.take(everyone != run), point) for run in runs]
    return runs, (np.array(refits) - point)[:, places]


def largest_fifth(problem: Problem) -> tuple[Mask, float]:
    """The runs to hold out, and how many times the largest exceeds the largest of the rest.

    Runs of one size stay together, so that no seed is predicted from its twin.
    """
    sizes = problem.x.sum(axis=0)
    ordered = np.sort(sizes)
    cuts = np.flatnonzero(np.diff(ordered) > 1e-6)
    if not cuts.size:
        raise ValueError("no run is larger than the others, so none can be held out")
    cut = cuts[np.abs(sizes.size - 1 - cuts - _HELD_OUT * sizes.size).argmin()]
    return sizes > ordered[cut], math.exp(ordered[-1] - ordered[cut])
