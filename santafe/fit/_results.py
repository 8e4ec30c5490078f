"""What a fitted scaling law answers with."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from santafe._utils.arrays import Floats, Ints


class Estimate(NamedTuple):
    """A fitted `value`, and the `low` and `high` ends of its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class HeldOut:
    """How well a law fitted to the smaller runs predicts the largest."""

    runs: Ints
    """The indices of the runs held out, from 0."""
    errors: Floats
    """For each, the predicted loss over the actual one, less 1."""
    reach: float
    """The largest run held out over the largest fitted, in N times D or the one variable."""

    @property
    def mean_error(self) -> float:
        """The mean size of the errors."""
        return float(np.abs(self.errors).mean())


@dataclass(frozen=True)
class Influence:
    """What leaving one run out does to the fit."""

    run: int
    """Its index, from 0."""
    shifts: dict[str, float]
    """For each exponent that is determined, its value without the run less that with it."""
