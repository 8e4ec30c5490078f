"""The two formats in which a sweep keeps its runs. The manual describes them."""

import math
import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from santafe._utils.resumable_table import Columns, ResumableTable, Row


def _slope(cell: str) -> Fraction:
    if "/" not in cell and not 0 < float(cell) < math.inf:
        raise ValueError  # before 1e999999999 is expanded
    if float(c := Fraction(cell)) <= 0:
        raise ValueError
    return c


def _measurement(cell: str) -> float:
    if not 0 <= (value := float(cell)) < math.inf:
        raise ValueError
    return value


def _optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda cell: read(cell) if cell else None


_RESULTS = dict.fromkeys(["loss", "optimal_error", "bits", "bits_stored"], _measurement)
_OWN = dict.fromkeys(
    ["narration", "narration_fingerprint", "model_fingerprint"], _optional(str)
)
_VERSION_1: Columns = {
    "model": str,
    "c": _slope,
    **dict.fromkeys(
        ["N", "T", "seed", "width", "layers", "digits", "epochs", "batch_size"], int
    ),
    "rate": _measurement,
    **_RESULTS,
}
_VERSION_2: Columns = {**_VERSION_1, "c": _optional(_slope), "layers": _optional(int), **_OWN}


def open_table(path: str | os.PathLike[str], plan: Sequence[Row]) -> ResumableTable:
    """In the older format wherever that can tell the planned runs from all others."""
    own = any(settings[name] for settings in plan for name in _OWN)
    columns = _VERSION_2 if own else _VERSION_1
    table = ResumableTable(
        path,
        columns,
        [name for name in columns if name not in _RESULTS],
        version="santafe-train-2" if own else "santafe-train-1",
    )
    table.require_within(plan)
    return table
