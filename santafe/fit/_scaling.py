"""Scaling laws fitted to training runs."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped
from santafe.fit import _refits, _search
from santafe.fit._diagnosis import Diagnosis
from santafe.fit._forms import EXPONENT, FORMS, Problem
from santafe.fit._results import Estimate, HeldOut, Influence

_MOST_RUNS = 20_000
_RESAMPLE_RANGE = 40, 100_000  # with fewer, no resample lies beyond the ends of an interval
_WIDEST_SPAN = 1e20  # keeps every power within the range of floats
_FLOPS_PER_PARAMETER_AND_TOKEN = 6
_NOT_LOGARITHMS = "E", "alpha", "beta"


def scaling_law(
    loss: ArrayLike,
    *,
    N: ArrayLike | None = None,
    D: ArrayLike | None = None,
    form: str = "chinchilla",
    resamples: int = 1000,
    seed: int = 0,
) -> "ScalingFit":
    r"""Fit the loss of training runs as a law of their parameters, their tokens or both.

    .. math::

        \text{chinchilla:} &\quad L = E + A/N^\alpha + B/D^\beta \\
        \text{kaplan:} &\quad L = \left[(N_0/N)^{\alpha/\beta} + D_0/D\right]^\beta \\
        \text{maximum:} &\quad L = (N_0/N)^\alpha \vee (D_0/D)^\beta

    A variable that is left out counts as infinite. The fit minimises the summed Huber loss of
    the residuals in :math:`\log L`, with :math:`\delta = 10^{-3}`, over :math:`E \ge 0` and
    exponents from 0.001 to 10. It needs no starting point and drops no run.

    Parameters
    ----------
    loss : array
        One number above 0 for each run, and at most 20,000 runs.
    N, D : array, optional
        The parameters and the training tokens of each run. One number serves for all.
    form : str
        ``"chinchilla"``, ``"kaplan"`` or ``"maximum"``.
    resamples, seed : int
        The size and seed of the bootstrap, which is run when an interval is first asked for.

    Examples
    --------
    >>> D = np.geomspace(1e3, 1e9, 7)
    >>> law = scaling_law(2 + 30 / D**0.25, D=D)
    >>> {name: round(value, 2) for name, value in law.parameters.items()}
    {'E': 2.0, 'B': 30.0, 'beta': 0.25}
    """
    if not isinstance(form, str) or form not in FORMS:
        raise ValueError(f"form must be chinchilla, kaplan or maximum, not {form!r}")
    resamples, seed = checks.whole(resamples, "resamples"), checks.whole(seed, "seed")
    if not _RESAMPLE_RANGE[0] <= resamples <= _RESAMPLE_RANGE[1]:
        raise ValueError(f"resamples must lie between 40 and 100,000, not {resamples:,}")
    losses = _column(loss, "loss")
    if losses.ndim != 1:
        raise ValueError("loss must be a list of numbers, one for each run")
    variables = {name: _column(x, name) for name, x in (("N", N), ("D", D)) if x is not None}
    if not variables:
        raise ValueError("give N, D or both")
    for name, values in variables.items():
        if values.ndim and values.shape != losses.shape:
            raise ValueError(f"{name} has {values.size:,} values, and loss has {losses.size:,}")
        variables[name] = np.broadcast_to(values, losses.shape)
    return ScalingFit(form, variables, losses, resamples, seed)


def _column(values: ArrayLike, name: str) -> Floats:
    column = _finite(values, name)
    if column.ndim > 1 or not column.size:
        raise ValueError(f"{name} must be a list of numbers, not of shape {column.shape}")
    if column.size > _MOST_RUNS:
        raise ValueError(f"these are {column.size:,} runs, and the most is {_MOST_RUNS:,}")
    if column.max() / _WIDEST_SPAN > column.min():
        raise ValueError(
            f"{name} runs from {column.min():g} to {column.max():g}, and the widest span is "
            "20 powers of ten"
        )
    return column


def _finite(values: ArrayLike, name: str) -> Floats:
    if np.isinf(reals := checks.positive(values, name)).any():
        raise ValueError(f"{name} must be finite, not inf")
    return reals


class ScalingFit:
    """A scaling law with its uncertainty, as :func:`scaling_law` returns it."""

    form: str
    """The form that was fitted."""
    parameters: dict[str, float]
    """The fitted values, with nan for those that the runs do not determine."""
    undetermined: dict[str, str]
    """For each such parameter, the reason."""
    objective: float
    """The summed Huber loss."""
    residuals: Floats
    """For each run, the natural logarithm of its loss over the fitted one."""

    def __init__(
        self, form: str, variables: dict[str, Floats], loss: Floats, resamples: int, seed: int
    ) -> None:
        self._variables, self._loss, self._bootstrap = variables, loss, (resamples, seed)
        self._problem = problem = Problem.of(form, variables, loss)
        minima = _search.minima(problem)
        self._point, self._diagnosis = minima[0], Diagnosis(problem, minima)
        self.form, self.undetermined = form, self._diagnosis.reasons
        self.objective = _search.objective(problem, self._point)
        self.residuals = problem.residuals(self._point)
        fitted = problem.parameters(self._point)
        self.parameters = dict.fromkeys(problem.printed_names, math.nan)
        for name in self._determined:
            value = fitted[name]
            self.parameters[name] = float(value if name in _NOT_LOGARITHMS else _exp(value))

    def __repr__(self) -> str:
        values = (f"{name}={value:.4g}" for name, value in self.parameters.items())
        return f"ScalingFit({self.form!r}, {', '.join(values)})"

    @cached_property
    def alone(self) -> "ScalingFit | None":
        """The law of one variable, if the layout of the runs allows no more; otherwise None.

        With one model size it is the law of D, whose E includes that size's own term. With D
        proportional to N it is the law of N, and holds only for that proportion.
        """
        if (name := self._diagnosis.lone_variable) is None:
            return None
        law = ScalingFit(self.form, {name: self._variables[name]}, self._loss, *self._bootstrap)
        return law if law._determined else None

    def predict(self, N: ArrayLike | None = None, D: ArrayLike | None = None) -> Any:
        """The loss by the law, or nan where it hangs on undetermined parameters.

        Give the variables that were fitted. They broadcast.
        """
        given = {name: _finite(x, name) for name, x in (("N", N), ("D", D)) if x is not None}
        if given.keys() != self._variables.keys():
            raise ValueError(f"give {' and '.join(self._variables)}, as in the fit")
        shape, problem = checks.common_shape(**given), self._problem
        logs = np.log([np.broadcast_to(x, shape).ravel() for x in given.values()])
        with np.errstate(all="ignore"):
            log_loss, slopes = problem.log_loss(self._point, logs - problem.centre[:, None])
        if not self._determined:
            log_loss[:] = math.nan
        elif self.undetermined:
            log_loss[self._diagnosis.margins(slopes) > 1] = math.nan
        return shaped(_exp(log_loss + problem.log_unit), shape)

    def intervals(self) -> dict[str, Estimate]:
        """A 95% interval for each parameter that is determined.

        The runs are resampled with replacement and fitted again. The interval is the middle
        95% of the results. It takes the form to be right and the runs to be independent.
        """
        if not self._determined:
            return {}
        values = self._problem.parameters(self._points)
        return {
            name: self._estimate(values[name], logarithm=name not in _NOT_LOGARITHMS)
            for name in self._determined
        }

    def optimal_split(self, compute: float) -> dict[str, Estimate]:
        r"""The best use of `compute` = 6 N D floating-point operations, with 95% intervals.

        The keys are ``N``, ``D``, ``D_per_N``, ``loss`` and ``exponent``. The best N grows as
        compute to that exponent, which is :math:`\beta/(\alpha+\beta)` in every form.
        """
        if (budget := _finite(compute, "compute")).ndim:
            raise ValueError("compute must be one number")
        if not {"alpha", "beta"} <= set(self._determined):
            raise ValueError("the runs must determine both alpha and beta to split compute")
        problem, points = self._problem, self._points
        log_product = math.log(budget) - math.log(_FLOPS_PER_PARAMETER_AND_TOKEN)
        splits = np.array([problem.best_split(point, log_product) for point in points])
        with np.errstate(all="ignore"):
            pairs = zip(points, splits[:, :, None], strict=True)
            log_loss = np.concatenate([problem.log_loss(*pair)[0] for pair in pairs])
        log_N, log_D = (splits + problem.centre).T
        alpha, beta = points[:, 1], points[:, 3]
        return {
            "N": self._estimate(log_N),
            "D": self._estimate(log_D),
            "D_per_N": self._estimate(log_D - log_N),
            "loss": self._estimate(log_loss + problem.log_unit),
            "exponent": self._estimate(beta / (alpha + beta), logarithm=False),
        }

    def held_out(self) -> HeldOut:
        """Fit again without the largest fifth of the runs, by N times D, and predict those."""
        held, reach = _refits.largest_fifth(self._problem)
        smaller = {name: x[~held] for name, x in self._variables.items()}
        law = ScalingFit(self.form, smaller, self._loss[~held], *self._bootstrap)
        predicted = law.predict(**{name: x[held] for name, x in self._variables.items()})
        if np.isnan(predicted).any():
            raise ValueError("without the largest runs, the rest do not determine a prediction")
        return HeldOut(np.flatnonzero(held), predicted / self._loss[held] - 1, reach)

    def influential(self, count: int = 5) -> list[Influence]:
        """The `count` runs whose removal, one at a time, moves an exponent most.

        Of more than 300 runs, only the 300 that a linear estimate favours are tried.
        """
        count, names = checks.whole(count, "count", 1), self._problem.names
        exponents = [name for name in EXPONENT.values() if name in self._determined]
        if not exponents:
            return []
        places = [names.index(name) for name in exponents]
        runs, shifts = _refits.leave_one_out(self._problem, self._point, places)
        order = np.argsort(-np.abs(shifts).max(axis=1), kind="stable")[:count]
        return [
            Influence(int(runs[i]), dict(zip(exponents, shifts[i].tolist(), strict=True)))
            for i in order
        ]

    @property
    def _determined(self) -> list[str]:
        return [name for name in self.parameters if name not in self.undetermined]

    @cached_property
    def _points(self) -> Floats:
        """The fit, and below it that of each resample."""
        refits = _refits.bootstrap(self._problem, self._point, *self._bootstrap)
        return np.vstack([self._point, refits])

    def _estimate(self, values: Floats, logarithm: bool = True) -> Estimate:
        # Weibull's places leave 2.5% on each side on average, however few the resamples.
        value, (low, high) = (
            values[0],
            np.quantile(values[1:], [0.025, 0.975], method="weibull"),
        )
        # A fit at a corner of the objective can lie outside the middle of its resamples.
        estimate = np.array([value, min(low, value), max(high, value)])
        return Estimate(*(_exp(estimate) if logarithm else estimate).tolist())


def _exp(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(values)
