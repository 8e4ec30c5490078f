"""The least Huber loss, found with no starting point from the user.

Given the exponents, a form guesses its other parameters. So a grid over the exponents alone
says where SciPy should start.
"""

import itertools
from collections.abc import Iterator

import numpy as np
import scipy

from santafe._utils.arrays import Floats
from santafe.fit._forms import Problem

HUBER_DELTA = 1e-3

_EXPONENT_GRID = np.geomspace(0.02, 3, 16)
_BLOCKS = 4


def objective(problem: Problem, point: Floats) -> float:
    return float(scipy.special.huber(HUBER_DELTA, problem.residuals(point)).sum())


def huber_slope(residuals: Floats) -> Floats:
    """The derivative of the Huber loss. `np.clip` takes longer on small arrays."""
    return np.minimum(np.maximum(residuals, -HUBER_DELTA), HUBER_DELTA)


def minima(problem: Problem) -> list[Floats]:
    """Local minima from across the range of exponents, the best first."""
    found = [descend(problem, start) for start in _starts(problem)]
    return sorted(found, key=lambda point: objective(problem, point))


def descend(problem: Problem, start: Floats) -> Floats:
    """The local minimum below `start`."""
    form, x, y = problem.form, problem.x, problem.y
    bounds = form.bounds(problem.variables)
    # In these units the objective is near the mean absolute residual. Left as a sum of order
    # delta, it would meet any ordinary tolerance long before the minimum.
    unit = HUBER_DELTA * y.size

    def value(point: Floats) -> float:
        excess = form.log_loss(point, x) - y
        slope = huber_slope(excess)
        return float(slope @ (excess - slope / 2)) / unit

    def gradient(point: Floats) -> Floats:
        log_loss = form.log_loss(point, x)
        return form.slopes(point, x, log_loss) @ huber_slope(log_loss - y) / unit

    result = scipy.optimize.minimize(
        value,
        start,
        jac=gradient,
        method="SLSQP",
        bounds=bounds,
        options={"ftol": 1e-12, "maxiter": 400},
    )
    if not (result.success or result.fun < value(start)):
        return start
    return form.snap_to_bounds(np.clip(result.x, *np.transpose(bounds)))


def _starts(problem: Problem) -> Iterator[Floats]:
    """The best node of each block of the grid, so that rival minima are all visited."""
    form, x, y = problem.form, problem.x, problem.y
    for block in itertools.product(np.split(_EXPONENT_GRID, _BLOCKS), repeat=len(x)):
        nodes = [form.start(np.array(node), x, y) for node in itertools.product(*block)]
        yield min(nodes, key=lambda point: objective(problem, point))
