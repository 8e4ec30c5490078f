"""The logarithm and the exponential in plain arithmetic. Their values may never change.

The system's differ in the last bit between machines, and one bit can move every later token.
"""

import math

from santafe._kernels import inlined

_LOG_2 = 0.6931471805599453
_ATANH_SERIES = tuple((1 / n, 1 / (n + 2)) for n in range(21, 0, -4))
_EXPM1_SERIES = tuple(1 / math.factorial(n) for n in range(14, 0, -1))


@inlined
def _twice_atanh(z: float) -> float:
    # Two short chains of dependent steps run side by side.
    square, even, odd = z * z, 0.0, 0.0
    for first, second in _ATANH_SERIES:
        even, odd = even * (square * square) + first, odd * (square * square) + second
    return 2 * z * (even + odd * square)


@inlined
def log(x: float) -> float:
    fraction, exponent = math.frexp(x)
    if fraction < 0.707:
        fraction, exponent = 2 * fraction, exponent - 1
    return exponent * _LOG_2 + _twice_atanh((fraction - 1) / (fraction + 1))


@inlined
def log1p(x: float) -> float:
    return _twice_atanh(x / (2 + x)) if abs(x) < 0.29 else log(1 + x)


@inlined
def expm1(x: float) -> float:
    if abs(x) < 2.0**-13:
        return x + x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24)))
    exponent = math.floor(x / _LOG_2 + 0.5)
    rest, total = x - exponent * _LOG_2, 0.0
    for coefficient in _EXPM1_SERIES:
        total = (total + coefficient) * rest
    return math.ldexp(total + 1, exponent) - 1 if exponent else total
