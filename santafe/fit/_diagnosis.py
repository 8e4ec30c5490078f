"""Which parameters the runs cannot determine, and why.

An optimiser returns numbers whatever it is given. The layout of the runs is examined first,
and then whether the noise leaves each exponent distinguishable from 0 and from a rival's.
"""

from functools import cached_property

import numpy as np
import scipy

from santafe._utils.arrays import Floats, Ints
from santafe.fit import _search
from santafe.fit._forms import Problem
from santafe.fit._forms.base import EXPONENT_NAMES, EXPONENT_RANGE

_NOUN = {"N": "model size", "D": "token count"}
# Correlations of logarithms. The first is what is left when D = 20 N is rounded to two figures.
_COLLINEAR = 0.9995
_NEARLY_COLLINEAR = 0.98
_CORRELATED = 0.5
_COLLINEAR_ADVICE = "train some model sizes on more or fewer tokens"
_LEAST_SPARE_RUNS = 2  # with one run to spare, a 95% interval holds about two times in three
_LEAST_NOISE = 1e-5  # exact losses still carry the optimiser's error
_MEDIAN_TO_SD = 1.4826
_MEDIAN_INEFFICIENCY = 1.2533  # the standard error of a median over that of a mean
_RIVAL_GAP = 0.2  # a share of the exponent


class Diagnosis:
    """The findings about the best of some local minima, which come best first."""

    def __init__(self, problem: Problem, minima: list[Floats]) -> None:
        self._problem, self._point, self._rivals = problem, minima[0], minima[1:]

    @cached_property
    def reasons(self) -> dict[str, str]:
        """Why, for each parameter that is undetermined."""
        problem, names = self._problem, self._problem.names
        reasons = {}
        if general := self._too_few_runs() or self._collinear():
            reasons = dict.fromkeys(names, general)
        else:
            for i, variable in enumerate(problem.variables):
                why = self._too_few_values(variable) or self._unclear_exponent(i)
                if why := why or self._rival_minimum(i):
                    reasons |= dict.fromkeys(names[2 * i : 2 * i + 2], why)
                    # With its exponent free to be 0, a term can pass for any part of E.
                    reasons.setdefault("E", why)
        if problem.form.has_floor and "E" not in reasons and self._margin(-1) > 1:
            reasons["E"] = "the loss has not begun to level off: any floor below it would fit"
        return {name: reasons[name] for name in problem.printed_names if name in reasons}

    @property
    def lone_variable(self) -> str | None:
        """The variable to fit by itself, where the layout rules out two."""
        if len(self._value_counts) < 2:
            return None
        if self._collinear():
            return "N"
        varied = [v for v, count in self._value_counts.items() if count > 1]
        is_separable = self._problem.form.absorbs_constant_terms
        return varied[0] if len(varied) == 1 and is_separable else None

    def margins(self, gradients: Floats) -> Floats:
        """Half the linearised 95% interval, for the quantity with each column as gradient."""
        singular_values, directions = self._slopes_svd
        spread = np.linalg.norm(directions @ gradients / singular_values[:, None], axis=0)
        margins: Floats = self._t_quantile * _MEDIAN_INEFFICIENCY * self._noise * spread
        return margins

    def _margin(self, coordinate: int) -> float:
        return float(self.margins(np.eye(self._point.size))[coordinate])

    @cached_property
    def _value_counts(self) -> dict[str, int]:
        """How many different values each variable takes."""
        rows = zip(self._problem.variables, self._problem.x, strict=True)
        return {variable: np.unique(x).size for variable, x in rows}

    @property
    def _values_needed(self) -> int:
        """A variable's values must fix its level, its exponent and any floor."""
        return 2 + self._problem.form.has_floor

    @property
    def _fitted_count(self) -> int:
        """How many parameters the layout of the runs lets the fit use."""
        counts = self._value_counts.values()
        lacking = sum(max(self._values_needed - count, 0) for count in counts)
        return max(self._point.size - lacking, 1)

    @cached_property
    def _unique_runs(self) -> Ints:
        """A copy of a run says nothing about the noise."""
        table = [*self._problem.x, self._problem.y]
        return np.unique(table, axis=1, return_index=True)[1]

    @property
    def _degrees_of_freedom(self) -> int:
        return self._unique_runs.size - self._fitted_count

    @property
    def _t_quantile(self) -> float:
        return float(scipy.special.stdtrit(self._degrees_of_freedom, 0.975))

    @cached_property
    def _noise(self) -> float:
        # The fit passes almost through as many runs as it has parameters.
        residuals = self._problem.residuals(self._point)[self._unique_runs]
        sizes = np.sort(np.abs(residuals))[self._fitted_count :]
        return max(_MEDIAN_TO_SD * float(np.median(sizes)), _LEAST_NOISE)

    @cached_property
    def _slopes_svd(self) -> tuple[Floats, Floats]:
        """The singular values and directions of the slopes of the informative runs."""
        problem, point = self._problem, self._point
        informative = problem.form.informative_runs(point, problem.x, self._noise)
        slopes = problem.slopes(point) * informative
        padded = np.vstack([slopes.T, np.zeros((point.size, point.size))])
        _, singular_values, directions = np.linalg.svd(padded, full_matrices=False)
        return np.maximum(singular_values, 1e-12), directions

    @cached_property
    def _correlation(self) -> float:
        if len(self._value_counts) < 2 or min(self._value_counts.values()) < 2:
            return 0.0
        return float(np.corrcoef(*self._problem.x)[0, 1])

    def _too_few_runs(self) -> str | None:
        if self._degrees_of_freedom >= _LEAST_SPARE_RUNS:
            return None
        runs, size = self._unique_runs.size, self._point.size
        least = size + _LEAST_SPARE_RUNS
        reason = f"too few runs: {size} parameters need at least {least} runs, not {runs}"
        return reason + " (copies count once)" * (runs < self._problem.y.size)

    def _collinear(self) -> str | None:
        if self._correlation < _COLLINEAR:
            return None
        x, y = self._problem.x
        power = x @ y / (x @ x)
        size = "N" if abs(power - 1) < 0.02 else f"N^{power:.2f}"
        return (
            f"D is proportional to {size}, so the runs cannot tell which of the two lowers the "
            f"loss; {_COLLINEAR_ADVICE}"
        )

    def _too_few_values(self, variable: str) -> str | None:
        if (count := self._value_counts[variable]) >= self._values_needed:
            return None
        have = f"one {_NOUN[variable]}" if count == 1 else f"two {_NOUN[variable]}s"
        return f"the runs have only {have}, and this form needs at least {self._values_needed}"

    def _is_clear(self, i: int) -> bool:
        """Whether variable i's exponent is inside its limits and distinguishable from 0."""
        exponent, (low, high) = self._point[2 * i + 1], EXPONENT_RANGE
        return bool(1.01 * low < exponent < 0.99 * high and self._margin(2 * i + 1) < exponent)

    def _confounded(self) -> bool:
        """Whether the loss falls as N and D rise together, but neither exponent is clear."""
        if self._correlation < _CORRELATED or self._is_clear(0) or self._is_clear(1):
            return False
        x, y = self._problem.x.sum(axis=0), self._problem.y
        return bool(np.ptp(y) > 0 and np.corrcoef(x, y)[0, 1] < -_CORRELATED)

    def _unclear_exponent(self, i: int) -> str | None:
        if self._is_clear(i):
            return None
        variable = self._problem.variables[i]
        pairs, needed = np.unique(self._problem.x, axis=1).shape[1], self._fitted_count
        if pairs < needed:
            return f"the runs repeat {pairs} pairs of N and D, and {needed} are needed"
        if self._correlation > _NEARLY_COLLINEAR or self._confounded():
            return (
                "N and D rise so nearly in step that the noise hides their shares; "
                + _COLLINEAR_ADVICE
            )
        return (
            f"the loss does not fall clearly enough as a power of {variable} to tell "
            f"{EXPONENT_NAMES[variable]} from 0; widen the range of {variable}, "
            "or try another form"
        )

    def _rival_minimum(self, i: int) -> str | None:
        exponent, best = self._point[2 * i + 1], _search.objective(self._problem, self._point)
        gap = max(self._margin(2 * i + 1), _RIVAL_GAP * exponent)
        # A likelihood-ratio test at 5%. Noise above delta meets the Huber loss's straight part.
        scale = self._noise * min(self._noise, _MEDIAN_INEFFICIENCY * _search.HUBER_DELTA)
        allowed = best + scale * self._t_quantile**2 / 2
        for rival in self._rivals:
            differs = abs(rival[2 * i + 1] - exponent) > gap
            if differs and _search.objective(self._problem, rival) < allowed:
                return "laws with quite different exponents fit about equally well; add runs"
        return None
