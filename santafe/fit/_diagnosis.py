"""Which parameters the runs cannot determine, and why.

An optimiser returns numbers whatever it is given. The layout of the runs is examined first,
and then whether the noise leaves each exponent distinguishable from 0 and from a rival's.
"""

from functools import cached_property

import numpy as np
from scipy import special

from santafe._utils.arrays import Floats
from santafe.fit import _search
from santafe.fit._forms import EXPONENT, Problem

_NOUN = {"N": "model size", "D": "token count"}
_IN_STEP = 0.9995  # the correlation that is left when D = 20 N is rounded to two figures
_NEARLY_IN_STEP = 0.98
_TOGETHER = 0.5
_VARY = "train some model sizes on more or fewer tokens"
_LEAST_SPARE = 2  # with one run to spare, a 95% interval holds about two times in three
_LEAST_NOISE = 1e-5  # exact losses still carry the optimiser's error
_MEDIAN_TO_SD = 1.4826
_MEDIAN_INEFFICIENCY = 1.2533  # the standard error of a median over that of a mean
_CLEAR_OF_RIDGE = 3  # in standard deviations of the noise
_RIVAL_GAP = 0.2  # a share of the exponent


class Diagnosis:
    """The findings about the best of some local minima, which come best first."""

    def __init__(self, problem: Problem, minima: list[Floats]) -> None:
        self._problem, self._point, self._rivals = problem, minima[0], minima[1:]
        self._distinct = {
            v: np.unique(x).size for v, x in zip(problem.variables, problem.x, strict=True)
        }
        self._needed = 2 + problem.has_floor
        lacking = sum(max(self._needed - count, 0) for count in self._distinct.values())
        self._free = max(self._point.size - lacking, 1)
        # A copy of a run says nothing about the noise.
        self._originals = np.unique([*problem.x, problem.y], axis=1, return_index=True)[1]
        self._spare = self._originals.size - self._free

    @cached_property
    def reasons(self) -> dict[str, str]:
        """Why, for each parameter that is undetermined."""
        problem, names = self._problem, self._problem.names
        reasons = {}
        if general := self._too_few() or self._in_step():
            reasons = dict.fromkeys(names, general)
        else:
            for i, variable in enumerate(problem.variables):
                if why := self._too_alike(variable) or self._too_faint(i) or self._rivalled(i):
                    reasons |= dict.fromkeys(names[2 * i : 2 * i + 2], why)
                    # With its exponent free to be 0, a term can pass for any part of E.
                    reasons.setdefault("E", why)
        if problem.has_floor and "E" not in reasons and self._margin(-1) > 1:
            reasons["E"] = "the loss has not begun to level off: any floor below it would fit"
        return {name: reasons[name] for name in problem.printed_names if name in reasons}

    @property
    def lone_variable(self) -> str | None:
        """The variable to fit by itself, where the layout rules out two."""
        if len(self._distinct) < 2:
            return None
        if self._in_step():
            return "N"
        varied = [v for v, count in self._distinct.items() if count > 1]
        # Only in a sum does a constant term leave the shape of the other one alone.
        return varied[0] if len(varied) == 1 and self._problem.has_floor else None

    def margins(self, gradients: Floats) -> Floats:
        """Half the linearised 95% interval, for the quantity with each column as gradient."""
        strengths, directions = self._axes
        spread = np.linalg.norm(directions @ gradients / strengths[:, None], axis=0)
        margins: Floats = self._student * _MEDIAN_INEFFICIENCY * self._noise * spread
        return margins

    def _margin(self, coordinate: int) -> float:
        return float(self.margins(np.eye(self._point.size))[coordinate])

    @property
    def _student(self) -> float:
        return float(special.stdtrit(self._spare, 0.975))

    @cached_property
    def _noise(self) -> float:
        # The fit passes almost through as many runs as it has parameters.
        residuals = self._problem.residuals(self._point)[self._originals]
        sizes = np.sort(np.abs(residuals))[self._free :]
        return max(_MEDIAN_TO_SD * float(np.median(sizes)), _LEAST_NOISE)

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        problem, point = self._problem, self._point
        slopes = problem.log_loss(point, problem.x)[1]
        if problem.form == "maximum" and len(problem.x) == 2:
            # A term that wins a run by less than the noise may be fitting the noise.
            u, v = problem.log_terms(point, problem.x)
            slopes *= np.abs(u - v) > _CLEAR_OF_RIDGE * self._noise
        padded = np.vstack([slopes.T, np.zeros((point.size, point.size))])
        _, strengths, directions = np.linalg.svd(padded, full_matrices=False)
        return np.maximum(strengths, 1e-12), directions

    @cached_property
    def _correlation(self) -> float:
        if len(self._distinct) < 2 or min(self._distinct.values()) < 2:
            return 0.0
        return float(np.corrcoef(*self._problem.x)[0, 1])

    def _too_few(self) -> str | None:
        if self._spare >= _LEAST_SPARE:
            return None
        runs, size = self._originals.size, self._point.size
        least = size + _LEAST_SPARE
        reason = f"too few runs: {size} parameters need at least {least} runs, not {runs}"
        return reason + " (copies count once)" * (runs < self._problem.y.size)

    def _in_step(self) -> str | None:
        if self._correlation < _IN_STEP:
            return None
        x, y = self._problem.x
        power = x @ y / (x @ x)
        size = "N" if abs(power - 1) < 0.02 else f"N^{power:.2f}"
        return (
            f"D is proportional to {size}, so the runs cannot tell which of the two lowers the "
            f"loss; {_VARY}"
        )

    def _too_alike(self, variable: str) -> str | None:
        if (count := self._distinct[variable]) >= self._needed:
            return None
        have = f"one {_NOUN[variable]}" if count == 1 else f"two {_NOUN[variable]}s"
        return f"the runs have only {have}, and this form needs at least {self._needed}"

    def _is_clear(self, i: int) -> bool:
        exponent, (low, high) = self._point[2 * i + 1], _search.EXPONENT_RANGE
        return bool(1.01 * low < exponent < 0.99 * high and self._margin(2 * i + 1) < exponent)

    def _entangled(self) -> bool:
        """Whether the loss falls as N and D rise together, and neither gets the credit."""
        if self._correlation < _TOGETHER or self._is_clear(0) or self._is_clear(1):
            return False
        x, y = self._problem.x.sum(axis=0), self._problem.y
        return bool(np.ptp(y) > 0 and np.corrcoef(x, y)[0, 1] < -_TOGETHER)

    def _too_faint(self, i: int) -> str | None:
        if self._is_clear(i):
            return None
        variable = self._problem.variables[i]
        if (points := np.unique(self._problem.x, axis=1).shape[1]) < self._free:
            return f"the runs repeat {points} pairs of N and D, and {self._free} are needed"
        if self._correlation > _NEARLY_IN_STEP or self._entangled():
            return f"N and D rise so nearly in step that the noise hides their shares; {_VARY}"
        return (
            f"the loss does not fall clearly enough as a power of {variable} to tell "
            f"{EXPONENT[variable]} from 0; widen the range of {variable}, or try another form"
        )

    def _rivalled(self, i: int) -> str | None:
        exponent, best = self._point[2 * i + 1], _search.objective(self._problem, self._point)
        gap = max(self._margin(2 * i + 1), _RIVAL_GAP * exponent)
        # A likelihood-ratio test at 5%. Noise above DELTA meets the Huber loss's straight part.
        scale = self._noise * min(self._noise, _MEDIAN_INEFFICIENCY * _search.DELTA)
        allowed = best + scale * self._student**2 / 2
        for rival in self._rivals:
            differs = abs(rival[2 * i + 1] - exponent) > gap
            if differs and _search.objective(self._problem, rival) < allowed:
                return "laws with quite different exponents fit about equally well; add runs"
        return None
