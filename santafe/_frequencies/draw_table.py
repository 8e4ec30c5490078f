"""The table from which independent tokens of the first types are drawn."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from santafe._utils.arrays import Ints

#: The types of a power law that the table holds. Later ones are drawn by rejection.
TABULATED = 2**10
#: A frequency of 1 in the table, which holds integers so that every machine has the same.
ONE = 2**63


class DrawTable(NamedTuple):
    tails: NDArray[np.uint64]
    guide: Ints  # the first type in each of many equal cells


def draw_table(tails: Any) -> DrawTable:
    """From f_1, f_2, ..., scaled by ONE."""
    tails = np.append(np.array(tails, dtype=np.uint64), np.uint64(0))
    bits = (2 * tails.size).bit_length()
    tops = (np.arange(1, 2**bits + 1, dtype=np.uint64) << np.uint64(63 - bits)) - np.uint64(1)
    return DrawTable(tails, tails.size - np.searchsorted(tails[::-1], tops, side="right"))
