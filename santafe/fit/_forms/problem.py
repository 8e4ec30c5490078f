"""A form together with runs, in the centred coordinates that `base` describes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from santafe._utils.arrays import Floats, Ints, Mask
from santafe.fit._forms.base import Form


@dataclass(frozen=True)
class Problem:
    """A form, and the runs that it is to fit."""

    form: Form
    variables: tuple[str, ...]
    x: Floats  # the logarithms less their `centre`, with a row for each variable
    y: Floats  # the log losses less `log_unit`
    centre: Floats
    log_unit: float

    @classmethod
    def of(cls, form: Form, variables: dict[str, Floats], loss: Floats) -> Self:
        logs, y = np.log(list(variables.values())), np.log(loss)
        centre = logs.mean(axis=1)
        return cls(form, tuple(variables), logs - centre[:, None], y - y.min(), centre, y.min())

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 0.1 holds the name of its form."""
        from santafe.fit._forms import FORMS

        vars(self).update(state, form=FORMS.get(state["form"], state["form"]))

    def take(self, runs: Ints | Mask) -> Self:
        """Some of the runs, in the same coordinates."""
        return replace(self, x=self.x[:, runs], y=self.y[runs])

    @property
    def names(self) -> list[str]:
        """The parameter that each coordinate of a point stands for."""
        return self.form.names(self.variables)

    @property
    def printed_names(self) -> list[str]:
        """The floor, the scales and then the exponents, as papers list them."""
        names, end = self.names, 2 * len(self.variables)
        return names[end:] + names[0:end:2] + names[1:end:2]

    def residuals(self, point: Floats) -> Floats:
        return self.y - self.form.log_loss(point, self.x)

    def slopes(self, point: Floats) -> Floats:
        """The derivatives of each run's log loss, with a row for each coordinate."""
        return self.form.slopes(point, self.x, self.form.log_loss(point, self.x))

    def parameters(self, points: Floats) -> dict[str, Floats]:
        """The parameters of one point or of rows of them, with scales as their logarithms."""
        values = []
        for i, centre in enumerate(self.centre):
            exponent = points[..., 2 * i + 1]
            log_coefficient = points[..., 2 * i] + exponent * centre + self.log_unit
            values += [self.form.log_scale(log_coefficient, exponent), exponent]
        if self.form.has_floor:
            values.append(points[..., -1] * np.exp(self.log_unit))
        return dict(zip(self.names, values, strict=True))

    def best_split(self, point: Floats, log_product: float) -> Floats:
        """The x with the least loss among those whose N times D has this logarithm."""
        return self.form.best_split(point, log_product - self.centre.sum())
