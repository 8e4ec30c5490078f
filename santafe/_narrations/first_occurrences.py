"""When each type first occurs, in a stream that can only be read."""

from collections.abc import Callable, Iterator

import numpy as np

from santafe._utils.arrays import INT_MAX, Floats, Ints
from santafe._utils.memory import require_memory

Stream = Callable[[int, int], Ints]

MAX_READ = 10**8
_CHUNK = 2**24
_SORTED_AT_A_TIME = 2**20


def first_times(stream: Stream, n: int) -> tuple[Ints, Ints]:
    """The types among the first n tokens, in increasing order, and when each first occurs."""
    # Sorting is slow, so the common types are tallied in a table.
    table = np.full(min(n, _CHUNK) + 1, INT_MAX)
    rare, rare_times = [table[:0]], [table[:0]]
    for start in range(0, n, _CHUNK):
        tokens = stream(min(_CHUNK, n - start), start)
        times, common = np.arange(start + 1, start + tokens.size + 1), tokens < table.size
        np.minimum.at(table, tokens[common], times[common])
        rare.append(tokens[~common])
        rare_times.append(times[~common])
        if start == 0:
            require_memory(56 * rare[-1].size * n // tokens.size, f"reading {n:,} tokens")
    seen = np.flatnonzero(table < INT_MAX)
    types, first = [seen], [table[seen]]
    for band, band_times in _bands(rare, rare_times):
        distinct, index = np.unique(band, return_index=True)
        types.append(distinct)
        first.append(band_times[index])
    return np.concatenate(types), np.concatenate(first)


def _bands(tokens: list[Ints], times: list[Ints]) -> Iterator[tuple[Ints, Ints]]:
    """Tokens and their times by increasing ranges of types, since a sort ignores Ctrl-C."""
    sample = np.sort(np.concatenate([chunk[:: _SORTED_AT_A_TIME // 64] for chunk in tokens]))
    edges = sample[64::64]
    labels = [np.searchsorted(edges, chunk).astype(np.uint16) for chunk in tokens]
    for band in range(edges.size + 1):
        indices = [np.flatnonzero(label == band) for label in labels]
        yield (
            np.concatenate(list(map(np.take, tokens, indices))),
            np.concatenate(list(map(np.take, times, indices))),
        )


def num_types(stream: Stream, t: Ints) -> Ints:
    """n_t for increasing times."""
    if (last := int(t.max(initial=0))) > MAX_READ:
        raise ValueError(
            f"t must be at most {MAX_READ:,} for a narration that has to be read, not {last:,}"
        )
    counted_from = np.searchsorted(t, first_times(stream, last)[1])
    return np.cumsum(np.bincount(counted_from, minlength=t.size))


def waiting_time(stream: Stream, r: Ints, frequencies: Floats) -> Ints:
    if (rare := r[frequencies < 1 / MAX_READ]).size:
        raise ValueError(
            f"r must have a frequency of at least {1 / MAX_READ:g} for a narration that has "
            f"to be read, and {rare[0]:,} has not"
        )
    n = 2**10
    while True:
        types, times = first_times(stream, n)
        indices = np.minimum(np.searchsorted(types, r), types.size - 1)
        if not (missing := r[types[indices] != r]).size:
            return times[indices]
        if n == MAX_READ:
            raise ValueError(f"r = {missing[0]:,} does not occur in the first {n:,} tokens")
        n = min(4 * n, MAX_READ)
