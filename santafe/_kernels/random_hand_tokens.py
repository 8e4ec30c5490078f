"""The tokens of the standard clock with random hands. These streams may never change.

**The problem.** Every level has a hand, uniform on its dial. Tokens reach levels as deep as
2**62, so the hands cannot be drawn one by one. But a deep level takes a token only if its hand
is among the very few that are about to strike, and only those need to be found.

**The hands as a tree.** Write a hand, as a fraction of a turn, as 1 - exp(-E), with E
exponential. The least E among m levels is exponential with mean 1 / m, and its level is uniform
among them. Given that least value, the levels on either side of it exceed it by fresh
exponentials. So a range of levels splits, at its least value, into two ranges of the same kind.
That defines a binary tree for each octave of levels, 2**i to 2**(i+1) - 1. A node's random
numbers are a hash of its range, so that every window of time sees the same tree, however little
of it that window visits.

**The walk.** The tree is walked in the order of the levels, with a stack. Two counts go along:
the tokens that reach the present level `before` the window, and those inside it that are still
`free`. A range is left out if even its least hand would not come round within that many tokens.
Each other level strikes: it takes its tokens in the window, and both counts fall. The walk ends
when no token is free. It visits every level that has struck since time 0, which is what a late
start costs.

**Tampering.** A reset begins an *epoch*, with a new tree. A correlated hand is replaced by one
common hand. With bursts, a level takes several tokens in a row.

**Past the last level.** A token that passes level FAR = 2**62 is labelled FAR + t. A burst
repeats even such a type, so with bursts the walk goes on. That far down all octaves are alike,
so the last one is walked again, *lap* after lap, with fresh hands.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from santafe._kernels import inlined, kernel
from santafe._kernels.free_positions import Tree, Words, free_all, take
from santafe._kernels.portable_math import expm1
from santafe._kernels.random_numbers import FAR, Key, branch, exponential, uniform, word
from santafe._kernels.standard_periods import Slope, period, rough_period, times_fraction
from santafe._utils.arrays import Floats, Ints

# Less than the other kernels' budget, since a node of the tree costs ten of their steps.
_BUDGET = 2**18
# Each turn to the left cuts a range at a uniform point, and 2**61 levels take some 43 cuts.
_STACK_DEPTH = 512
# Rounding must never leave out a level that would have struck.
_MARGIN = 1 + 1e-9

# Where to resume: epoch, lap, the next level (0 if the epoch is not begun), before and free.
State = tuple[int, int, int, int, int]
# The steps left in the budget, the next level, before and free.
Progress = tuple[int, int, int, int]


class ClockSettings(NamedTuple):
    slope: Slope
    tie: float  # the chance that a hand points where the common hand does
    burst: int


@inlined
def _strikes_before(position: int, cycle: int, burst: int) -> int:
    """The strikes before `position`, if there are `burst` at the start of each cycle."""
    return position // cycle * burst + min(position % cycle, burst) if position > 0 else 0


@inlined
def _strike(
    clock: ClockSettings, level: int, hand: float, window: Any, before: int, free: int
) -> tuple[int, int]:
    """Let a level, whose hand is this fraction of a turn from striking, take its tokens."""
    burst = clock.burst
    rough_cycle = burst * rough_period(clock.slope, level)
    if hand * rough_cycle >= _MARGIN * (before + free + burst):
        return before, free
    cycle = burst * period(clock.slope, level) if rough_cycle < FAR else FAR
    # Negative if time 0 falls in the middle of a burst.
    first_strike = min(int(hand * rough_cycle), cycle - 1) - (burst - 1)
    elapsed = before - first_strike
    rank, burst_left = -elapsed, burst
    if elapsed >= 0:
        phase = elapsed % cycle
        rank, burst_left = (0, burst - phase) if phase < burst else (cycle - phase, burst)
    tree, words, out, label_offset = window
    while rank < free:
        out[take(tree, words, rank)] = label_offset + level
        free, burst_left = free - 1, burst_left - 1
        if burst_left == 0:
            rank, burst_left = rank + cycle - burst, burst
    taken = _strikes_before(elapsed, cycle, burst) - _strikes_before(
        -first_strike, cycle, burst
    )
    return before - taken, free


@inlined
def _walk_octave(
    clock: ClockSettings,
    key: Key,
    window: Any,
    ranges: Ints,
    minima: Floats,
    progress: Progress,
) -> Progress:
    """Walk on to the next power of two. `ranges` and `minima` hold the stack."""
    budget, level, before, free = progress
    low = 1
    while 2 * low <= level:
        low *= 2
    end = high = 2 * low
    common = uniform(word(key, 0)) if clock.tie else math.inf
    depth, least = 0, 0.0
    while free > 0 and budget > 0:
        # Go left, towards the first level of low to high - 1 that may strike.
        while high > max(low, level):
            node = branch(word(key, low), high)
            least += exponential(branch(node, 0)) / (high - low)
            hand = -expm1(-least)
            reach = _MARGIN * (before + free + clock.burst) / clock.burst
            if min(hand, common) * rough_period(clock.slope, max(low, level)) >= reach:
                break
            split = low + times_fraction(high - low, branch(node, 1), branch(node, 2))
            if split < level:  # an earlier call has been there
                low = split + 1
                continue
            ranges[depth, 0], ranges[depth, 1] = split, high
            minima[depth, 0], minima[depth, 1] = least, hand
            depth, high = depth + 1, split
        if depth == 0:
            return budget - 1, end, before, free
        depth -= 1
        split, high = ranges[depth, 0], ranges[depth, 1]
        least, hand = minima[depth, 0], minima[depth, 1]
        if clock.tie and uniform(branch(word(key, split), 0)) < clock.tie:
            hand = common
        free_earlier = free
        before, free = _strike(clock, split, hand, window, before, free)
        budget -= 1 + free_earlier - free
        level = low = split + 1
    return budget, level, before, free


@kernel
def fill(
    clock: ClockSettings,
    key: Key,
    epochs: Ints,
    tree: Tree,
    words: Words,
    out: Ints,
    state: State,
) -> State:
    """Fill the zeros of `out` with the tokens up to time `epochs[-1]`.

    All hands are drawn afresh after each of the other times in `epochs`, of which only the
    first may lie before `out`.
    """
    epoch, lap, level, before, free = state
    start, budget = epochs[-1] - out.size, _BUDGET
    ranges, minima = np.empty((_STACK_DEPTH, 2), dtype=np.int64), np.empty((_STACK_DEPTH, 2))
    while epoch < epochs.size - 1 and budget > 0:
        origin, begin = epochs[epoch], max(epochs[epoch], start)
        tokens = out[begin - start : epochs[epoch + 1] - start]
        leaves = 1
        while 64 * leaves < tokens.size:
            leaves *= 2
        window = tree[:leaves], words[:leaves], tokens, FAR if lap else 0
        if level == 0:
            free_all(window[0], window[1])
            level, before, free = 1, begin - origin, tokens.size
        source = word(key, origin)
        draw = 2 * lap + 1 if lap else 0  # draw 2 decides on a reset
        hands = branch(source, draw), branch(source, draw + 1)
        # The common hand is too far round to strike in a lap.
        here = ClockSettings(clock.slope, 0.0 if lap else clock.tie, clock.burst)
        while free > 0 and level < FAR and budget > 0:
            progress = budget, level, before, free
            budget, level, before, free = _walk_octave(
                here, hands, window, ranges, minima, progress
            )
        if free > 0 and level == FAR and clock.burst > 1:
            lap, level = lap + 1, FAR // 2
        elif free == 0 or level == FAR:
            for i in range(tokens.size if free else 0):
                if tokens[i] == 0:
                    tokens[i] = FAR + begin + i + 1
            epoch, lap, level = epoch + 1, 0, 0
    return epoch, lap, level, before, free


@kernel
def reset_times(key: Key, chance: float, first: int, last: int) -> Ints:
    """The times from `first` to `last` after which the hands are drawn afresh."""
    found = np.empty(last - first + 1, dtype=np.bool_)
    for i in range(found.size):
        found[i] = uniform(branch(word(key, first + i), 2)) <= chance
    return first + np.flatnonzero(found)
