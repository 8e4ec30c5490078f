"""Compiled loops. They trust their arguments, release the GIL and start no threads.

A loop that could run for long stops after `BUDGET` steps and returns its state, so that
Python sees Ctrl-C between two calls.
"""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

BUDGET = 2**21

_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_SOURCES_DIGEST = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on the first call, and cache the result on disk if there is a place for it."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # Neither the package nor the home may be writable, and NUMBA_DISABLE_JIT leaves no cache.
    with contextlib.suppress(RuntimeError, AttributeError):
        compiled.enable_caching()
        # Numba would watch only the kernel's own file, and miss an edit to an inlined helper.
        compiled._cache._cache_file._source_stamp = _SOURCES_DIGEST
    return cast(_Function, compiled)


def inlined(function: _Function) -> _Function:
    """A helper of kernels, compiled into each of its callers."""
    return cast(_Function, numba.njit(forceinline=True, error_model="numpy")(function))
