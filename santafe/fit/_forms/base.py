"""What a form of law tells the search, the diagnosis and the report.

Each variable has a term exp(level - exponent * x), where x is its logarithm less the mean over
the runs, and losses are in units of the least. Centring keeps a level from moving with its
exponent. A point is (level, exponent) for each variable, and then E if the form has a floor.
An array `x` has a row for each variable and a column for each run.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import scipy

from santafe._utils.arrays import Floats, Mask

EXPONENT_NAMES = {"N": "alpha", "D": "beta"}
EXPONENT_RANGE = 1e-3, 10.0

_LEVEL_RANGE = -100.0, 100.0
_FLOOR_RANGE = 0.0, 100.0
_LEAST_FLOOR = 1e-9  # less is what rounding leaves of an E that has reached its bound
_LEAST_START_WIDTH = 0.1  # the linear solve divides by the width, which may be 0
_LEAST_START_WEIGHT = 1e-2  # a term that starts at nothing has no slope to grow by


class Form(ABC):
    """A rule that makes one loss of the terms u, of N, and v, of D.

    A subclass gives the four abstract methods. The others suit any law of the shape
    (u^(1/w) + v^(1/w))^w, and E + u + v; one of another shape overrides them too.
    """

    scale_names: Mapping[str, str] = {"N": "N_0", "D": "D_0"}
    has_floor = False
    # Whether the term of a variable that never changes leaves a law of this form in the other.
    absorbs_constant_terms = False

    @abstractmethod
    def formula(self, variables: Sequence[str]) -> str:
        """The law of these variables, as plain text."""

    @abstractmethod
    def log_loss(self, point: Floats, x: Floats) -> Floats:
        """The logarithm of the loss of each run."""

    @abstractmethod
    def slopes(self, point: Floats, x: Floats, log_loss: Floats) -> Floats:
        """The derivatives of `log_loss`, with a row for each coordinate of the point."""

    @abstractmethod
    def corner_width(self, beta: float) -> float:
        """The w of (u^(1/w) + v^(1/w))^w: 1 for a sum, and 0 for the corner of a maximum."""

    def names(self, variables: Sequence[str]) -> list[str]:
        """The parameter that each coordinate of a point stands for."""
        pairs = [name for v in variables for name in (self.scale_names[v], EXPONENT_NAMES[v])]
        return pairs + ["E"] * self.has_floor

    def bounds(self, variables: Sequence[str]) -> list[tuple[float, float]]:
        return [_LEVEL_RANGE, EXPONENT_RANGE] * len(variables) + [_FLOOR_RANGE] * self.has_floor

    def snap_to_bounds(self, point: Floats) -> Floats:
        if self.has_floor and point[-1] < _LEAST_FLOOR:
            return np.append(point[:-1], 0.0)
        return point

    def log_scale(self, log_coefficient: Floats, exponent: Floats) -> Floats:
        """The logarithm of N_0, where (N_0/N)^exponent is coefficient/N^exponent."""
        return log_coefficient / exponent

    def start(self, exponents: Floats, x: Floats, y: Floats) -> Floats:
        """The point with these exponents whose loss^(1/w) has the least squared relative error.

        That power of the loss is linear in the other parameters. `y` holds the log losses.
        """
        w = max(self.corner_width(exponents[-1]), _LEAST_START_WIDTH)
        count = exponents.size
        log_terms = np.zeros((count + self.has_floor, y.size))
        log_terms[:count] = -exponents[:, None] * x
        relative = (log_terms - y) / w
        peaks = relative.max(axis=1)
        columns = np.exp(relative - peaks[:, None]).T
        weights = scipy.optimize.nnls(columns, np.ones(y.size), maxiter=100)[0]
        levels = w * (np.log(np.maximum(weights, _LEAST_START_WEIGHT)) - peaks)
        point = np.empty(2 * count + self.has_floor)
        point[0 : 2 * count : 2] = levels[:count].clip(*_LEVEL_RANGE)
        point[1 : 2 * count : 2] = exponents
        point[2 * count :] = weights[count:]
        return point

    def informative_runs(self, point: Floats, x: Floats, noise: float) -> Mask:
        """The runs whose slopes can be trusted, given this noise in the log loss."""
        return np.ones(x.shape[1], dtype=bool)

    def best_split(self, point: Floats, total: float) -> Floats:
        """The x with the least loss among those whose two entries add up to `total`."""
        a, alpha, b, beta = point[:4]
        # There a little more N gains what a little less D loses: alpha u^(1/w) = beta v^(1/w).
        balance = self.corner_width(beta) * np.log(alpha / beta)
        size = (a - b + beta * total + balance) / (alpha + beta)
        return np.array([size, total - size])

    def split_exponent(self, points: Floats) -> Floats:
        """For each row, the power of compute as which the best N grows."""
        alpha, beta = points[:, 1], points[:, 3]
        return beta / (alpha + beta)


def log_terms(point: Floats, x: Floats) -> Floats:
    """The logarithm of each variable's term, in each run."""
    end = 2 * len(x)
    return point[0:end:2, None] - point[1:end:2, None] * x


def slopes_through_terms(point: Floats, x: Floats, shares: Floats | Mask) -> Floats:
    """The chain rule, from the derivatives of the log loss by the log terms."""
    end, slopes = 2 * len(x), np.zeros((point.size, x.shape[1]))
    slopes[0:end:2], slopes[1:end:2] = shares, -x * shares
    return slopes


def power_text(variable: str) -> str:
    return f"({variable}_0/{variable})^{EXPONENT_NAMES[variable]}"
