import math

import numpy as np
import pytest

from santafe import IID, Multiperiodic, Tampered, expected_error
from santafe.sweep import learning_curves

CLOCKS = [Multiperiodic(c=1), Multiperiodic(c=8.71), Multiperiodic(periods=[2, 3, 1])]


def test_curves_are_stacked_in_order():
    N, T = [[2], [math.inf]], [1, 1e3, math.inf]
    curves = learning_curves(iter(CLOCKS), N, T)
    assert curves.shape == (3, 2, 3)
    for clock, curve in zip(CLOCKS, curves, strict=True):
        np.testing.assert_array_equal(curve, expected_error(clock, N, T))


def test_narrations_of_all_kinds_mix():
    narrations = [Multiperiodic(9, hands="random"), IID(9, law="zipf"), Tampered(9, burst=2)]
    errors = [expected_error(narration, 100, [10, math.inf]) for narration in narrations]
    np.testing.assert_array_equal(learning_curves(narrations, 100, [10, math.inf]), errors)


def test_numbers_give_one_error_for_each_narration():
    assert learning_curves(CLOCKS[::2], 3, math.inf).tolist() == [1 / 8, 0]


def test_no_narrations_give_no_curves():
    assert learning_curves([], 3, [1, 2]).shape == (0, 2)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"narrations": CLOCKS[0]}, TypeError, "narrations must be a list"),
        ({"narrations": [CLOCKS[0], 2]}, TypeError, r"narrations\[1\] must be"),
        ({"N": 1.5}, ValueError, "N must be a whole number"),
        ({"N": [1, 2], "T": [1, 2, 3]}, ValueError, "must broadcast"),
        ({"N": np.ones((10**6, 1)), "T": np.ones(10**6)}, MemoryError, "a sweep with shape"),
        ({"executor": 4}, TypeError, "executor must be"),
    ],
)
def test_bad_arguments(changes, error, message):
    with pytest.raises(error, match=message):
        learning_curves(**{"narrations": CLOCKS, "N": 1, "T": 1} | changes)
