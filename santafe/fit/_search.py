"""The least Huber loss, found with no starting point from the user.

Once the exponents are fixed, a power of the loss is linear in the other parameters. So a grid
over the exponents alone, with a linear solve at each node, says where SciPy should start.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy import optimize, special

from santafe._utils.arrays import Floats
from santafe.fit._forms import Problem

DELTA = 1e-3
EXPONENT_RANGE = 1e-3, 10.0

_LEVEL_RANGE = -100.0, 100.0
_FLOOR_RANGE = 0.0, 100.0
_NO_FLOOR = 1e-9  # what rounding leaves of an E that has reached its bound
_GRID = np.geomspace(0.02, 3, 16)
_BLOCKS = 4
_SHARPEST = 0.1  # stands in for the maximum, whose softness is 0
_FAINTEST = 1e-2  # a term that starts at nothing has no slope to grow by


def objective(problem: Problem, point: Floats) -> float:
    return float(special.huber(DELTA, problem.residuals(point)).sum())


def minima(problem: Problem) -> list[Floats]:
    """Local minima from across the range of exponents, the best first."""
    found = [descend(problem, start) for start in _starts(problem)]
    return sorted(found, key=lambda point: objective(problem, point))


def descend(problem: Problem, start: Floats) -> Floats:
    """The local minimum below `start`."""
    bounds = [_LEVEL_RANGE, EXPONENT_RANGE] * len(problem.x)
    bounds += [_FLOOR_RANGE] * problem.has_floor
    # In these units the objective is near the mean absolute residual. Left as a sum of order
    # DELTA, it would meet any ordinary tolerance long before the minimum.
    unit = DELTA * problem.y.size

    def value_and_gradient(point: Floats) -> tuple[float, Floats]:
        log_loss, slopes = problem.log_loss(point, problem.x)
        excess = log_loss - problem.y
        pull = np.minimum(np.maximum(excess, -DELTA), DELTA)
        return float(pull @ (excess - pull / 2)) / unit, slopes @ pull / unit

    result = optimize.minimize(
        value_and_gradient,
        start,
        jac=True,
        method="SLSQP",
        bounds=bounds,
        options={"ftol": 1e-12, "maxiter": 400},
    )
    if not (result.success or result.fun < value_and_gradient(start)[0]):
        return start
    point: Floats = np.clip(result.x, *np.transpose(bounds))
    if problem.has_floor and point[-1] < _NO_FLOOR:
        point[-1] = 0
    return point


def _starts(problem: Problem) -> Iterator[Floats]:
    """The best node of each block of the grid, so that rival minima are all visited."""
    for block in itertools.product(np.split(_GRID, _BLOCKS), repeat=len(problem.x)):
        nodes = [_solve(problem, np.array(node)) for node in itertools.product(*block)]
        yield min(nodes, key=lambda point: objective(problem, point))


def _solve(problem: Problem, exponents: Floats) -> Floats:
    """The point with these exponents whose loss^(1/w) has the least squared relative error."""
    w = max(problem.softness(exponents[-1]), _SHARPEST)
    shapes = -exponents[:, None] * problem.x
    if problem.has_floor:
        shapes = np.vstack([shapes, np.zeros(problem.y.size)])
    relative = (shapes - problem.y) / w
    peaks = relative.max(axis=1)
    columns = np.exp(relative - peaks[:, None]).T
    weights = optimize.nnls(columns, np.ones(problem.y.size), maxiter=100)[0]
    levels = np.clip(w * (np.log(np.maximum(weights, _FAINTEST)) - peaks), *_LEVEL_RANGE)
    point = np.column_stack([levels[: exponents.size], exponents]).ravel()
    return np.append(point, weights[-1]) if problem.has_floor else point
