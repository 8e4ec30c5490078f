"""Array types, and the shape in which a result leaves the package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bits = NDArray[np.int8]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

INT_MAX = 2**63 - 1


def shaped(values: NDArray[Any], shape: tuple[int, ...]) -> Any:
    """Answer an array with an array of its shape, and a number with a Python number."""
    return values.reshape(shape) if shape else values.item()
