"""The frequency of what a learner lacks, averaged over the seed of a random narration.

That is f_(N+1), plus the sum over r ≤ N of p_r times the chance that type r has not occurred.
"""

from collections.abc import Callable, Iterator

import numpy as np

from santafe._frequencies.blocks import SINGLES, Blocks
from santafe._frequencies.distributions import Law
from santafe._frequencies.periods import GivenPeriods, Periods
from santafe._kernels import absence_chances
from santafe._kernels.random_numbers import FAR
from santafe._narrations import first_occurrences
from santafe._utils.arrays import INT_MAX, Floats, Ints, Mask

MAX_SIMULATED = 10**6
_DEEPEST_CHAIN = 2**16
_RUNS = 32, 4096
_STANDARD_ERROR = 0.01


def independent(law: Law, N: Ints, T: Ints, endless: Mask) -> Floats:
    def absent(blocks: Blocks, time: int) -> Floats:
        shares = blocks.mass / blocks.size
        with np.errstate(divide="ignore"):
            logs: Floats = np.log1p(-shares)
            # For a type that is all but certain, 1 - p is lost in the rounding of p.
            if shares[top := shares.argmax()] > 0.9:
                logs[top] = np.log(np.delete(blocks.mass, top).sum() + blocks.rest)
        return np.exp(time * logs)

    return _summed(law, absent, N, T, endless)


def stationary(periods: Periods, N: Ints, T: Ints, endless: Mask) -> Floats:
    def absent(blocks: Blocks, time: int) -> Floats:
        depth = min(SINGLES, blocks.mass.size)
        if isinstance(periods, GivenPeriods):
            depth = _chain_depth(periods.first(min(blocks.last, _DEEPEST_CHAIN)), blocks, time)
            # A rule is trusted to stay rare; after a list that runs out, anything may follow.
            unread = blocks.rest if periods.column.listed else blocks.mass[-1]
            if blocks.rest > 0 and time * unread > 1e-6 and N[time == T].max() > blocks.last:
                periods.require(blocks.last + 1)
        # Type r is absent with chance 1 - L_r / period, and L_r is T f_r on average. Only
        # where L_r is as likely to pass the period as not does its spread matter.
        chances = np.maximum(0, 1 - time * blocks.mass / blocks.size)
        absence_chances.absent(periods.first(depth), time, chances)
        return chances

    return _summed(periods, absent, N, T, endless)


def _chain_depth(periods: Ints, blocks: Blocks, time: int) -> int:
    """The last level at which L_r may fall on either side of the period."""
    gaps = np.abs(time * blocks.mass[: periods.size] - 1) * periods
    # Each level rounds by less than 1, so Azuma's bound on a wider spread is exp(-98).
    levels = np.arange(1, periods.size + 1)
    return int(levels[gaps <= 7 * np.sqrt(levels)].max(initial=min(SINGLES, periods.size)))


def _summed(
    law: Law, absent: Callable[[Blocks, int], Floats], N: Ints, T: Ints, endless: Mask
) -> Floats:
    mass = np.ones(N.size)
    mass[endless] = law.tail_after(N[endless])
    if not (trained := np.flatnonzero(~endless & (T > 0) & (N > 0))).size:
        return mass
    blocks = law.blocks()
    sizes = np.minimum(N[trained], blocks.last)
    block = np.searchsorted(blocks.first, sizes, side="right") - 1
    beyond = law.tail_after(sizes)
    begun = law.tail_after(blocks.first[block] - 1) - beyond
    begun = np.where(blocks.size[block] == 1, blocks.mass[block], begun)
    for value, here in _groups(T[trained]):
        chances = absent(blocks, value)
        sums = np.append(0, np.cumsum(blocks.mass * chances))
        at = block[here]
        mass[trained[here]] = sums[at] + begun[here] * chances[at] + beyond[here]
    return mass


def simulated(
    law: Law, streams: Iterator[first_occurrences.Stream], N: Ints, T: Ints, endless: Mask
) -> Floats:
    """Average over `streams`, at each point until its standard error is small."""
    if (longest := int(T.max(initial=0))) > MAX_SIMULATED:
        raise ValueError(
            f"T must be at most {MAX_SIMULATED:,} or infinite for a tampered clock, whose "
            f"error is simulated, not {longest:,}"
        )
    mass = law.tail_after(np.where(endless, N, 0))
    sums, squares = np.zeros(N.size), np.zeros(N.size)
    pending = np.flatnonzero(~endless & (T > 0) & (N > 0))
    for runs, stream in enumerate(streams, start=1):
        if not pending.size:
            break
        lacking = _lacking(law, stream, N[pending], T[pending])
        sums[pending] += lacking
        squares[pending] += lacking**2
        if runs >= _RUNS[0] and runs.bit_count() == 1:
            mass[pending] = mean = sums[pending] / runs
            variance = (squares[pending] / runs - mean**2) / (runs - 1)
            pending = pending[(variance > (_STANDARD_ERROR * mean) ** 2) & (runs < _RUNS[1])]
    return mass


def _lacking(law: Law, stream: first_occurrences.Stream, N: Ints, T: Ints) -> Floats:
    types, times = first_occurrences.first_times(stream, int(T.max()))
    order = np.argsort(times)
    types, times = types[order], times[order]
    shares = law.frequency(types) * (types < FAR)
    lacking = np.empty(N.size)
    for size, here in _groups(np.where(N < FAR, N, INT_MAX)):
        known = np.append(0, np.cumsum(shares * (types <= size)))
        lacking[here] = 1 - known[np.searchsorted(times, T[here], side="right")]
    return lacking


def _groups(values: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct value, and where it stands."""
    order = np.argsort(values)
    distinct, first = np.unique(values[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, first[1:]), strict=True)
