"""The values of N and T at which an error is wanted."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import INT_MAX, Ints, Mask
from santafe._utils.memory import require_memory


class Grid(NamedTuple):
    """Flat arrays. An `unlimited` N is held as INT_MAX, and an `endless` T as 0."""

    N: Ints
    T: Ints
    unlimited: Mask
    endless: Mask
    shape: tuple[int, ...]

    def size_at(self, point: int) -> float:
        return math.inf if self.unlimited[point] else int(self.N[point])

    def time_at(self, point: int) -> float:
        return math.inf if self.endless[point] else int(self.T[point])


def grid_of(N: ArrayLike, T: ArrayLike) -> Grid:
    sizes, unlimited = checks.counts_or_infinity(N, "N")
    times, endless = checks.counts_or_infinity(T, "T")
    shape = checks.common_shape(N=sizes, T=times)
    require_memory(100 * math.prod(shape), f"a grid of N and T with shape {shape}")
    arrays = np.broadcast_arrays(np.where(unlimited, INT_MAX, sizes), times, unlimited, endless)
    sizes, times, unlimited, endless = (values.ravel() for values in arrays)
    return Grid(sizes, times, unlimited, endless, shape)
