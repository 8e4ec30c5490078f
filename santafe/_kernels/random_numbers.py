"""Random numbers as keyed hashes of their index. These streams may never change."""

import hashlib
import math
from typing import Any

import numpy as np

from santafe._kernels import inlined
from santafe._kernels.portable_math import log

Key = tuple[np.uint64, np.uint64]

# A type from here on is labelled FAR + t: it does not recur in any stream that can be stored.
FAR = 2**62

_U = np.uint64
_TRUSTED_BITS = 26


def derive_key(seed: int, purpose: bytes) -> Key:
    """Unrelated keys for different seeds, and for different uses of one seed."""
    digest = hashlib.blake2b(b"%x" % seed, digest_size=16, person=purpose).digest()
    first, second = np.frombuffer(digest, dtype="<u8")
    return first, second


@inlined
def _mix(x: Any) -> Any:
    """The output function of SplitMix64."""
    x = (x ^ (x >> _U(30))) * _U(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> _U(27))) * _U(0x94D049BB133111EB)
    return x ^ (x >> _U(31))


@inlined
def word(key: Key, index: int) -> Any:
    """64 random bits."""
    return _mix(_mix(_U(index) + key[0]) ^ key[1])


@inlined
def branch(parent: Any, index: int) -> Any:
    """One of any number of further words that grow from a word."""
    return _mix(parent + (_U(index) + _U(1)) * _U(0x9E3779B97F4A7C15))


@inlined
def uniform(bits: Any) -> float:
    return (float(bits) + 0.5) * 2.0**-64


@inlined
def exponential(bits: Any) -> float:
    return -log(uniform(bits))


@inlined
def dither(value: float, scale: float, bits: Any) -> int:
    """Round down, with random low bits where a float of this scale has too few of its own."""
    mask = (1 << max(math.frexp(min(scale, FAR))[1] - _TRUSTED_BITS, 0)) - 1
    return (int(value) & ~mask) | (int(bits >> _U(1)) & mask)
