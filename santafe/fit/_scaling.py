"""Scaling laws fitted to training runs."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import Floats, shaped
from santafe._utils.display import Paragraph, Table, as_html
from santafe.fit import _refits, _search
from santafe.fit._diagnosis import Diagnosis
from santafe.fit._forms import FORMS, Problem
from santafe.fit._forms.base import EXPONENT_NAMES
from santafe.fit._results import Estimate, HeldOut, Influence

FLOPS_PER_PARAMETER_AND_TOKEN = 6

_MOST_RUNS = 20_000
_RESAMPLE_RANGE = 40, 100_000  # with fewer, no resample lies beyond the ends of an interval
_WIDEST_SPAN = 1e20  # keeps every power within the range of floats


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
    loss : array_like
        One number above 0 for each run, and at most 20,000 runs.
    N, D : array_like, optional
        The parameters and the training tokens of each run. One number serves for all.
    form : str
        The name of one of the forms above.
    resamples, seed : int
        The size (40 to 100,000) and seed of the bootstrap, which is run when an interval is
        first asked for.

    Returns
    -------
    ScalingFit
        The law. Read its ``parameters``, or call :meth:`~ScalingFit.predict`,
        :meth:`~ScalingFit.intervals`, :meth:`~ScalingFit.optimal_split`,
        :meth:`~ScalingFit.held_out` or :meth:`~ScalingFit.influential`. To get them all at
        once, with warnings about the runs, use :func:`report`.

    References
    ----------
    Chapter 11 of the book. The objective is that of Hoffmann et al. (2022), "Training
    Compute-Optimal Large Language Models"; the second form is from Kaplan et al. (2020),
    "Scaling Laws for Neural Language Models".

    Examples
    --------
    >>> import santafe as sf, numpy as np
    >>> D = np.geomspace(1e3, 1e9, 7)
    >>> sf.fit.scaling_law(2 + 30 / D**0.25, D=D)
    ScalingFit('chinchilla', E=2, B=30, beta=0.25)
    """
    if not isinstance(form, str) or form not in FORMS:
        *others, last = FORMS
        raise ValueError(f"form must be {', '.join(others)} or {last}, not {form!r}")
    resamples, seed = checks.whole(resamples, "resamples"), checks.whole(seed, "seed")
    if not _RESAMPLE_RANGE[0] <= resamples <= _RESAMPLE_RANGE[1]:
        raise ValueError(f"resamples must lie between 40 and 100,000, not {resamples:,}")
    losses, variables = aligned(loss, N, D)
    for name, values in ({"loss": losses} | variables).items():
        if (largest := values.max()) == math.inf:
            raise ValueError(f"{name} must be finite, not inf")
        if largest / _WIDEST_SPAN > values.min():
            raise ValueError(
                f"{name} runs from {values.min():g} to {largest:g}, and the widest span is "
                "20 powers of ten"
            )
    return ScalingFit(form, variables, losses, resamples, seed)


def aligned(
    loss: ArrayLike, N: ArrayLike | None, D: ArrayLike | None
) -> tuple[Floats, dict[str, Floats]]:
    """The losses and the variables that are given, each with one number for each run."""
    losses = checks.positive(loss, "loss")
    if losses.ndim != 1 or not losses.size:
        raise ValueError(f"loss must be a list of numbers, not of shape {losses.shape}")
    if losses.size > _MOST_RUNS:
        raise ValueError(f"these are {losses.size:,} runs, and the most is {_MOST_RUNS:,}")
    variables = {v: checks.positive(x, v) for v, x in (("N", N), ("D", D)) if x is not None}
    if not variables:
        raise ValueError("give N, D or both")
    for name, values in variables.items():
        if values.ndim > 1:
            raise ValueError(f"{name} must be a list of numbers, not of shape {values.shape}")
        if values.ndim and values.size != losses.size:
            raise ValueError(f"{name} has {values.size:,} values, and loss has {losses.size:,}")
    return losses, {name: np.broadcast_to(x, losses.shape) for name, x in variables.items()}


class ScalingFit:
    """A scaling law with its uncertainty. Make one with :func:`scaling_law`.

    Parameters
    ----------
    form, loss, resamples, seed : object
        As for :func:`scaling_law`, which checks them.
    variables : dict
        The arrays ``"N"``, ``"D"`` or both.

    Attributes
    ----------
    form : str
        The name of the form that was fitted.
    parameters : dict
        The fitted values by name, with nan for those that the runs do not determine.
    undetermined : dict
        For each such parameter, the reason.
    objective : float
        The summed Huber loss.
    residuals : numpy.ndarray
        For each run, the natural logarithm of its loss over the fitted one.

    References
    ----------
    Chapter 11 of the book.

    Examples
    --------
    >>> import santafe as sf, numpy as np
    >>> D = np.geomspace(1e3, 1e9, 7)
    >>> law = sf.fit.scaling_law(2 + 30 / D**0.25, N=1e6, D=D)
    >>> law.undetermined["alpha"]
    'the runs have only one model size, and this form needs at least 3'
    >>> law.alone.formula
    'E + B/D^beta'
    """

    form: str
    parameters: dict[str, float]
    undetermined: dict[str, str]
    objective: float
    residuals: Floats

    def __init__(
        self, form: str, variables: dict[str, Floats], loss: Floats, resamples: int, seed: int
    ) -> None:
        self._variables, self._loss, self._bootstrap = variables, loss, (resamples, seed)
        self._problem = problem = Problem.of(FORMS[form], variables, loss)
        minima = _search.minima(problem)
        self._point, self._diagnosis = minima[0], Diagnosis(problem, minima)
        self.form, self.undetermined = form, self._diagnosis.reasons
        self.objective = _search.objective(problem, self._point)
        self.residuals = problem.residuals(self._point)
        fitted = problem.parameters(self._point)
        self.parameters = dict.fromkeys(problem.printed_names, math.nan)
        for name in self._determined:
            value = fitted[name]
            self.parameters[name] = float(_exp(value) if self._is_scale(name) else value)

    def __repr__(self) -> str:
        values = (f"{name}={value:.4g}" for name, value in self.parameters.items())
        return f"ScalingFit({self.form!r}, {', '.join(values)})"

    def _repr_html_(self) -> str:
        rows = [
            [name, f"? ({why})" if (why := self.undetermined.get(name)) else f"{value:.4g}"]
            for name, value in self.parameters.items()
        ]
        return as_html([Paragraph(f"L = {self.formula}"), Table(["parameter", "value"], rows)])

    @property
    def variables(self) -> list[str]:
        """Those of ``"N"`` and ``"D"`` that were fitted."""
        return list(self._variables)

    @property
    def formula(self) -> str:
        """The law as plain text, in the names of its parameters."""
        return self._problem.form.formula(self.variables)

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

    def predict(self, N: ArrayLike | None = None, D: ArrayLike | None = None) -> float | Floats:
        """The loss by the law.

        Parameters
        ----------
        N, D : array_like, optional
            Parameters and tokens. Give the variables that were fitted. They broadcast.

        Returns
        -------
        float or numpy.ndarray
            The loss, or nan where it hangs on undetermined parameters.

        References
        ----------
        Chapter 11 of the book.

        Examples
        --------
        >>> import santafe as sf, numpy as np
        >>> D = np.geomspace(1e3, 1e9, 7)
        >>> round(sf.fit.scaling_law(2 + 30 / D**0.25, D=D).predict(D=1e12), 3)
        2.03
        """
        given = {
            name: checks.positive(x, name, finite=True)
            for name, x in (("N", N), ("D", D))
            if x is not None
        }
        if given.keys() != self._variables.keys():
            raise ValueError(f"give {' and '.join(self._variables)}, as in the fit")
        shape, problem = checks.common_shape(**given), self._problem
        logs = np.log([np.broadcast_to(x, shape).ravel() for x in given.values()])
        x = logs - problem.centre[:, None]
        with np.errstate(all="ignore"):
            log_loss = problem.form.log_loss(self._point, x)
            slopes = problem.form.slopes(self._point, x, log_loss)
        if not self._determined:
            log_loss[:] = math.nan
        elif self.undetermined:
            log_loss[self._diagnosis.margins(slopes) > 1] = math.nan
        loss: float | Floats = shaped(_exp(log_loss + problem.log_unit), shape)
        return loss

    def intervals(self) -> dict[str, Estimate]:
        """A 95% interval for each parameter that is determined.

        The runs are resampled with replacement and fitted again. The interval is the middle
        95% of the results. It takes the form to be right and the runs to be independent.

        Returns
        -------
        dict
            An :class:`Estimate` for each name.

        References
        ----------
        Chapter 11 of the book.

        Examples
        --------
        >>> import santafe as sf, numpy as np
        >>> D = np.geomspace(1e3, 1e9, 7)
        >>> sf.fit.scaling_law(2 + 30 / D**0.25, D=D, resamples=40).intervals()["beta"]
        Estimate(value=0.25, low=0.25, high=0.25)
        """
        if not self._determined:
            return {}
        values = self._problem.parameters(self._points)
        return {
            name: _estimate(values[name], logarithm=self._is_scale(name))
            for name in self._determined
        }

    def optimal_split(self, compute: float) -> dict[str, Estimate]:
        r"""The N and D with the least loss for a budget, with 95% intervals.

        Parameters
        ----------
        compute : float
            The budget :math:`C = 6ND`, in floating-point operations.

        Returns
        -------
        dict
            An :class:`Estimate` of ``N``, ``D``, ``D_per_N``, ``loss`` and ``exponent``. The
            best N grows as C to that exponent, which is :math:`\beta/(\alpha+\beta)`.

        Raises
        ------
        ValueError
            Unless the runs determine both exponents.

        References
        ----------
        Chapters 3 and 11 of the book.

        Examples
        --------
        >>> import santafe as sf, numpy as np
        >>> N, D = np.repeat([1e6, 1e7, 1e8], 3), np.tile([1e8, 1e9, 1e10], 3)
        >>> law = sf.fit.scaling_law(2 + 1e3 / N**0.5 + 1e4 / D**0.5, N=N, D=D, resamples=40)
        >>> round(law.optimal_split(6e20)["D_per_N"].value)
        100
        """
        if (budget := checks.positive(compute, "compute", finite=True)).ndim:
            raise ValueError("compute must be one number")
        if not {"alpha", "beta"} <= set(self._determined):
            raise ValueError("the runs must determine both alpha and beta to split compute")
        problem, points = self._problem, self._points
        log_product = math.log(budget) - math.log(FLOPS_PER_PARAMETER_AND_TOKEN)
        splits = np.array([problem.best_split(point, log_product) for point in points])
        with np.errstate(all="ignore"):
            log_loss = np.concatenate([*map(problem.form.log_loss, points, splits[:, :, None])])
        log_N, log_D = (splits + problem.centre).T
        return {
            "N": _estimate(log_N),
            "D": _estimate(log_D),
            "D_per_N": _estimate(log_D - log_N),
            "loss": _estimate(log_loss + problem.log_unit),
            "exponent": _estimate(problem.form.split_exponent(points), logarithm=False),
        }

    def held_out(self) -> HeldOut:
        """Fit again without the largest fifth of the runs, by N times D, and predict those.

        Returns
        -------
        HeldOut
            The runs held out, and the errors of their predictions.

        Raises
        ------
        ValueError
            If no run is larger than the rest, or the rest determine no prediction.

        References
        ----------
        Chapter 11 of the book.

        Examples
        --------
        >>> import santafe as sf, numpy as np
        >>> D = np.geomspace(1e3, 1e9, 10)
        >>> check = sf.fit.scaling_law(2 + 30 / D**0.25, D=D).held_out()
        >>> check.runs.tolist(), check.mean_error < 1e-4
        ([8, 9], True)
        """
        held, reach = _refits.largest_fifth(self._problem)
        smaller = {name: x[~held] for name, x in self._variables.items()}
        law = ScalingFit(self.form, smaller, self._loss[~held], *self._bootstrap)
        predicted = law.predict(**{name: x[held] for name, x in self._variables.items()})
        if np.isnan(predicted).any():
            raise ValueError("without the largest runs, the rest do not determine a prediction")
        return HeldOut(np.flatnonzero(held), predicted / self._loss[held] - 1, reach)

    def influential(self, count: int = 5) -> list[Influence]:
        """The runs whose removal, one at a time, moves an exponent most.

        Of more than 300 runs, only the 300 that a linear estimate favours are tried.

        Parameters
        ----------
        count : int
            The most runs to list.

        Returns
        -------
        list
            An :class:`Influence` for each, the largest first. It is empty if no exponent is
            determined.

        References
        ----------
        Chapter 11 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> loss, D = [3.02, 1.49, 0.76, 0.37, 0.19], [1e2, 1e3, 1e4, 1e5, 1e6]
        >>> [each.run for each in sf.fit.scaling_law(loss, D=D, form="kaplan").influential(2)]
        [4, 0]
        """
        count, names = checks.whole(count, "count", 1), self._problem.names
        exponents = [name for name in EXPONENT_NAMES.values() if name in self._determined]
        if not exponents:
            return []
        coordinates = [names.index(name) for name in exponents]
        runs, shifts = _refits.leave_one_out(self._problem, self._point, coordinates)
        order = np.argsort(-np.abs(shifts).max(axis=1), kind="stable")[:count]
        return [
            Influence(int(runs[i]), dict(zip(exponents, shifts[i].tolist(), strict=True)))
            for i in order
        ]

    @property
    def _determined(self) -> list[str]:
        return [name for name in self.parameters if name not in self.undetermined]

    def _is_scale(self, name: str) -> bool:
        """Scales are kept as logarithms until they are reported, since they can overflow."""
        return name in self._problem.form.scale_names.values()

    @cached_property
    def _points(self) -> Floats:
        """The fit, and below it that of each resample."""
        refits = _refits.bootstrap(self._problem, self._point, *self._bootstrap)
        return np.vstack([self._point, refits])


def _estimate(values: Floats, logarithm: bool = True) -> Estimate:
    """From a quantity's value in the fit, followed by its values in the resamples."""
    # Weibull's rule leaves 2.5% on each side on average, however few the resamples.
    low, high = np.quantile(values[1:], [0.025, 0.975], method="weibull")
    # A fit at a corner of the objective can lie outside the middle of its resamples.
    estimate = np.array([values[0], min(low, values[0]), max(high, values[0])])
    return Estimate(*(_exp(estimate) if logarithm else estimate).tolist())


def _exp(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(values)
