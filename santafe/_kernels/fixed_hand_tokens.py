"""Fill a window of the sequence: stamp the shallow levels, select for the deep ones.

The state of a window is (level, before, free): the levels done, and how many of the tokens
that they passed on lie before the window and inside it.
"""

from santafe._kernels import BUDGET, inlined, kernel
from santafe._kernels.aligned_counts import run_length
from santafe._kernels.free_positions import Tree, Words, take
from santafe._kernels.level_shares import claims, next_claim
from santafe._kernels.standard_periods import Slope, period
from santafe._utils.arrays import Bits, Ints

State = tuple[int, int, int]


@inlined
def _claim(
    tree: Tree, words: Words, out: Ints, level: int, rank: int, step: int, free: int
) -> int:
    """Give `level` every `step`-th free position from `rank` on. Return how many stay free."""
    while True:
        out[take(tree, words, rank)] = level
        free -= 1
        if step - 1 >= free - rank:
            return free
        rank += step - 1


@kernel
def claim_standard(slope: Slope, tree: Tree, words: Words, out: Ints, state: State) -> State:
    level, before, free = state
    stop = free - BUDGET
    while free > max(stop, 0):
        step = period(slope, level + 1)
        share = claims(before, step, 0)
        slack = before - (share - 1) * step
        rank = step - slack
        run = 1
        if rank < free:
            free = _claim(tree, words, out, level + 1, rank, step, free)
        else:
            # The next claim lies past the window, and only moves on while the share holds.
            run = run_length(slope, share, slack)
        before -= share * run
        level += run
        stop += 1
    return level, before, free


@kernel
def claim_tabulated(
    periods: Ints, offsets: Ints, tree: Tree, words: Words, out: Ints, state: State
) -> State:
    level, before, free = state
    stop = free - BUDGET
    while free > max(stop, 0):
        step, offset = periods[level], offsets[level]
        share = claims(before, step, offset)
        rank = next_claim(before, step, offset, share)
        level += 1
        if rank < free:
            free = _claim(tree, words, out, level, rank, step, free)
        before -= share
        stop += 1
    return level, before, free


@kernel
def stamp(pattern: Bits, holes: Ints, phase: int, hole: int, deep: Ints, out: Ints) -> None:
    """Repeat `pattern` from `phase` on, and fill its `holes`, from `hole` on, with `deep`."""
    written = used = 0
    while written < out.size:
        # Slices spare the loops their test for negative indices, so that they vectorise.
        piece = out[written : written + pattern.size - phase]
        source = pattern[phase:]
        for i in range(piece.size):
            piece[i] = source[i]
        fillers = deep[used : used + holes.size - hole]
        targets = holes[hole:]
        for i in range(fillers.size):
            piece[targets[i] - phase] = fillers[i]
        written += piece.size
        used += fillers.size
        phase = hole = 0
