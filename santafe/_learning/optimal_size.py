"""The best number of parameters, for given data or a given budget."""

import numpy as np
from numpy.typing import ArrayLike

from santafe._narrations import as_narration
from santafe._narrations.base import Narration, theory_of
from santafe._utils import checks
from santafe._utils.arrays import Ints, shaped


def optimal_size(
    narration: Narration, *, T: ArrayLike | None = None, compute: ArrayLike | None = None
) -> int | Ints:
    r"""The smallest `N` with the least expected error, exactly, for aligned hands.

    Parameters
    ----------
    narration : Multiperiodic
        A clock with aligned hands.
    T : int or array, optional
        A number of tokens. The best size is then :math:`n_T`.
    compute : int or array, optional
        In place of `T`, a budget for :math:`N \cdot T`, which may pass int64. The best size is
        the largest with :math:`N w_N \le` `compute`, trained on :math:`T = w_N` tokens.

    Returns
    -------
    int or ndarray of int64
        The number of parameters.

    References
    ----------
    Chapter 8 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.optimal_size(sf.Multiperiodic(c=1), compute=1000)
    14
    """
    narration = as_narration(narration)
    if not theory_of(narration).in_order:
        raise ValueError("narration must have aligned hands: Multiperiodic without `hands`")
    if T is not None and compute is None:
        times = checks.counts(T, "T")
        types: Ints = narration.num_types(times.ravel())
        return shaped(types, times.shape)
    if compute is None or T is not None:
        raise ValueError("give exactly one of T and compute")
    budgets = np.array(compute, dtype=object)
    sizes: Ints = np.array(
        [_affordable(narration, checks.whole(x, "compute")) for x in budgets.flat],
        dtype=np.int64,
    )
    return shaped(sizes, budgets.shape)


def _affordable(narration: Narration, budget: int) -> int:
    periods = theory_of(narration).frequencies.exact_periods()

    def fits(size: int) -> bool:
        if periods.require(size) < size:
            return False
        try:
            return bool(size * narration.waiting_time(size) <= budget)
        except OverflowError:
            if size * 2**63 > budget:
                return False
            raise OverflowError(
                "compute is so large that the best T is past 2**63 - 1"
            ) from None

    def known_to_fit(size: int) -> bool:
        """A probe may overshoot the end of a list that is long enough for the answer."""
        return periods.readable(size) and fits(size)

    # Any T within int64 pays for this size, so a budget that is too large fails here at once.
    low = budget // 2**63 if narration.c is not None else 0
    low = low if low and fits(low) else 0
    high = 2 * low + 1
    while known_to_fit(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if known_to_fit(middle) else (low, middle)
    periods.require(high)
    return low
