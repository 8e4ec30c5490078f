"""How many bits it takes to send Santa Fe statements to someone who knows the narration."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import INT_MAX, Bits, Floats, Ints, shaped


class TwoPart(NamedTuple):
    """The lengths of a two-part code in bits, from :func:`two_part_length`.

    Attributes
    ----------
    model : float or array
        The length of the model.
    data : float or array
        The length of the data, given the model.
    total : float or array
        Their sum.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.occam.two_part_length([1, 2, 1], [0, 1, 0], N=0)
    TwoPart(model=1.0, data=3.0, total=4.0)
    """

    model: float | Floats
    data: float | Floats
    total: float | Floats


def two_part_length(k: ArrayLike, z: ArrayLike, N: ArrayLike, *, doubt: float = 0) -> TwoPart:
    r"""Send a table of the facts 1 to `N`, and then the bits `z` with its help.

    .. math:: \underbrace{\log_2 (N+1)(N+2) + N}_{\text{model}}
       + \underbrace{\#\{t : k_t > N\}}_{\text{data}}

    The logarithm pays for saying `N`. A statement that the table does not cover costs one
    bit, each time. The narration `k` is not counted.

    Parameters
    ----------
    k, z : array
        The statements.
    N : int or array
        The sizes of table to try.
    doubt : float
        The probability, up to 1/2, given to a statement that contradicts the table. The table
        holds each fact's commoner bit. Without doubt, a contradiction costs infinitely much.

    Returns
    -------
    TwoPart
        The lengths `model`, `data` and `total`, each in the shape of `N`.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.occam.two_part_length([1, 2, 1, 3, 1], [0, 1, 0, 1, 0], N=[0, 1, 2]).data
    array([5., 2., 1.])
    """
    sizes = checks.counts(N, "N")
    facts, data = _data_lengths(*checks.statements(k, z), _doubt(doubt))
    model = _table_length(sizes.ravel())
    data = data[np.searchsorted(facts, sizes.ravel(), side="right")]
    return TwoPart(*(shaped(bits, sizes.shape) for bits in (model, data, model + data)))


def mdl_size(k: ArrayLike, z: ArrayLike, *, doubt: float = 0) -> int:
    """The `N` with the shortest :func:`two_part_length`, which is also the most probable.

    Parameters
    ----------
    k, z : array
        The statements: their facts, and their bits.
    doubt : float
        The probability, up to 1/2, given to a statement that contradicts the table.

    Returns
    -------
    int
        The size of the table; the smaller in a tie.

    References
    ----------
    Chapter 12 of the book. Grünwald (2004), "A Tutorial Introduction to the Minimum Description
    Length Principle".

    Examples
    --------
    >>> import santafe as sf
    >>> clock = sf.Multiperiodic(c=1)
    >>> sf.occam.mdl_size(*sf.SantaFe(clock, seed=0).sample(10_000)), clock.num_types(10_000)
    (88, 176)
    """
    facts, data = _data_lengths(*checks.statements(k, z), _doubt(doubt))
    # A table that ends with a fact never stated can only be longer than need be.
    sizes = np.append(0, facts)
    total = _table_length(sizes) + data
    # Ties go to the smaller table, however the logarithms were rounded.
    return int(sizes[np.argmax(total <= total.min() * (1 + 1e-14))])


def prequential_length(
    k: ArrayLike, z: ArrayLike, N: ArrayLike = math.inf, *, doubt: float = 0
) -> float | Floats:
    r"""Send no model: predict each bit from those before it, and learn it afterwards.

    .. math:: \sum_t -\log_2 q(z_t \mid k_t, X_1^{t-1})

    Here :math:`q` is a :class:`santafe.Memorizer`. A fact costs one bit when first stated, and
    nothing later if it is among the first `N`. So with no limit on `N` the length is the number
    of types, which is the entropy.

    Parameters
    ----------
    k, z : array
        The statements: their facts, and their bits.
    N : int or array
        The sizes of memorizer to try. By default there is no limit.
    doubt : float
        The probability, up to 1/2, given to the opposite of a fact's latest bit.

    Returns
    -------
    float or array
        The length in bits, in the shape of `N`.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.occam.prequential_length([1, 2, 1, 3, 1], [0, 1, 0, 1, 0])
    3.0
    """
    sizes, endless = checks.counts_or_infinity(N, "N")
    doubt = _doubt(doubt)
    facts, bits = checks.statements(k, z)
    times = np.argsort(facts, kind="stable")
    facts, which, counts = np.unique(facts[times], return_inverse=True, return_counts=True)
    changed = (np.diff(which) == 0) & (np.diff(bits[times]) != 0)
    wrong = np.bincount(which[1:][changed], minlength=facts.size)
    lengths = _lengths_by_facts_stored(1 + _surprisal(counts - 1 - wrong, wrong, doubt), counts)
    room = np.where(endless, INT_MAX, sizes).ravel()
    stored = np.searchsorted(facts, room, side="right")
    return shaped(lengths[stored], sizes.shape)


def _doubt(value: Any) -> float:
    return checks.chance(value, "doubt", most=0.5)


def _table_length(sizes: Ints) -> Floats:
    lengths: Floats = np.log2(sizes + 1.0) + np.log2(sizes + 2.0) + sizes
    return lengths


def _data_lengths(k: Ints, z: Bits, doubt: float) -> tuple[Ints, Floats]:
    """The distinct facts, and the length of the data once 0, 1, ... of them are stored."""
    facts, which, counts = np.unique(k, return_inverse=True, return_counts=True)
    ones = np.bincount(which[z == 1], minlength=facts.size)
    wrong = np.minimum(ones, counts - ones)
    return facts, _lengths_by_facts_stored(_surprisal(counts - wrong, wrong, doubt), counts)


def _surprisal(right: Ints, wrong: Ints, doubt: float) -> Floats:
    if not doubt:
        return np.where(wrong > 0, math.inf, 0.0)
    return -(right * math.log1p(-doubt) + wrong * math.log(doubt)) / math.log(2)


def _lengths_by_facts_stored(stored: Floats, counts: Ints) -> Floats:
    """The first facts at their cost when stored, and the others at a bit a statement."""
    uncovered = counts.sum() - np.append(0, np.cumsum(counts))
    lengths: Floats = np.append(0.0, np.cumsum(stored)) + uncovered
    return lengths
