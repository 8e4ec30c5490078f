"""Frequencies of the standard family at any depth, for whole and fractional c alike.

With n = r - 1, U = ceil(c n) and g(m) = log(1 + 1/m), summation by parts gives exactly

    -log f_r = n g(U) + (log(U + 1) - U g(U)) / c - W(U),
    W(U) = sum over m < U of frac(m / c) (g(m) - g(m + 1)).

The wobble W converges like the sum of 1 / m**2. Its head is added term by term. Its tail is
cut into blocks, on each of which frac(m / c) gives way to its exact mean.
"""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from santafe._utils.arrays import Floats

_HEAD = 2**21
# Blocks have this width in 1 / m, and W is wrong by at most 3.5 times as much.
_BLOCK = 2e-11


def _floor_sum(n: int, a: int, b: int) -> int:
    """The sum of floor(a m / b) over m < n, by counting lattice points as Euclid would."""
    total = shift = 0
    while n:
        total += a // b * (n * (n - 1) // 2) + shift // b * n
        a, shift = a % b, shift % b
        n, shift = divmod(a * n + shift, b)
        a, b = b, a
    return total


@lru_cache(maxsize=8)
def _head(step: Fraction, size: int) -> Floats:
    """W(1), ..., W(size), where `step` is frac(1 / c)."""
    m = np.arange(1, size)
    # Integers place the jumps of the sawtooth, which floats would put on the wrong side.
    near = step.limit_denominator(2**31)
    sawtooth = m * near.numerator % near.denominator / near.denominator
    sawtooth += m * float(step - near)
    sawtooth += sawtooth < 0
    return np.concatenate([[0.0], np.cumsum(-sawtooth * np.log1p(-1 / (m + 1.0) ** 2))])


@lru_cache(maxsize=8)
def _tail(step: Fraction) -> tuple[Floats, Floats]:
    """g and W at the ends of the blocks, from m = infinity back to the head."""
    a, b = step.as_integer_ratio()
    ends = [round(1 / x) for x in np.arange(1 / _HEAD, _BLOCK / 2, -_BLOCK).tolist()]
    # One last block would lift f_r above 1 for a vast c, whose sawtooth has barely begun.
    while ends[-1] < 2**64:
        ends.append(2 * ends[-1])
    sums = [a * m * (m - 1) // 2 - b * _floor_sum(m, a, b) for m in ends]
    means = np.diff(np.array(sums, dtype=object)) / b / np.diff(np.array(ends, dtype=object))
    g = np.append(np.log1p(1 / np.array(ends, dtype=float)), 0)
    gains = -np.diff(g) * np.append(means.astype(float), (b - 1) / (2 * b))
    wobble = _head(step, _HEAD)[-1] + np.append(0, np.cumsum(gains))
    return g[::-1].copy(), wobble[::-1].copy()


def _wobble(c: Fraction, top: Floats) -> Floats:
    step = (1 / c) % 1
    index = np.minimum(top, _HEAD).astype(np.int64) - 1
    wobble = _head(step, 2 ** int(index.max(initial=0)).bit_length())[index]
    far = top > _HEAD
    if far.any():
        wobble[far] = np.interp(np.log1p(1 / top[far]), *_tail(step))
    return wobble


def tail_after(c: Fraction, levels: Floats, top: Floats) -> Floats:
    """f_(n+1) for n = `levels` ≥ 1, where `top` is ceil(c n)."""
    g = np.log1p(1 / top)
    return np.exp(_wobble(c, top) - levels * g - (np.log1p(top) - top * g) / float(c))


def scaled_log_constant(c: Fraction) -> float:
    """c log F, where F is the limit of f_r r**(1/c)."""
    return float(c) * float(_wobble(c, np.array([math.inf]))[0]) - math.log(c)
