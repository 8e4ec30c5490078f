"""The forms of a scaling law, in the coordinates in which they are fitted.

Each variable has a term exp(level - exponent * x), where x is its logarithm less the mean over
the runs, and losses are in units of the least. Centring keeps a level from moving with its
exponent. A point is (level, exponent) for each variable, and then E if the form has one.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from santafe._utils.arrays import Floats, Ints, Mask

FORMS = "chinchilla", "kaplan", "maximum"
EXPONENT = {"N": "alpha", "D": "beta"}
_ORDER = "E", "A", "B", "N_0", "D_0", "alpha", "beta"


@dataclass(frozen=True)
class Problem:
    """A form, and the runs that it is to fit."""

    form: str
    variables: tuple[str, ...]
    x: Floats  # a row for each variable
    y: Floats
    centre: Floats
    log_unit: float

    @classmethod
    def of(cls, form: str, variables: dict[str, Floats], loss: Floats) -> Self:
        logs, y = np.log(list(variables.values())), np.log(loss)
        centre = logs.mean(axis=1)
        return cls(form, tuple(variables), logs - centre[:, None], y - y.min(), centre, y.min())

    def take(self, runs: Ints | Mask) -> Self:
        """Some of the runs, in the same coordinates."""
        return replace(self, x=self.x[:, runs], y=self.y[runs])

    @property
    def has_floor(self) -> bool:
        return self.form == "chinchilla"

    @property
    def names(self) -> list[str]:
        """The parameter that each coordinate of a point stands for."""
        scale = {"N": "A", "D": "B"} if self.has_floor else {"N": "N_0", "D": "D_0"}
        names = [name for v in self.variables for name in (scale[v], EXPONENT[v])]
        return names + ["E"] * self.has_floor

    @property
    def printed_names(self) -> list[str]:
        return sorted(self.names, key=_ORDER.index)

    def softness(self, beta: float) -> float:
        """The w for which the terms u and v combine as (u^(1/w) + v^(1/w))^w."""
        return {"chinchilla": 1, "kaplan": beta, "maximum": 0}[self.form]

    def log_terms(self, point: Floats, x: Floats) -> Floats:
        end = 2 * len(x)
        return point[0:end:2, None] - point[1:end:2, None] * x

    def log_loss(self, point: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The log loss at each column of `x`, and its derivatives, a row a coordinate."""
        terms, end = self.log_terms(point, x), 2 * len(x)
        slopes = np.empty((point.size, x.shape[1]))
        if self.has_floor:
            total = np.exp(terms).sum(axis=0) + point[-1]
            value = np.log(total)
            shares, slopes[-1] = np.exp(terms - value), 1 / total
        elif self.form == "kaplan":
            value = point[-1] * np.logaddexp.reduce(terms / point[-1])
            shares = np.exp((terms - value) / point[-1])
        else:
            value = terms.max(axis=0)
            shares = np.arange(len(x))[:, None] == terms.argmax(axis=0)
        slopes[0:end:2], slopes[1:end:2] = shares, -x * shares
        if self.form == "kaplan":  # beta is also the softness
            slopes[-1] += (shares * (value - terms)).sum(axis=0) / point[-1]
        return value, slopes

    def residuals(self, point: Floats) -> Floats:
        return self.y - self.log_loss(point, self.x)[0]

    def parameters(self, points: Floats) -> dict[str, Floats]:
        """The parameters of one point or of rows of them, with scales as their logarithms."""
        values = []
        for i, centre in enumerate(self.centre):
            exponent = points[..., 2 * i + 1]
            log_scale = points[..., 2 * i] + exponent * centre + self.log_unit
            values += [log_scale if self.has_floor else log_scale / exponent, exponent]
        if self.has_floor:
            values.append(points[..., -1] * np.exp(self.log_unit))
        return dict(zip(self.names, values, strict=True))

    def best_split(self, point: Floats, log_product: float) -> Floats:
        """The x with the least loss among those whose N times D has this logarithm."""
        a, alpha, b, beta = point[:4]
        total = log_product - self.centre.sum()
        # There a little more N gains what a little less D loses: alpha u^(1/w) = beta v^(1/w).
        balance = self.softness(beta) * np.log(alpha / beta)
        size = (a - b + beta * total + balance) / (alpha + beta)
        return np.array([size, total - size])
