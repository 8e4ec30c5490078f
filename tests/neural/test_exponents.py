import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from santafe.neural import Run, exponents

BLANK = Run("lstm", Fraction(2), 100, 10, 0, 4, 1, 3, 1, 64, 0.04, 0.5, 0.1, 1.0, 5.0)


def curve(gamma, times=(10, 100, 1000), **settings):
    return [replace(BLANK, T=T, loss=T**-gamma, **settings) for T in times]


def test_each_exponent_is_measured_where_the_other_resource_is_largest():
    runs = [
        replace(BLANK, N=N, T=T, loss=max(N**-0.5, T**-0.25))
        for N, T in [(4, 10**9), (16, 10**9), (10**4, 10**9), (4, 10), (10**4, 10**4)]
    ]
    found = exponents(runs)
    assert found.gamma_N.value == pytest.approx(0.5)
    assert found.gamma_T.value == pytest.approx(0.2)  # from 0.1 to 0.01 in five decades
    assert (found.gamma_T.theory, found.gamma_N.theory) == (1 / 3, 1 / 2)


def test_seeds_give_the_standard_error_of_their_mean_slope():
    found = exponents(curve(0.3) + curve(0.5, seed=1))
    gamma = found.gamma_T
    assert (gamma.value, gamma.standard_error) == pytest.approx((0.4, 0.1))
    assert (gamma.standard_error_from, gamma.note) == ("seeds", None)
    assert repr(gamma) == "gamma_T = 0.400 +- 0.100 (standard error from seeds; theory 0.333)"
    assert found.means[0]["loss"] == pytest.approx((10**-0.3 + 10**-0.5) / 2)
    assert [(mean["T"], mean["seeds"]) for mean in found.means] == [
        (10, 2),
        (100, 2),
        (1000, 2),
    ]


def test_one_seed_gives_the_standard_error_of_its_line():
    times, losses = [10, 30, 200, 1000], [0.4, 0.3, 0.05, 0.04]
    runs = [replace(BLANK, T=T, loss=loss) for T, loss in zip(times, losses, strict=True)]
    gamma, line = exponents(runs).gamma_T, stats.linregress(np.log(times), np.log(losses))
    assert (gamma.value, gamma.standard_error) == pytest.approx((-line.slope, line.stderr))
    assert gamma.standard_error_from == "scatter"


@pytest.mark.parametrize(
    ("runs", "value", "error", "reason"),
    [
        (curve(0.5, [10]), None, None, "takes two values of T"),
        (curve(0.5, [10]) + curve(0.5, [100], seed=1), None, None, "takes two values of T"),
        (curve(math.inf), None, None, "a loss of 0"),
        (curve(0), 0, None, "the very same at each value of T"),
        (curve(0.5, [10, 100]), 0.5, None, "a line fits any two points"),
        (curve(0.3, [10, 20]) + curve(0.5, [10, 20], seed=1), 0.4, 0.1, "whether the loss is"),
    ],
)
def test_what_is_missing_has_its_reason_wherever_it_is_shown(runs, value, error, reason):
    found = exponents(runs)
    assert (found.gamma_T.value, found.gamma_T.standard_error) == pytest.approx((value, error))
    for text in found.gamma_T.note, repr(found.gamma_T), repr(found), found._repr_html_():
        assert reason in text


@pytest.mark.parametrize(
    "other", [{"epochs": 4}, {"model": "albert"}, {"c": Fraction(1)}, {"narration": "mine"}]
)
def test_curves_do_not_mix(other):
    found = exponents(curve(0.3) + curve(0.7, **other))
    assert [by_data.value for by_data, _ in found.curves] == pytest.approx([0.3, 0.7])
    assert len(found.means) == 6
    with pytest.raises(ValueError, match="2 curves"):
        _ = found.gamma_T


def test_the_table():
    found = exponents(curve(0.3) + curve(0.7, [10, 100], c=None, narration="<b>", epochs=2))
    assert repr(found).splitlines()[-3:] == [
        "model  narration  c  epochs  exponent        measured  theory",
        " lstm      clock  2       1   gamma_T  0.300 +- 0.000   0.333",
        " lstm        <b>  -       2   gamma_T           0.700       -",
    ]
    assert "gamma_T (lstm, <b>, 2 epochs): no uncertainty" in repr(found)
    assert "<td>&lt;b&gt;</td>" in found._repr_html_()
    assert "<b>" not in found._repr_html_()


def test_a_run_that_is_given_twice_counts_once():
    assert exponents(2 * curve(0.5, [10, 100])) == exponents(curve(0.5, [10, 100]))


@pytest.mark.parametrize(
    ("runs", "error", "message"),
    [
        ([], ValueError, "at least one Run"),
        (BLANK, ValueError, "at least one Run"),
        ([{"T": 1}], TypeError, "each of runs must be a Run"),
        (curve(0.5) + curve(0.3, seed=1, rate=0.1), ValueError, "differ in rate"),
        (curve(0.5) + curve(0.3), ValueError, "differ in their results"),
    ],
)
def test_bad_input(runs, error, message):
    with pytest.raises(error, match=message):
        exponents(runs)
