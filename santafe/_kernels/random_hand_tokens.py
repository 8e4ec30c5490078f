"""The standard clock with random hands. These streams may never change.

Each level has an exponential variable, and its hand points the further round, the larger that
is. Deep down only the levels with the very smallest values strike in time, so the values are
drawn smallest first: the least of a range of levels and its place, then the least on either
side of that, and so on. A walk through this tree, in the order of the levels, leaves out every
range whose least value is already too large.

A burst repeats a type even past FAR, so there the walk has to go on. So far down every octave
of levels has the same law, and the last one is walked again, lap after lap, with fresh hands.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from santafe._kernels import inlined, kernel, random_numbers
from santafe._kernels.free_positions import Tree, Words, take
from santafe._kernels.random_numbers import FAR, Key
from santafe._kernels.standard_periods import Slope, period, rough_period, times_fraction
from santafe._utils.arrays import Floats, Ints

# A level of the tree costs ten times a step of the other kernels.
_BUDGET = 2**18
# Each turn to the left cuts a range at a uniform place, and 2**61 levels take some 43 cuts.
_STACK = 512
# Rounding must never prune a level that would have struck.
_MARGIN = 1 + 1e-9

# The epoch, its lap, its next level or 0 if it is not begun, and the tokens that reach that
# level before the window and inside it.
State = tuple[int, int, int, int, int]
# A budget of steps, and the last three of these.
Progress = tuple[int, int, int, int]


class Dials(NamedTuple):
    slope: Slope
    tie: float  # the chance that a hand points where the common hand does
    burst: int


@inlined
def _struck(place: int, cycle: int, burst: int) -> int:
    """The strikes before `place`, if there are `burst` at the start of each cycle."""
    return place // cycle * burst + min(place % cycle, burst) if place > 0 else 0


@inlined
def _strike(
    dials: Dials, level: int, hand: float, slots: Any, before: int, free: int
) -> tuple[int, int]:
    """Let a level, whose hand is this fraction of the way round, take its tokens."""
    burst = dials.burst
    span = burst * rough_period(dials.slope, level)
    if hand * span >= _MARGIN * (before + free + burst):
        return before, free
    cycle = burst * period(dials.slope, level) if span < FAR else FAR
    offset = min(int(hand * span), cycle - 1) - (burst - 1)
    place = before - offset
    rank, run = -place, burst
    if place >= 0:
        phase = place % cycle
        rank, run = (0, burst - phase) if phase < burst else (cycle - phase, burst)
    tree, words, out, mark = slots
    while rank < free:
        out[take(tree, words, rank)] = mark + level
        free, run = free - 1, run - 1
        if run == 0:
            rank, run = rank + cycle - burst, burst
    return before - _struck(place, cycle, burst) + _struck(-offset, cycle, burst), free


@inlined
def _sweep(
    dials: Dials, key: Key, slots: Any, places: Ints, values: Floats, progress: Progress
) -> Progress:
    """Walk on to the next power of two."""
    budget, level, before, free = progress
    low = 1
    while 2 * low <= level:
        low *= 2
    end = high = 2 * low
    common = random_numbers.uniform(random_numbers.word(key, 0)) if dials.tie else math.inf
    depth, least = 0, 0.0
    while free > 0 and budget > 0:
        while high > max(low, level):
            node = random_numbers.branch(random_numbers.word(key, low), high)
            least += random_numbers.exponential(random_numbers.branch(node, 0)) / (high - low)
            hand = -random_numbers.expm1(-least)
            reach = _MARGIN * (before + free + dials.burst) / dials.burst
            if min(hand, common) * rough_period(dials.slope, max(low, level)) >= reach:
                break
            place = low + times_fraction(
                high - low, random_numbers.branch(node, 1), random_numbers.branch(node, 2)
            )
            if place < level:
                low = place + 1
                continue
            places[depth, 0], places[depth, 1] = place, high
            values[depth, 0], values[depth, 1] = least, hand
            depth, high = depth + 1, place
        if depth == 0:
            return budget - 1, end, before, free
        depth -= 1
        place, high = places[depth, 0], places[depth, 1]
        least, hand = values[depth, 0], values[depth, 1]
        if (
            dials.tie
            and random_numbers.uniform(
                random_numbers.branch(random_numbers.word(key, place), 0)
            )
            < dials.tie
        ):
            hand = common
        budget -= 1 + free
        before, free = _strike(dials, place, hand, slots, before, free)
        budget += free
        level = low = place + 1
    return budget, level, before, free


@inlined
def _clear(tree: Tree, words: Words) -> None:
    """`slots.free_slots`, in place."""
    words[:] = np.uint64(2**64 - 1)
    row = 1
    while row < tree.size:
        tree[row : 2 * row] = 32 * tree.size // row
        row *= 2


@kernel
def fill(
    dials: Dials, key: Key, borders: Ints, tree: Tree, words: Words, out: Ints, state: State
) -> State:
    """Fill the zeros of `out` with the tokens up to time `borders[-1]`.

    All hands are drawn afresh after each of the other `borders`, of which only the first
    may lie before `out`.
    """
    epoch, lap, level, before, free = state
    start, budget = borders[-1] - out.size, _BUDGET
    places, values = np.empty((_STACK, 2), dtype=np.int64), np.empty((_STACK, 2))
    while epoch < borders.size - 1 and budget > 0:
        origin, begin = borders[epoch], max(borders[epoch], start)
        window = out[begin - start : borders[epoch + 1] - start]
        leaves = 1
        while 64 * leaves < window.size:
            leaves *= 2
        slots = tree[:leaves], words[:leaves], window, FAR if lap else 0
        if level == 0:
            _clear(slots[0], slots[1])
            level, before, free = 1, begin - origin, window.size
        source = random_numbers.word(key, origin)
        draw = 2 * lap + 1 if lap else 0  # draw 2 decides on a reset
        hands = random_numbers.branch(source, draw), random_numbers.branch(source, draw + 1)
        # A tied hand is too far round to strike in a lap.
        here = Dials(dials.slope, 0.0 if lap else dials.tie, dials.burst)
        while free > 0 and level < FAR and budget > 0:
            progress = budget, level, before, free
            budget, level, before, free = _sweep(here, hands, slots, places, values, progress)
        if free > 0 and level == FAR and dials.burst > 1:
            lap, level = lap + 1, FAR // 2
        elif free == 0 or level == FAR:
            for i in range(window.size if free else 0):
                if window[i] == 0:
                    window[i] = FAR + begin + i + 1
            epoch, lap, level = epoch + 1, 0, 0
    return epoch, lap, level, before, free


@kernel
def resets(key: Key, chance: float, first: int, last: int) -> Ints:
    """The times from `first` to `last` after which the hands are drawn afresh."""
    found = np.empty(last - first + 1, dtype=np.bool_)
    for i in range(found.size):
        found[i] = (
            random_numbers.uniform(
                random_numbers.branch(random_numbers.word(key, first + i), 2)
            )
            <= chance
        )
    return first + np.flatnonzero(found)
