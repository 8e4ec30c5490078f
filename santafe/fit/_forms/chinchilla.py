"""The form of Hoffmann et al. (2022): a floor, and a term for each variable."""

from collections.abc import Mapping, Sequence

import numpy as np

from santafe._utils.arrays import Floats
from santafe.fit._forms.base import EXPONENT_NAMES, Form, log_terms, slopes_through_terms


class Chinchilla(Form):
    scale_names: Mapping[str, str] = {"N": "A", "D": "B"}
    has_floor = True
    absorbs_constant_terms = True

    def formula(self, variables: Sequence[str]) -> str:
        terms = (f"{self.scale_names[v]}/{v}^{EXPONENT_NAMES[v]}" for v in variables)
        return " + ".join(["E", *terms])

    def log_loss(self, point: Floats, x: Floats) -> Floats:
        return np.log(_loss(point, log_terms(point, x)))

    def slopes(self, point: Floats, x: Floats, log_loss: Floats) -> Floats:
        terms = log_terms(point, x)
        slopes = slopes_through_terms(point, x, np.exp(terms - log_loss))
        slopes[-1] = 1 / _loss(point, terms)
        return slopes

    def corner_width(self, beta: float) -> float:
        return 1

    def log_scale(self, log_coefficient: Floats, exponent: Floats) -> Floats:
        return log_coefficient


def _loss(point: Floats, terms: Floats) -> Floats:
    loss: Floats = np.exp(terms).sum(axis=0) + point[-1]
    return loss
