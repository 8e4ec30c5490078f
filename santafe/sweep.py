"""Learning curves for many narrations at once."""

import math
import reprlib
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from santafe._learning.expected_error import LearnerOfSize, expected_error
from santafe._learning.memorizer import Memorizer
from santafe._narrations import as_narration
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
    learner: LearnerOfSize = Memorizer,
    test: Narration | None = None,
    executor: Executor | None = None,
) -> Floats:
    """:func:`~santafe.expected_error` for each narration.

    Parameters
    ----------
    narrations : iterable of Narration
        Of any kinds.
    N, T : int or array
        Parameters and tokens. They broadcast, and may be ``math.inf``.
    learner : callable
        Makes a :class:`~santafe.Learner` from a value of `N`.
    test : Narration, optional
        Gives the frequencies of the questions; by default, each narration has its own.
    executor : concurrent.futures.Executor, optional
        Gets one task for each narration, and is left open. The values do not depend on it.

    Returns
    -------
    ndarray
        The errors. The first axis runs over the narrations.

    References
    ----------
    Chapter 9 of the book compares narrations.

    Examples
    --------
    >>> import math, santafe as sf
    >>> narrations = [sf.Multiperiodic(c=1), sf.IID(c=1)]
    >>> sf.sweep.learning_curves(narrations, math.inf, [10, 100]).round(3)
    array([[0.083, 0.029],
           [0.134, 0.044]])
    """
    if not isinstance(narrations, Iterable):
        raise TypeError(f"narrations must be a list, not {reprlib.repr(narrations)}")
    narrations = [as_narration(x, f"narrations[{i}]") for i, x in enumerate(narrations)]
    sizes, _ = checks.counts_or_infinity(N, "N")
    times, _ = checks.counts_or_infinity(T, "T")
    shape = len(narrations), *checks.common_shape(N=sizes, T=times)
    require_memory(8 * math.prod(shape), f"a sweep with shape {shape}")

    curves = np.empty(shape)
    tasks = (
        partial(expected_error, each, N, T, learner=learner, test=test) for each in narrations
    )
    for index, curve in enumerate(executors.results(tasks, executor)):
        curves[index] = curve
    return curves
