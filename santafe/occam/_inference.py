"""Automata from examples: the one that only memorises, and the smallest."""

import reprlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from santafe._utils import checks
from santafe.occam._automaton import DFA
from santafe.occam._budget import Budget, OutOfSteps
from santafe.occam._merging import distinct_prefixes, merge_states
from santafe.occam._prefix_tree import read_sample


class InferredDFA(DFA):
    """What :func:`infer_dfa` returns: a :class:`DFA`, and how much is proved about its size.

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
    >>> odd = sf.occam.infer_dfa(["1", "111"], ["", "11"])
    >>> odd.num_states, odd.lower_bound, odd.proved_smallest
    (2, 2, True)
    """

    _lower_bound = 1

    def __repr__(self) -> str:
        if self.proved_smallest:
            return f"<DFA with {self._size()}, proved smallest>"
        return (
            f"<DFA with {self._size()}, not proved smallest: "
            f"at least {self.lower_bound:,} needed>"
        )

    @property
    def lower_bound(self) -> int:
        """No automaton with fewer states fits the sample."""
        return self._lower_bound

    @property
    def proved_smallest(self) -> bool:
        """Whether the automaton meets its lower bound. Others of its size may fit too."""
        return self.num_states == self._lower_bound


def prefix_tree(accept: Iterable[Any], reject: Iterable[Any] = ()) -> DFA:
    """The automaton that memorises: one state for each prefix of a word in the sample.

    Parameters
    ----------
    accept, reject : list
        Words, with the limits of :func:`infer_dfa`.

    Returns
    -------
    DFA
        It accepts the words of `accept` and no others; try it with :meth:`DFA.accepts`.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> tree = sf.occam.prefix_tree(["1", "111"], ["11"])
    >>> tree, tree.accepts("11111")
    (<DFA with 4 states>, False)
    """
    tree = read_sample(accept, reject)
    return DFA(tree.arrows, tree.accepting())


def infer_dfa(
    accept: Iterable[Any], reject: Iterable[Any], *, method: str = "exact", budget: float = 2e7
) -> InferredDFA:
    """The smallest automaton that accepts these words and rejects those, within a budget.

    The result always fits the sample. The problem is NP-hard, so look at its
    `proved_smallest`. It has an arrow for every state and every symbol of the sample, and a
    dead state counts; only if the budget ends during the merging are arrows left out.

    Parameters
    ----------
    accept, reject : list
        Words: strings, or lists of symbols that are strings or integers. In all they may
        hold a million symbols, of 1,000 kinds. Their order does not matter. A word in both
        lists is an error, which names it.
    method : str
        "merge" folds the prefix tree greedily, by the algorithm RPNI. "exact" then asks a
        SAT solver for each smaller size in turn, from below.
    budget : int
        The steps of work after which the best automaton so far is returned. The default
        lasts some seconds. Unlike a time limit, it does not depend on the machine's speed.

    Returns
    -------
    InferredDFA
        Try it with :meth:`DFA.accepts`, or :func:`draw` it.

    References
    ----------
    Chapter 12 of the book. Heule and Verwer (2010), "Exact DFA Identification Using SAT
    Solvers".

    Examples
    --------
    >>> import santafe as sf
    >>> odd = sf.occam.infer_dfa(["1", "111", "11111", "1111111"], ["11", "1111", "111111"])
    >>> odd, odd.accepts("1" * 99)
    (<DFA with 2 states, proved smallest>, True)
    """
    if not isinstance(method, str) or method not in ("exact", "merge"):
        raise ValueError(f"method must be 'exact' or 'merge', not {reprlib.repr(method)}")
    steps = Budget(checks.count(budget, "budget"))
    tree = read_sample(accept, reject)
    best, kept = merge_states(tree, steps)
    needed = 2 if {True, False} <= set(tree.labels) else 1
    with suppress(OutOfSteps):
        for found, _ in enumerate(distinct_prefixes(tree, kept, steps), 1):
            needed = max(needed, found)
        if method == "exact" and needed < len(best.arrows):
            from santafe.occam._sat_search import Search  # here, as it loads python-sat

            search = Search(tree, steps)
            # All the states of a smallest automaton are reachable, so no size is missed.
            while needed < len(best.arrows):
                if smaller := search.fit(needed):
                    best = smaller
                else:
                    needed += 1
    result = InferredDFA(best.arrows, best.accepting())
    result._lower_bound = needed
    return result
