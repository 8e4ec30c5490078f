"""The Infinite Clock as the talk gives it: slow, short, and the standard for the fast code."""

from collections.abc import Callable, Iterator

__all__ = ["infinite_clock"]

_DEEPEST = 1_000_000


def infinite_clock(
    period: Callable[[int], int], hand: Callable[[int], int] = lambda r: 1
) -> Iterator[int]:
    """Yield the tokens one by one, given the periods and the starting hands as rules.

    The rules are not checked, and a token of type r takes r steps.

    Parameters
    ----------
    period : callable
        Gives the period of level r.
    hand : callable
        Gives its starting hand, from 1 to the period.

    Returns
    -------
    iterator of int
        The endless sequence.

    References
    ----------
    Chapter 5 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> from itertools import islice
    >>> list(islice(sf.reference.infinite_clock(lambda r: r + 1), 10))
    [1, 2, 1, 3, 1, 4, 1, 2, 1, 5]
    """
    hands: dict[int, int] = {}
    while True:
        for r in range(1, _DEEPEST + 1):
            if r not in hands:
                hands[r] = hand(r)
            if hands[r] == 1:
                break
            hands[r] -= 1
        else:
            raise ValueError(f"these hands leave a token unclaimed after {_DEEPEST:,} levels")
        hands[r] = period(r)
        yield r
