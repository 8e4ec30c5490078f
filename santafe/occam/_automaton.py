"""Deterministic finite automata."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from santafe._utils import checks
from santafe.occam._words import Symbol, alphabetical, require_word, symbol


class DFA:
    """A deterministic finite automaton that starts in state 0.

    A word is a string, or a list of symbols that are strings or integers.

    Parameters
    ----------
    transitions : list of dict
        One dictionary for each state, from a symbol to the next state.
    accepting : list of int
        The states in which a word may end to be accepted.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> odd = sf.occam.DFA([{"1": 1}, {"1": 0}], accepting=[1])
    >>> odd, odd.alphabet, round(odd.code_length, 2)
    (<DFA with 2 states>, ('1',), 7.75)
    """

    def __init__(
        self, transitions: Sequence[Mapping[Any, int]], accepting: Iterable[int]
    ) -> None:
        if not isinstance(transitions, Sequence) or not all(
            isinstance(arrows, Mapping) for arrows in transitions
        ):
            raise TypeError(
                "transitions must be a list with a dictionary for each state, not "
                + reprlib.repr(transitions)
            )
        if not transitions:
            raise ValueError("transitions must hold at least the starting state")
        if not isinstance(accepting, Iterable):
            raise TypeError(
                f"accepting must be a list of states, not {reprlib.repr(accepting)}"
            )

        def state(value: Any, name: str) -> int:
            if (number := checks.whole(value, name)) >= len(transitions):
                raise ValueError(f"{name} must be at most {len(transitions) - 1}, not {number}")
            return number

        self._arrows = [
            {symbol(letter): state(to, "a next state") for letter, to in arrows.items()}
            for arrows in transitions
        ]
        self._accepting = frozenset(state(x, "an accepting state") for x in accepting)
        self._alphabet = tuple(sorted(set().union(*self._arrows), key=alphabetical))

    def __repr__(self) -> str:
        return f"<DFA with {self._size()}>"

    @property
    def num_states(self) -> int:
        """The number of states."""
        return len(self._arrows)

    @property
    def alphabet(self) -> tuple[str | int, ...]:
        """The symbols on the arrows, in order."""
        return self._alphabet

    @property
    def transitions(self) -> list[dict[str | int, int]]:
        """A copy of the arrows, in which ``transitions[state][symbol]`` is the next state."""
        return [arrows.copy() for arrows in self._arrows]

    @property
    def accepting(self) -> frozenset[int]:
        """The accepting states."""
        return self._accepting

    @property
    def code_length(self) -> float:
        r"""The bits that describe :math:`n` states to someone who knows the :math:`a` symbols.

        .. math:: \log_2 n(n+1) + n + n\,a \log_2(n+1).

        The terms give the size, the accepting states, and where each arrow leads, if
        anywhere. Over all the automata on one alphabet, :math:`2^{-\text{bits}}` adds up to 1.
        """
        n = self.num_states
        return math.log2(n * (n + 1)) + n + n * len(self._alphabet) * math.log2(n + 1)

    def accepts(self, word: Any) -> bool:
        """Whether a word ends in an accepting state.

        Parameters
        ----------
        word : str or list
            Its symbols, in order.

        Returns
        -------
        bool
            False also if some symbol has no arrow to follow.

        References
        ----------
        Chapter 12 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> odd = sf.occam.DFA([{"1": 1}, {"1": 0}], accepting=[1])
        >>> odd.accepts("111"), odd.accepts("11"), odd.accepts("2")
        (True, False, False)
        """
        require_word(word, "word")
        letters: Iterable[Symbol] = word if isinstance(word, str) else map(symbol, word)
        state = 0
        for letter in letters:
            if letter not in self._arrows[state]:
                return False
            state = self._arrows[state][letter]
        return state in self._accepting

    def _size(self) -> str:
        return f"{self.num_states:,} state{'s' * (self.num_states > 1)}"
