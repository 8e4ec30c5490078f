"""Measures of repetition in any sequence of integers.

Only the equality of tokens matters: they may be negative or of any size, and of any dtype so
long as they are whole.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, shaped
from santafe._utils.memory import require_memory
from santafe._utils.sequences import integer_sequence

__all__ = ["Repeat", "block_entropy", "hapax_rate", "longest_repeat", "recurrence_times"]


class Repeat(NamedTuple):
    """A block that occurs twice, from :func:`longest_repeat`.

    Attributes
    ----------
    length : int
        Its number of tokens.
    first, second : int
        The number of tokens before each copy.

    References
    ----------
    Chapter 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> length, first, second = sf.measures.longest_repeat(b"banana")
    >>> b"banana"[first : first + length]
    b'ana'
    """

    length: int
    first: int
    second: int


def block_entropy(tokens: ArrayLike, n: ArrayLike) -> float | Floats:
    r"""The plug-in entropy of the overlapping blocks of `n` tokens, in bits.

    If the block :math:`w` makes up :math:`m_w` of the :math:`M = T - n + 1` blocks,

    .. math:: \hat H(n) = \sum_w \frac{m_w}{M} \log_2 \frac{M}{m_w}.

    For a stationary source this is biased downwards. With :math:`K` possible blocks, all
    seen often and nearly independently, it is short by about :math:`(K - 1) / (2 M \ln 2)`.
    It can never exceed :math:`\log_2 M`, so once many blocks occur only once it flattens,
    and then falls, whatever the source: do not read that as a low entropy rate.

    Parameters
    ----------
    tokens : array
        A sequence of integers.
    n : int or array
        Lengths of a block, from 0 to :math:`T`. One suffix array serves them all, and each then
        costs at most one pass over the tokens.

    Returns
    -------
    float or array
        The entropies, in the shape of `n`.

    References
    ----------
    Chapter 9 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.measures.block_entropy([7, 7, -1, -1, 7], [0, 2, 5])
    array([0., 2., 0.])
    """
    stream, lengths = integer_sequence(tokens), checks.counts(n, "n")
    if (longest := lengths.max(initial=0)) > stream.size:
        raise ValueError(
            f"n must be at most the number of tokens, {stream.size:,}, not {longest:,}"
        )
    distinct, inverse = np.unique(lengths.ravel(), return_inverse=True)
    entropies = np.zeros(distinct.size)
    if longest:
        _, shared = _sorted_suffixes(stream)
        links = np.arange(stream.size)
        for i in np.flatnonzero(distinct):
            # The m copies of a block are neighbours, joined by a run of m - 1 links.
            links = links[shared[links] >= distinct[i]]
            heads = np.flatnonzero(np.diff(links, prepend=-2) > 1)
            copies = np.diff(heads, append=links.size) + 1
            blocks = stream.size - distinct[i] + 1
            single = (blocks - copies.sum()) * math.log2(blocks)
            entropies[i] = (single + np.sum(copies * np.log2(blocks / copies))) / blocks
    return shaped(entropies[inverse], lengths.shape)


def hapax_rate(tokens: ArrayLike) -> float:
    r"""The share of the types that occur once.

    Parameters
    ----------
    tokens : array
        A sequence of integers, not empty.

    Returns
    -------
    float
        :math:`\#\{r : m_r = 1\} / \#\{r : m_r > 0\}`, where type :math:`r` occurs :math:`m_r`
        times.

    References
    ----------
    Chapters 2 and 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.measures.hapax_rate([1, 2, 1, 3, 1, 4, 1, 2, 1, 5])
    0.6
    """
    stream = integer_sequence(tokens)
    if not stream.size:
        raise ValueError("tokens must hold at least one token for a hapax rate")
    return float(np.mean(np.unique(stream, return_counts=True)[1] == 1))


def recurrence_times(tokens: ArrayLike) -> Ints:
    r"""For each token, the distance back to the last of its type.

    Parameters
    ----------
    tokens : array
        A sequence of integers.

    Returns
    -------
    array
        :math:`t - \max\{s < t : k_s = k_t\}` as int64, and 0 where a type first occurs.

    References
    ----------
    Chapter 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.measures.recurrence_times([1, 2, 1, 3, 1, 4, 1, 2])
    array([0, 0, 2, 0, 2, 0, 2, 6])
    """
    stream = integer_sequence(tokens)
    times = np.argsort(stream, kind="stable")
    earlier, later = times[:-1], times[1:]
    distances = np.zeros(stream.size, dtype=np.int64)
    distances[later] = (later - earlier) * (stream[later] == stream[earlier])
    return distances


def longest_repeat(tokens: ArrayLike) -> Repeat:
    r"""The longest block that occurs twice.

    The length is :math:`\max\{n : k_{i+1}^{i+n} = k_{j+1}^{j+n} \text{ for some } i < j\}`,
    so the copies may overlap. Of several such pairs the earliest is given.

    Parameters
    ----------
    tokens : array
        A sequence of integers.

    Returns
    -------
    Repeat
        The block is ``tokens[first : first + length]``. If no token repeats, all three numbers
        are 0.

    References
    ----------
    Chapters 2 and 10 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.measures.longest_repeat([1, 2, 1, 3, 1, 4, 1, 2, 1, 5])
    Repeat(length=3, first=0, second=6)
    """
    stream = integer_sequence(tokens)
    if stream.size < 2:
        return Repeat(0, 0, 0)
    starts, shared = _sorted_suffixes(stream)
    if not (length := int(shared.max())):
        return Repeat(0, 0, 0)
    # Neighbours in the sorted order that begin with the same block share a label.
    labels = np.append(0, np.cumsum(shared[:-1] < length))
    repeated = np.flatnonzero(np.bincount(labels)[labels] > 1)
    earliest = labels[repeated[starts[repeated].argmin()]]
    first, second = np.sort(starts[labels == earliest])[:2].tolist()
    return Repeat(length, first, second)


def _sorted_suffixes(stream: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The starts of the sorted suffixes, and how many tokens each shares with the next."""
    from pydivsufsort import divsufsort, kasai  # here, as it loads an OpenMP runtime

    # The library sorts bytes, so its cost grows with the width of a token: ranks are narrow.
    types, ranks = np.unique(stream, return_inverse=True)
    ranks = ranks.astype(np.min_scalar_type(types.size - 1))
    require_memory((48 + 10 * ranks.itemsize) * ranks.size, f"tokens of length {ranks.size:,}")
    # It also starts OpenMP threads, which would hang a forked child. They end with the thread
    # that started them.
    with ThreadPoolExecutor(1) as pool:
        starts = pool.submit(divsufsort, ranks).result()
    return starts, kasai(ranks, starts)
