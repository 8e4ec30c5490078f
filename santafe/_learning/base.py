"""The class that every learner extends."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from santafe._narrations.base import Narration, theory_of
from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.arrays import Bits, Ints
from santafe._utils.memory import require_memory
from santafe._utils.overrides import forget


class Learner(ABC):
    """Something that reads statements (k, z), and then guesses the bit of a fact.

    To write your own, subclass it with :meth:`fit` and :meth:`predict`. Give
    :func:`expected_error` any callable that makes one from a number of parameters, such as the
    class itself. :meth:`exact_error` is optional.

    References
    ----------
    Chapter 8 of the book.

    Examples
    --------
    >>> import numpy as np, santafe as sf
    >>> class Parrot(sf.Learner):  # keeps the last N statements
    ...     def __init__(self, N):
    ...         self.N = N
    ...     def fit(self, k, z):
    ...         self.ones = k[-self.N :][z[-self.N :] == 1]
    ...         return self
    ...     def predict(self, k):
    ...         return np.isin(k, self.ones)
    >>> round(sf.expected_error(sf.Multiperiodic(c=1), N=100, T=100, learner=Parrot), 3)
    0.029
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        forget(cls, Learner, ["exact_error"], unless_same=["fit", "predict"])

    @abstractmethod
    def fit(self, k: ArrayLike, z: ArrayLike) -> Self:
        """Forget everything, and read the statements (k, z) in order.

        Parameters
        ----------
        k : array of int
            The facts, from 1 up. There may be none.
        z : array of int
            Their bits.

        Returns
        -------
        Learner
            The learner itself.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.Memorizer(2).fit([1, 2, 1, 3], [1, 0, 1, 1])
        <Memorizer(N=2) that knows 2 facts>
        """

    @abstractmethod
    def predict(self, k: ArrayLike) -> int | Bits:
        """The guess :math:`B_k` at each fact's bit, whether the fact was seen or not.

        Parameters
        ----------
        k : int or array
            Facts. The package always asks with a flat array.

        Returns
        -------
        int or ndarray
            0 or 1 for each. Booleans will do.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.Memorizer(2).fit([1, 2, 1, 3], [1, 0, 1, 1]).predict([1, 2, 3])
        array([1, 0, 0], dtype=int8)
        """

    def exact_error(self, narration: Narration, T: float, test: Narration) -> float | None:
        """Optional: a formula for the expected error, which spares a simulation.

        Parameters
        ----------
        narration : Narration
            Gives the training tokens.
        T : int or math.inf
            Their number.
        test : Narration
            Gives the frequencies of the questions.

        Returns
        -------
        float or None
            The error, averaged over the knowledge and over the draws of a random narration; or
            None if no formula is known.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> clock = sf.Multiperiodic(c=1)
        >>> sf.Memorizer(3).exact_error(clock, 10, clock)
        0.125
        """
        return None

    def error(self, k: ArrayLike, z: ArrayLike) -> float:
        """The share of some statements whose bit is guessed wrong.

        Parameters
        ----------
        k, z : array of int
            The facts and their bits; at least one.

        Returns
        -------
        float
            From 0 to 1.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.Memorizer(2).fit([1, 2], [1, 0]).error([1, 2, 1, 3], [1, 0, 1, 1])
        0.25
        """
        facts, bits = checks.statements(k, z)
        if not facts.size:
            raise ValueError("k must hold at least one statement for an error rate")
        return float(np.mean(guesses(self, facts) != bits))

    def risk(self, process: SantaFe, depth: float = 1e6) -> float:
        r"""The error on an endless test: the sum of :math:`p_r` over :math:`B_r \ne Z_r`.

        Parameters
        ----------
        process : SantaFe
            Gives the frequencies and the knowledge. If that drifts, every fact is redrawn
            sooner or later, and the risk is 1/2.
        depth : int
            The sum is exact over the facts up to this, and those that a :class:`Memorizer` has
            stored. Any other counts as half wrong. If it was not learned, that is off by a
            zero-mean amount with standard deviation
            :math:`\tfrac12 (\sum_{r > \text{depth}} p_r^2)^{1/2}`: by default, 3e-10 for c = 1
            and 1e-5 for c = 9.

        Returns
        -------
        float
            From 0 to 1.

        References
        ----------
        Chapter 8 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> process = sf.SantaFe(sf.Multiperiodic(c=1), seed=0)
        >>> round(sf.Memorizer(3).fit(*process.sample(10)).risk(process), 3)
        0.129
        """
        checks.instance(process, SantaFe, "process")
        depth = checks.count(depth, "depth")
        if process.drift > 0:
            return 0.5
        require_memory(100 * depth, f"depth = {depth:,}")
        frequencies, stored = theory_of(process.narration).frequencies, self._stored_facts()
        facts = np.concatenate([np.arange(1, depth + 1), stored[stored > depth]])
        shares = frequencies.frequency(facts)
        # A learner of a finite alphabet need not know what to say about other facts.
        asked = np.flatnonzero(shares)
        wrong = asked[guesses(self, facts[asked]) != process.knowledge(facts[asked])]
        # Once every fact is stored this is 0, give or take a rounding error.
        unread = frequencies.tail_after(np.array([depth]))[0] - shares[depth:].sum()
        return float(shares[wrong].sum() + max(unread, 0) / 2)

    def _stored_facts(self) -> Ints:
        """Facts that `risk` asks about however rare they are."""
        return np.empty(0, dtype=np.int64)


def guesses(learner: Learner, facts: Ints) -> Bits:
    """What `predict` answers, if it is one bit for each fact."""
    if not facts.size:
        return np.empty(0, dtype=np.int8)
    method = f"{type(learner).__name__}.predict"
    bits = checks.bits(learner.predict(facts.copy()), f"the result of {method}")
    if bits.shape != facts.shape:
        raise ValueError(
            f"{method} must give one bit for each fact: shape {facts.shape}, not {bits.shape}"
        )
    return bits
