"""The tokens of levels with short periods, for which copying is faster than `free_positions`.

Going down, `plan` finds where each level strikes. Coming back up, `interleave` spreads the
deeper tokens out to make room for each level in turn.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from santafe._kernels import kernel
from santafe._kernels.level_shares import claims, next_claim
from santafe._utils.arrays import Ints

LONGEST_PERIOD = 128
_BLOCK = 8
# Whole blocks and whole periods are copied, and the excess lands here.
PADDING = 2 * (LONGEST_PERIOD + _BLOCK)


@intrinsic  # type: ignore[untyped-decorator]
def _copy_block(_context: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """target[to : to + _BLOCK] = source[start : start + _BLOCK], as one vector."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(array: int) -> Any:
            view = context.make_array(signature.args[array])(context, builder, arguments[array])
            block = ir.VectorType(ir.IntType(64), _BLOCK).as_pointer()
            return builder.bitcast(builder.gep(view.data, [arguments[array + 1]]), block)

        builder.store(builder.load(address(2), align=8), address(0), align=8)

    return types.void(target, types.int64, source, types.int64), generate


@kernel
def plan(periods: Ints, offsets: Ints, before: int, free: int, steps: Ints) -> tuple[int, int]:
    """Note each level's first strike and the tokens that reach it. Return what passes."""
    for level in range(periods.size):
        period, offset = periods[level], offsets[level]
        share = claims(before, period, offset)
        rank = next_claim(before, period, offset, share)
        steps[level, 0], steps[level, 1] = rank, free
        before -= share
        free -= claims(free, period, rank)
    return before, free


@kernel
def interleave(first: int, periods: Ints, steps: Ints, deep: Ints, spare: Ints) -> Ints:
    """Add the levels from `first` on to `deep`. Return the buffer that holds the result."""
    for level in range(periods.size - 1, -1, -1):
        rank, size = steps[level, 0], steps[level, 1]
        written, read, gap = 0, 0, rank
        while written < size:
            for i in range(0, gap, _BLOCK):
                _copy_block(spare, written + i, deep, read + i)
            spare[np.uint64(written + gap)] = first + level
            written, read, gap = written + gap + 1, read + gap, periods[level] - 1
        deep, spare = spare, deep
    return deep
