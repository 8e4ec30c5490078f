"""Learning curves for many narrations at once."""

import math
import reprlib
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from santafe._learning.scaling_law import expected_error
from santafe._narrations.base import Narration
from santafe._utils import checks, executors
from santafe._utils.arrays import Floats
from santafe._utils.memory import require_memory

__all__ = ["learning_curves"]


def learning_curves(
    narrations: Iterable[Narration],
    N: ArrayLike,
    T: ArrayLike,
    *,
    executor: Executor | None = None,
) -> Floats:
    """:func:`~santafe.expected_error` for each narration, stacked along a new first axis.

    Parameters
    ----------
    narrations : iterable
        Of any kinds. A tampered clock is simulated, for `T` up to 1e6.
    N, T : int or array
        Parameters and tokens. They broadcast, and may be ``math.inf``.
    executor : concurrent.futures.Executor, optional
        Gets one task for each narration, and is left open. The values do not depend on it.

    Examples
    --------
    >>> import math
    >>> from santafe import IID, Multiperiodic
    >>> narrations = [Multiperiodic(c=1), IID(c=1)]
    >>> learning_curves(narrations, math.inf, [10, 100]).round(3)
    array([[0.083, 0.029],
           [0.134, 0.044]])
    """
    if not isinstance(narrations, Iterable):
        raise TypeError(f"narrations must be a list, not {reprlib.repr(narrations)}")
    narrations = list(narrations)
    for index, narration in enumerate(narrations):
        checks.instance(narration, Narration, f"narrations[{index}]")
    sizes, _ = checks.counts_or_infinity(N, "N")
    times, _ = checks.counts_or_infinity(T, "T")
    shape = len(narrations), *checks.common_shape(N=sizes, T=times)
    require_memory(8 * math.prod(shape), f"a sweep with shape {shape}")

    curves = np.empty(shape)
    tasks = (partial(expected_error, narration, N, T) for narration in narrations)
    for index, curve in enumerate(executors.results(tasks, executor)):
        curves[index] = curve
    return curves
