"""Generate tokens in independent windows, each small enough to stay in the cache."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from santafe._kernels import interleaved_tokens
from santafe._kernels.fixed_hand_tokens import State, stamp
from santafe._kernels.free_positions import Tree, Words, all_free
from santafe._utils.arrays import Bits, Ints
from santafe._utils.threads import run_in_pieces

SHALLOW_LEVELS = 256
_STAMPED_LEVELS = 32
_LONGEST_PATTERN = 2**15
_SHORTEST_STAMP = 2**12
_WINDOW_RANGE = 2**17, 2**23
_TOKENS_PER_SEEK_STEP = 16

Claim = Callable[[Tree, Words, Ints, State], State]


class _Pattern(NamedTuple):
    """A whole number of periods of the first levels, with holes for the other tokens."""

    levels: int
    tokens: Bits
    holes: Ints

    def locate(self, time: int) -> tuple[int, int, int]:
        """After `time` tokens: the place in the pattern, its next hole, the holes passed."""
        turns, phase = divmod(time, self.tokens.size)
        hole = int(np.searchsorted(self.holes, phase))
        return phase, hole, turns * self.holes.size + hole


@lru_cache(maxsize=16)
def _shallow_pattern(periods: tuple[int, ...], offsets: tuple[int, ...]) -> _Pattern:
    tokens = np.zeros(1, dtype=np.int8)
    holes = np.zeros(1, dtype=np.int64)
    levels = 0
    for period, offset in zip(periods, offsets, strict=True):
        copies = period // math.gcd(period, holes.size)
        if tokens.size * copies > _LONGEST_PATTERN:
            break
        levels += 1
        holes = (tokens.size * np.arange(copies)[:, None] + holes).ravel()
        tokens = np.tile(tokens, copies)
        tokens[holes[offset::period]] = levels
        holes = np.delete(holes, slice(offset, None, period))
    tokens = np.tile(tokens, -(-_SHORTEST_STAMP // tokens.size))
    return _Pattern(levels, tokens, np.flatnonzero(tokens == 0))


def generate(
    n: int, start: int, periods: Ints, offsets: Ints, claim: Claim, seek_steps: float
) -> Ints:
    """Tokens start + 1 to start + n, given the first levels and a kernel for the others.

    Every window pays `seek_steps` to find its place, so windows grow with that cost.
    """
    pattern = _shallow_pattern(
        *(tuple(x[:_STAMPED_LEVELS].tolist()) for x in (periods, offsets))
    )
    short = np.cumprod(
        periods[pattern.levels : SHALLOW_LEVELS] <= interleaved_tokens.LONGEST_PERIOD
    ).sum()
    levels = slice(pattern.levels, pattern.levels + int(short))
    periods, offsets = periods[levels], offsets[levels]
    out = np.empty(n, dtype=np.int64)

    def fill(piece: slice) -> Iterator[None]:
        window = out[piece]
        phase, hole, before = pattern.locate(start + piece.start)
        free = pattern.locate(start + piece.start + window.size)[2] - before
        deep, spare = np.empty((2, free + interleaved_tokens.PADDING), dtype=np.int64)
        steps = np.empty((periods.size, 2), dtype=np.int64)
        state = levels.stop, *interleaved_tokens.plan(periods, offsets, before, free, steps)
        tree, words = all_free(state[2])
        while (state := claim(tree, words, deep, state))[2]:
            yield
        deep = interleaved_tokens.interleave(levels.start + 1, periods, steps, deep, spare)[
            :free
        ]
        stamp(pattern.tokens, pattern.holes, phase, hole, deep, window)
        yield

    run_in_pieces(fill, n, int(np.clip(_TOKENS_PER_SEEK_STEP * seek_steps, *_WINDOW_RANGE)))
    return out
