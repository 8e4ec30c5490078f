import math
from fractions import Fraction

import pytest
import sympy as sp

import santafe as sf
from santafe import symbolic
from santafe.symbolic import c, m, r

WHOLE = [1, 2, 3, 9]
FRACTIONAL = [Fraction(1, 2), Fraction(2, 3), Fraction(3, 2), 1.1, 0.3]


def fraction(expression):
    """Shift each Gamma function into (0, 1], where they cancel."""
    value = expression.doit().replace(sp.gamma, lambda x: sp.expand_func(sp.gamma(x)))
    assert value.is_Rational
    return Fraction(value.p, value.q)


@pytest.mark.slow
@pytest.mark.parametrize("slope", WHOLE + FRACTIONAL)
@pytest.mark.parametrize("level", [1, 2, 3, 11])
def test_formulas_equal_the_exact_fractions(slope, level):
    clock = sf.Multiperiodic(slope)
    tail = clock.tail_frequency(level, exact=True)
    assert fraction(symbolic.tail_frequency(level, slope)) == tail
    assert fraction(symbolic.frequency(level, slope)) == clock.frequency(level, exact=True)
    assert fraction(symbolic.expected_error(level - 1, slope)) == tail / 2
    sides = tuple(map(fraction, symbolic.waiting_time_bounds(level, slope)))
    assert sides == clock.waiting_time_bounds(level, exact=True)


@pytest.mark.parametrize("slope", WHOLE)
def test_substituting_into_the_general_formulas(slope):
    clock, values = sf.Multiperiodic(slope), {c: slope, r: 7, m: 6}
    assert fraction(symbolic.frequency().subs(values)) == clock.frequency(7, exact=True)
    upper = symbolic.waiting_time_bounds()[1].subs(values)
    assert fraction(upper) == clock.waiting_time_bounds(7, exact=True)[1]
    error = float(symbolic.expected_error().subs(values))
    assert error == pytest.approx(sf.expected_error(clock, 6, math.inf), rel=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("slope", WHOLE + FRACTIONAL)
def test_constants_equal_the_numeric_law(slope):
    clock = sf.Multiperiodic(slope)
    exact = {name: float(value) for name, value in symbolic.scaling_law(slope).items()}
    assert exact == pytest.approx(vars(sf.scaling_law(clock)), rel=1e-9)
    scaled = clock.tail_frequency(10**14) * 1e14 ** (1 / float(slope))
    assert float(symbolic.tail_constant(slope)) == pytest.approx(scaled, rel=1e-10)


@pytest.mark.slow
def test_waiting_constant_takes_any_positive_c():
    x = sp.Symbol("x", positive=True)
    assert symbolic.waiting_constant(x).subs(x, 1) == 1 / sp.pi
    clock = sf.Multiperiodic(math.pi)
    measured = clock.waiting_time(10**9) * clock.tail_frequency(10**9) / 10**9
    assert float(symbolic.waiting_constant(sp.pi)) == pytest.approx(measured, rel=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"c": sp.Symbol("c", positive=True)}, "integer=True"),
        ({"c": 0}, "c must be a finite number > 0"),
        ({"c": math.pi}, "denominator of at most 1,000"),
        ({"r": 1.5}, "r must be a whole number ≥ 1"),
        ({"r": 10**12}, "r must be at most 10,000"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        symbolic.tail_frequency(**arguments)


def test_the_advice_for_a_large_r_works():
    value = symbolic.tail_frequency(c=2).subs(r, sp.Float(10**12, 30))
    assert float(value) == pytest.approx(sf.Multiperiodic(2).tail_frequency(10**12), rel=1e-10)
