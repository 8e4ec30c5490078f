import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from santafe._kernels import portable_math, random_numbers

ULP = 2.0**-52


@given(st.floats(2.0**-65, 1e300))
@example(0.7069)
@example(0.7071)
@example(1.414)
@example(1 - ULP / 2)
def test_log(x):
    assert portable_math.log(x) == pytest.approx(math.log(x), rel=4 * ULP, abs=0)


@pytest.mark.parametrize("sign", [1, -1])
def test_log1p(sign):
    for x in sign * np.append(np.geomspace(1e-300, 0.1, 300), np.linspace(0.1, 1 - ULP, 900)):
        assert portable_math.log1p(x) == pytest.approx(math.log1p(x), rel=4 * ULP, abs=0)


@pytest.mark.parametrize("sign", [1, -1])
def test_expm1(sign):
    """Taking out multiples of a rounded log 2 costs as much as rounding x does."""
    for x in sign * np.append(np.geomspace(1e-300, 1e-5, 300), np.geomspace(1e-5, 50, 2000)):
        assert portable_math.expm1(x) == pytest.approx(
            math.expm1(x), rel=(4 + abs(x)) * ULP, abs=0
        )


def test_the_extreme_words_give_finite_variables():
    assert random_numbers.exponential(np.uint64(0)) == pytest.approx(65 * math.log(2))
    assert random_numbers.exponential(np.uint64(2**64 - 1)) == 0


@pytest.mark.parametrize(("power", "random_bits"), [(10, 0), (25, 0), (26, 1), (61, 36)])
def test_dither_keeps_the_high_bits_and_draws_the_rest(power, random_bits):
    x = 1.25 * 2**power
    assert random_numbers.dither(x, x, np.uint64(0)) == int(x)
    assert random_numbers.dither(x, x, np.uint64(2**64 - 1)) == int(x) + 2**random_bits - 1
