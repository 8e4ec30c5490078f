"""Level-by-level walks for any periods and hands. `offsets` are the hands less one."""

from santafe._kernels import inlined, kernel
from santafe._utils.arrays import INT_MAX, Ints, Mask


@inlined
def claims(tokens: int, period: int, offset: int) -> int:
    """How many of the first `tokens` that reach a level it takes."""
    return (tokens - offset - 1) // period + 1 if tokens > offset else 0


@inlined
def next_claim(tokens: int, period: int, offset: int, share: int) -> int:
    """How many more a level passes on, once it has taken `share` of the first `tokens`."""
    return period - (tokens - offset - (share - 1) * period) if share else offset - tokens


@kernel
def descend(periods: Ints, offsets: Ints, tokens: int, seen: Mask) -> tuple[int, int, int]:
    """Mark the levels that take a token. Return their number, the last, and the tokens left."""
    types = deepest = 0
    for level in range(periods.size):
        if tokens == 0:
            break
        share = claims(tokens, periods[level], offsets[level])
        if share:
            seen[level] = True
            tokens -= share
            types += 1
            deepest = level + 1
    return types, deepest, tokens


@kernel
def first_time(periods: Ints, offsets: Ints, r: int) -> int:
    """w_r, or -1 if it passes int64."""
    position: int = offsets[r - 1] + 1
    for level in range(r - 2, -1, -1):
        share = claims(position, periods[level] - 1, offsets[level])
        if share > INT_MAX - position:
            return -1
        position += share
    return position
