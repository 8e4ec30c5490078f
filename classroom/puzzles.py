"""What each lab hides from a student, and the data from which to recover it."""

import hashlib
import io
import json
from typing import Any

import numpy as np

import santafe as sf

_Puzzle = tuple[dict[str, Any], dict[str, Any]]


def _unknown_c(rng: np.random.Generator) -> _Puzzle:
    c, length = int(rng.integers(120, 401)) / 100, int(rng.integers(80_000, 120_000))
    clock = sf.Multiperiodic(c)
    tokens = clock.tokens(length)
    return {"tokens": tokens}, {
        "types": clock.num_types(length),
        "hapaxes": int(np.sum(np.bincount(tokens) == 1)),
        "c": c,
        "forecast": clock.num_types(10**9),
    }


def _unknown_clock(rng: np.random.Generator) -> _Puzzle:
    periods = rng.integers(2, 10, size=6)
    hands = rng.integers(1, periods + 1)
    clock = sf.Multiperiodic(periods=[*periods, 1], hands=[*hands, 1])
    # A prime length, or a mere count could give the exact frequency.
    return {"tokens": clock.tokens(2999)}, {
        "periods": periods.tolist(),
        "hands": hands.tolist(),
        "share": clock.frequency(7),
        "far": clock.tokens(20, start=10**15).tolist(),
    }


def _unknown_law(rng: np.random.Generator) -> _Puzzle:
    c = int(rng.integers(100, 301)) / 100
    clock = sf.Multiperiodic(c)
    grid = np.meshgrid(np.geomspace(30, 30_000, 7), np.geomspace(1e3, 1e8, 11))
    N, T = (axis.ravel().round() for axis in grid)
    errors = sf.expected_error(clock, N, T)
    # Low enough that the least loss is no good guess at it.
    floor = errors.min() * rng.uniform(1, 3)
    loss = floor + (1 - 2 * floor) * errors
    data = {"N": N, "T": T, "loss": loss * rng.lognormal(0, 0.002, loss.size)}
    return data, {"c": c, "floor": floor, "size": sf.optimal_size(clock, compute=10**14)}


LABS = {"lab-1": _unknown_c, "lab-2": _unknown_clock, "lab-3": _unknown_law}


def puzzle(lab: str, student: str, secret: str) -> tuple[bytes, bytes]:
    """The data as an .npz file, and the key as JSON.

    Without the `secret`, anyone could get the key from an id by running this function.
    """
    digest = hashlib.sha256(json.dumps([secret, lab, student]).encode()).digest()
    data, key = LABS[lab](np.random.default_rng(int.from_bytes(digest)))
    np.savez_compressed(packed := io.BytesIO(), **data)
    return packed.getvalue(), json.dumps(key).encode()
