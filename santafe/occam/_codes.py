"""How many bits it takes to send Santa Fe statements to someone who knows the narration."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import INT_MAX, Bits, Floats, Ints, shaped


class TwoPart(NamedTuple):
    """The lengths of a two-part code, in bits. Each is a number or an array."""

    #: The length of the model.
    model: Any
    #: The length of the data, given the model.
    data: Any
    #: Their sum.
    total: Any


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

    Examples
    --------
    >>> two_part_length([1, 2, 1, 3, 1], [0, 1, 0, 1, 0], N=[0, 1, 2]).data
    array([5., 2., 1.])
    """
    sizes = checks.counts(N, "N")
    facts, data = _two_part_steps(*checks.statements(k, z), _doubt(doubt))
    model = _table_length(sizes.ravel())
    data = data[np.searchsorted(facts, sizes.ravel(), side="right")]
    return TwoPart(*(shaped(bits, sizes.shape) for bits in (model, data, model + data)))


def mdl_size(k: ArrayLike, z: ArrayLike, *, doubt: float = 0) -> int:
    """The `N` with the shortest :func:`two_part_length`, which is also the most probable.

    Examples
    --------
    >>> import santafe as sf
    >>> clock = sf.Multiperiodic(c=1)
    >>> mdl_size(*sf.SantaFe(clock, seed=0).sample(10_000)), clock.num_types(10_000)
    (88, 176)
    """
    facts, data = _two_part_steps(*checks.statements(k, z), _doubt(doubt))
    # A table that ends with a fact never stated can only be longer than need be.
    sizes = np.append(0, facts)
    total = _table_length(sizes) + data
    # Ties go to the smaller table, however the logarithms were rounded.
    return int(sizes[np.argmax(total <= total.min() * (1 + 1e-14))])


def prequential_length(
    k: ArrayLike, z: ArrayLike, N: ArrayLike = math.inf, *, doubt: float = 0
) -> Any:
    r"""Send no model: predict each bit from those before it, and learn it afterwards.

    .. math:: \sum_t -\log_2 q(z_t \mid k_t, X_1^{t-1})

    Here :math:`q` is a :class:`santafe.Memorizer` of size `N`, which may be an array. A fact
    costs one bit when first stated, and nothing later if it is among the first `N`. So with no
    limit on `N` the length is the number of types, which is the entropy. With `doubt`, that
    probability goes to the opposite of a fact's latest bit.

    Examples
    --------
    >>> prequential_length([1, 2, 1, 3, 1], [0, 1, 0, 1, 0])
    3.0
    """
    sizes, endless = checks.counts_or_infinity(N, "N")
    doubt = _doubt(doubt)
    facts, bits = checks.statements(k, z)
    times = np.argsort(facts, kind="stable")
    facts, which, counts = np.unique(facts[times], return_inverse=True, return_counts=True)
    changed = (np.diff(which) == 0) & (np.diff(bits[times]) != 0)
    wrong = np.bincount(which[1:][changed], minlength=facts.size)
    lengths = _by_size(1 + _surprisal(counts - 1 - wrong, wrong, doubt), counts)
    room = np.where(endless, INT_MAX, sizes).ravel()
    return shaped(lengths[np.searchsorted(facts, room, side="right")], sizes.shape)


def _doubt(value: Any) -> float:
    return checks.chance(value, "doubt", most=0.5)


def _table_length(sizes: Ints) -> Floats:
    lengths: Floats = np.log2(sizes + 1.0) + np.log2(sizes + 2.0) + sizes
    return lengths


def _two_part_steps(k: Ints, z: Bits, doubt: float) -> tuple[Ints, Floats]:
    """The distinct facts, and the length of the data once 0, 1, ... of them are stored."""
    facts, which, counts = np.unique(k, return_inverse=True, return_counts=True)
    ones = np.bincount(which[z == 1], minlength=facts.size)
    wrong = np.minimum(ones, counts - ones)
    return facts, _by_size(_surprisal(counts - wrong, wrong, doubt), counts)


def _surprisal(right: Ints, wrong: Ints, doubt: float) -> Floats:
    if not doubt:
        return np.where(wrong > 0, math.inf, 0.0)
    return -(right * math.log1p(-doubt) + wrong * math.log(doubt)) / math.log(2)


def _by_size(stored: Floats, counts: Ints) -> Floats:
    """The first facts at their cost when stored, and the others at a bit a statement."""
    uncovered = counts.sum() - np.append(0, np.cumsum(counts))
    lengths: Floats = np.append(0.0, np.cumsum(stored)) + uncovered
    return lengths
