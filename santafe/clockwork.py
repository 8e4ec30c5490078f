"""Learn the clock from a prefix of its tokens."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies.level_values import MAX_LEVELS
from santafe._kernels import BUDGET
from santafe._kernels.running_counts import count_at_least
from santafe._narrations.multiperiodic import Multiperiodic
from santafe._utils import checks
from santafe._utils.arrays import Ints, Mask
from santafe._utils.memory import require_memory

__all__ = ["InferredClock", "infer"]

_TOKENS_AT_A_TIME = BUDGET // 32
_LEVELS_AT_A_TIME = MAX_LEVELS - 1


@dataclass(frozen=True, eq=False)
class InferredClock:
    """What a prefix says about its clock. The arrays run over the types that occur.

    Attributes
    ----------
    types : ndarray
        The types, in increasing order.
    periods : ndarray
        The most common gap between a type's places, and of several the shortest. It is 0 for a
        type seen once, which every long enough period fits.
    hands : ndarray
        The place of the first sighting.
    regular : ndarray of bool
        Whether the places fit one period and one hand exactly, with no strike missed at either
        end. A type seen once always does.
    depth : int
        The number of leading levels 1, 2, ... whose periods are determined.

    References
    ----------
    Chapter 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.clockwork.infer([1, 2, 1, 3, 1, 4, 1, 2, 1, 5]).periods
    array([2, 3, 0, 0, 0])
    """

    types: Ints
    periods: Ints
    hands: Ints
    regular: Mask
    depth: int
    _final_hands: Ints

    def __repr__(self) -> str:
        shown = [str(period) for period in self.periods[: min(self.depth, 6)]]
        listed = ", ".join(shown + ["..."] * (self.depth > len(shown)))
        return (
            f"<InferredClock: depth {self.depth:,}, periods [{listed}], "
            f"{self.regular.sum():,} of {self.types.size:,} types regular>"
        )

    def predict(self, n: float) -> Ints:
        """Go on from the prefix: a level strikes at whole periods from its last sighting.

        Parameters
        ----------
        n : int
            How many tokens.

        Returns
        -------
        ndarray of int64
            The tokens, with 0 for each that falls past `depth`. On a true clock, whatever its
            hands, a prediction other than 0 is never wrong.

        References
        ----------
        Chapter 10 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.clockwork.infer([1, 2, 1, 3, 1, 4, 1, 2, 1, 5]).predict(6)
        array([1, 0, 1, 2, 1, 0])
        """
        return self._continue(n, 0)

    def _continue(self, n: float, skipped: int) -> Ints:
        """The next `n` tokens among those above the first `skipped` levels."""
        stop = min(self.depth, skipped + _LEVELS_AT_A_TIME)
        # One more level, of period 1, collects the tokens that the others pass on.
        periods = [*self.periods[skipped:stop].tolist(), 1]
        hands = [*self._final_hands[skipped:stop].tolist(), 1]
        levels = periods.index(1) + 1
        tokens = Multiperiodic(periods=periods[:levels], hands=hands[:levels]).tokens(n)
        tokens += skipped
        passed = tokens > stop
        deeper = stop < self.depth and passed.any()
        tokens[passed] = self._continue(int(passed.sum()), stop) if deeper else 0
        return tokens


def infer(tokens: ArrayLike) -> InferredClock:
    r"""Recover periods and hands from a prefix alone, in time :math:`O(T \log T)`.

    The *place* of token :math:`t` is :math:`\#\{s \le t : k_s \ge k_t\}`. A clock puts type
    :math:`r` at the places :math:`\phi_r, \phi_r + \pi_r, \ldots`, so one sighting gives the
    hand and two give the period.

    Parameters
    ----------
    tokens : array of int
        Types from 1 to :math:`2^{63} - 1`, however sparse. There may be none.

    Returns
    -------
    InferredClock
        The periods and hands. :meth:`InferredClock.predict` continues the prefix.

    References
    ----------
    Chapter 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.clockwork.infer([1, 2, 1, 3, 1, 4, 1, 2, 1, 5])
    <InferredClock: depth 2, periods [2, 3], 5 of 5 types regular>
    """
    stream = checks.counts(tokens, "tokens", 1)
    if stream.ndim != 1:
        raise ValueError(f"tokens must be one-dimensional, not of shape {stream.shape}")
    require_memory(80 * stream.size, f"tokens of length {stream.size:,}")
    types, ranks, counts = np.unique(stream, return_inverse=True, return_counts=True)
    # Sorted, the places of each type form a rising run.
    places = _places(ranks, types.size)[np.argsort(ranks, kind="stable")]
    ends = np.cumsum(counts)
    starts = ends - counts
    hands = places[starts]
    since_last = stream.size - starts - places[ends - 1]
    periods, votes = _commonest_gaps(places, starts, counts)
    exact = (votes == counts - 1) & (hands <= periods) & (since_last < periods)
    regular = exact | (counts == 1)
    leading = (types == np.arange(1, types.size + 1)) & (periods > 0)
    depth = int(np.append(leading, False).argmin())
    final_hands = periods[:depth] - since_last[:depth] % periods[:depth]
    for array in types, periods, hands, regular:
        array.flags.writeable = False
    return InferredClock(types, periods, hands, regular, depth, final_hands)


def _places(ranks: Ints, num_types: int) -> Ints:
    tree = np.zeros(num_types + 1, dtype=np.int64)
    places = np.empty(ranks.size, dtype=np.int64)
    for start in range(0, ranks.size, _TOKENS_AT_A_TIME):
        piece = slice(start, start + _TOKENS_AT_A_TIME)
        count_at_least(tree, ranks[piece], places[piece])
    return places


def _commonest_gaps(places: Ints, starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For each run of places, its most common gap and how often that occurs; or two zeros."""
    gaps = np.delete(np.diff(places, prepend=0), starts)
    owners = np.repeat(np.arange(counts.size), counts - 1)
    gaps = gaps[np.lexsort((gaps, owners))]
    heads = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(gaps, prepend=0))
    tallies = np.diff(heads, append=gaps.size)
    ranking = np.lexsort((-tallies, owners[heads]))
    repeated, best = np.unique(owners[heads[ranking]], return_index=True)
    periods, votes = np.zeros_like(counts), np.zeros_like(counts)
    periods[repeated], votes[repeated] = gaps[heads[ranking[best]]], tallies[ranking[best]]
    return periods, votes
