r"""The standard family, with aligned hands, as SymPy expressions.

Chapters 6 to 8 of the book derive these formulas. Every argument is a number or a SymPy
expression, and defaults to this module's symbol of the same name. A symbolic `c` must be a
positive integer, since only then is :math:`\lceil c r \rceil = c r`. A numeric `c` may be any
fraction with a denominator up to 1,000; a float means the decimal that it prints as.

>>> import santafe as sf
>>> sf.symbolic.tail_frequency(c=1).simplify()
1/r
>>> sf.symbolic.scaling_law(c=1)["T_0"]
1/(4*pi)
"""

from typing import Any

import sympy as sp

from santafe._frequencies.exact_fractions import MAX_EXACT
from santafe._utils import checks

__all__ = [
    "c",
    "expected_error",
    "frequency",
    "m",
    "r",
    "scaling_law",
    "tail_constant",
    "tail_frequency",
    "waiting_constant",
    "waiting_time_bounds",
]

c, r = sp.symbols("c r", integer=True, positive=True)
m = sp.Symbol("m", integer=True, nonnegative=True)

_MAX_DENOMINATOR = 1000


def tail_frequency(r: Any = r, c: Any = c) -> sp.Expr:
    r"""The tail frequency :math:`f_r`, the share of tokens that are at least :math:`r`.

    Parameters
    ----------
    r : int or Expr
        The type: a symbol, or a number from 1 to 10,000.
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    Expr
        For whole c, :math:`\Gamma(1+1/c)\,\Gamma(r) / \Gamma(r+1/c)`.

    References
    ----------
    Chapter 6 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.tail_frequency(3, c=2)
    8/15
    """
    r, c = _count(r, "r", 1), _slope(c)
    p, q = sp.fraction(c)
    i, n = sp.Dummy(integer=True), sp.Dummy(integer=True, positive=True)
    a, b = sp.Dummy(positive=True), sp.Dummy(positive=True)
    one_class = sp.product((i + a) / (i + b), (i, 0, n - 1)).rewrite(sp.gamma)
    return sp.Mul(
        *(
            one_class.subs({n: sp.ceiling((r - first) / q), a: top / p, b: top / p + 1 / p})
            for first, top in _residue_classes(c)
        )
    )


def frequency(r: Any = r, c: Any = c) -> sp.Expr:
    r"""The frequency :math:`p_r`, the share of tokens that equal :math:`r`.

    Parameters
    ----------
    r : int or Expr
        The type: a symbol, or a number from 1 to 10,000.
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    Expr
        :math:`f_r / \pi_r`.

    References
    ----------
    Chapter 6 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.frequency(c=1).simplify()
    1/(r*(r + 1))
    """
    r, c = _count(r, "r", 1), _slope(c)
    return tail_frequency(r, c) / (sp.ceiling(c * r) + 1)


def tail_constant(c: Any = c) -> sp.Expr:
    r"""The constant :math:`F = \lim f_r r^{1/c}`.

    Parameters
    ----------
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    Expr
        For whole c, :math:`\Gamma(1+1/c)`.

    References
    ----------
    Chapter 6 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.tail_constant(2)
    sqrt(pi)/2
    """
    c = _slope(c)
    p, q = sp.fraction(c)
    ratios = (sp.gamma(top / p + 1 / p) / sp.gamma(top / p) for _, top in _residue_classes(c))
    return q ** (1 / c) * sp.Mul(*ratios)


def waiting_time_bounds(r: Any = r, c: Any = c) -> tuple[sp.Expr, sp.Expr]:
    r"""Both sides of :math:`1/f_r \le w_r \le \sum_{j \le r} 1/f_j`.

    Parameters
    ----------
    r : int or Expr
        The type: a symbol, or a number from 1 to 10,000.
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    lower, upper : Expr
        For fractional c the upper side is an unevaluated sum: call its ``doit``.

    References
    ----------
    Chapter 7 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.waiting_time_bounds(4, c=1)
    (4, 10)
    """
    r, c = _count(r, "r", 1), _slope(c)
    lower = 1 / tail_frequency(r, c)
    if c.is_integer:
        return lower, lower * (c * r + 1) / (c + 1)
    j = sp.Dummy("j", integer=True, positive=True)
    return lower, sp.Sum(1 / tail_frequency(j, c), (j, 1, r))


def waiting_constant(c: Any = c) -> sp.Expr:
    r"""The constant :math:`A = \lim w_r f_r / r` of the waiting times.

    Parameters
    ----------
    c : number or Expr
        The slope of the periods. Here any positive number or expression will do.

    Returns
    -------
    Expr
        :math:`c / \Gamma(1/(c+1))^{(c+1)/c}`.

    References
    ----------
    Chapter 7 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.waiting_constant(1)
    1/pi
    """
    if not (isinstance(c, sp.Expr) and c.is_positive):
        c = sp.Rational(checks.slope(c))
    return c / sp.gamma(1 / (c + 1)) ** ((c + 1) / c)


def expected_error(m: Any = m, c: Any = c) -> sp.Expr:
    r"""The error of a learner that knows the first :math:`m = N \wedge n_T` facts.

    Parameters
    ----------
    m : int or Expr
        The number of facts known: a symbol, or a number from 0 to 9,999.
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    Expr
        :math:`f_{m+1}/2`.

    References
    ----------
    Chapter 8 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.expected_error(c=1).simplify()
    1/(2*(m + 1))
    """
    return tail_frequency(_count(m, "m", 0) + 1, c) / 2


def scaling_law(c: Any = c) -> dict[str, sp.Expr]:
    """The exponents and constants of the scaling law.

    Parameters
    ----------
    c : number or Expr
        The slope of the periods: a fraction, or a symbol for a positive integer.

    Returns
    -------
    dict
        The fields of :class:`santafe.ScalingLaw`, by name.

    References
    ----------
    Chapter 8 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.symbolic.scaling_law(c=1)
    {'gamma_N': 1, 'gamma_T': 1/2, 'N_0': 1/2, 'T_0': 1/(4*pi)}
    """
    c = _slope(c)
    size = (tail_constant(c) / 2) ** c
    time = size * waiting_constant(c) / 2
    return {"gamma_N": 1 / c, "gamma_T": 1 / (c + 1), "N_0": size, "T_0": time}


def _residue_classes(c: sp.Expr) -> list[tuple[int, sp.Expr]]:
    """For c = p / q, each level j ≤ q with ceil(c j), which grows by p every q levels."""
    return [(j, sp.ceiling(c * j)) for j in range(1, sp.denom(c) + 1)]


def _count(value: Any, name: str, minimum: int) -> sp.Expr:
    if isinstance(value, sp.Expr) and value.free_symbols:
        return value
    number = checks.whole(value, name, minimum)
    if number > (most := MAX_EXACT - 1 + minimum):  # SymPy would multiply out the factorials
        raise ValueError(
            f"{name} must be at most {most:,}; keep it symbolic and substitute a Float"
        )
    return sp.Integer(number)


def _slope(value: Any) -> sp.Expr:
    if isinstance(value, sp.Expr) and value.free_symbols:
        if not (value.is_integer and value.is_positive):
            raise ValueError(f"a symbolic c must have integer=True, positive=True: {value}")
        return value
    slope = sp.Rational(checks.slope(value))
    if slope.q > _MAX_DENOMINATOR:
        raise ValueError(f"c must have a denominator of at most 1,000, not {slope.q:,}")
    return slope
