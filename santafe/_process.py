"""The Santa Fe process: a narration that names facts, and the knowledge that answers."""

import math
from collections.abc import Callable, Iterator
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._kernels import fact_bits, random_numbers
from santafe._narrations.base import Narration
from santafe._utils import checks
from santafe._utils.arrays import Bits, Ints, shaped
from santafe._utils.memory import require_memory
from santafe._utils.threads import run_in_pieces

_FLIPS_AT_A_TIME = 2**20


class SantaFe:
    r"""The Santa Fe process :math:`X_t = (k_t, Z_{k_t})`.

    Parameters
    ----------
    narration : Multiperiodic, IID or Tampered
        Says which fact :math:`k_t` is mentioned at each time.
    seed : int
        Chooses the knowledge. :math:`Z_k` is a hash of the seed and :math:`k`, so nothing is
        stored, and a seed gives the same facts on every machine and in every release.
    drift : float
        The chance, before each token, that any given fact is drawn afresh: 0, or 1e-18 to 1.
        Two statements about one fact, :math:`d` tokens apart, then agree with probability
        :math:`\tfrac12 + \tfrac12 (1 - \text{drift})^d`.

    Examples
    --------
    >>> from santafe import Multiperiodic
    >>> k, z = SantaFe(Multiperiodic(c=1), seed=0).sample(6)
    >>> k
    array([1, 2, 1, 3, 1, 4])
    >>> bool(z[0] == z[2] == z[4])
    True
    """

    def __init__(self, narration: Narration, seed: int = 0, *, drift: float = 0) -> None:
        checks.instance(narration, Narration, "narration")
        self._narration = narration
        self._seed = checks.whole(seed, "seed")
        self._key = random_numbers.derive_key(self._seed, b"knowledge")
        self._drift = checks.chance(drift, "drift", least=1e-18)

    def __repr__(self) -> str:
        drift = f", drift={self._drift}" if self._drift else ""
        return f"SantaFe({self._narration!r}, seed={self._seed}{drift})"

    @property
    def narration(self) -> Narration:
        """The sequence of facts mentioned."""
        return self._narration

    @property
    def seed(self) -> int:
        """The seed of the knowledge."""
        return self._seed

    @property
    def drift(self) -> float:
        """The chance that a fact is drawn afresh before a token."""
        return self._drift

    def knowledge(self, k: ArrayLike, t: ArrayLike = 0) -> Any:
        """The bit :math:`Z_k` at time `t`, which matters only with drift. Both broadcast."""
        facts, times = checks.counts(k, "k", 1), checks.counts(t, "t")
        shape = checks.common_shape(k=facts, t=times)
        require_memory(17 * math.prod(shape), f"k and t with shape {shape}")
        facts, times = np.broadcast_to(facts, shape), np.broadcast_to(times, shape)
        return shaped(self._flip(facts.flatten(), lambda piece: times.flat[piece]), shape)

    def sample(self, n: float, start: float = 0) -> tuple[Ints, Bits]:
        """The `n` statements that follow the first `start`: facts (int64) and bits (int8)."""
        n, start = self._narration._span(n, start)
        require_memory(9 * n, f"n = {n:,}")
        facts = self._narration.tokens(n, start)

        def times(piece: slice) -> Ints:
            return start + 1 + np.arange(*piece.indices(n))

        return facts, self._flip(facts, times)

    def chunks(
        self, n: float, start: float = 0, size: float = 2**22
    ) -> Iterator[tuple[Ints, Bits]]:
        """:meth:`sample` in pieces of at most `size`, for streams that memory cannot hold."""
        return starmap(self.sample, checks.pieces(*self._narration._span(n, start), size))

    def _flip(self, facts: Ints, times: Callable[[slice], Ints]) -> Bits:
        bits = np.empty(facts.size, dtype=np.int8)

        def fill(piece: slice) -> Iterator[None]:
            fact_bits.flip(self._key, facts[piece], bits[piece])
            if self._drift:
                key = random_numbers.derive_key(self._seed, b"drift")
                fact_bits.redraw(key, self._drift, facts[piece], times(piece), bits[piece])
            yield

        run_in_pieces(fill, facts.size, _FLIPS_AT_A_TIME)
        return bits
