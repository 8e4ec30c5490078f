"""A sample of labelled words, held as the tree of their prefixes."""

import reprlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from santafe.occam._words import Symbol, alphabetical, require_word, symbol

MAX_LENGTH = 10**6
MAX_ALPHABET = 1000

_quote = reprlib.Repr()
_quote.maxstring = 200
_quote.maxlist = _quote.maxtuple = 40


class DraftDFA(NamedTuple):
    """An automaton under construction. A state's label is None until some word ends there."""

    arrows: list[dict[Symbol, int]]
    labels: list[bool | None]

    def renumbered(self) -> "DraftDFA":
        """The reachable states in breadth-first order, their arrows in alphabetical order."""
        order, number, arrows = [0], {0: 0}, []
        for state in order:
            row = {}
            for letter in sorted(self.arrows[state], key=alphabetical):
                if (target := self.arrows[state][letter]) not in number:
                    number[target] = len(order)
                    order.append(target)
                row[letter] = number[target]
            arrows.append(row)
        return DraftDFA(arrows, [self.labels[state] for state in order])

    def alphabet(self) -> list[Symbol]:
        return sorted(set().union(*self.arrows), key=alphabetical)

    def accepting(self) -> list[int]:
        return [state for state, label in enumerate(self.labels) if label]


def read_sample(accept: Any, reject: Any) -> DraftDFA:
    """The prefix tree, the same whatever the order of the words."""
    tree, length = DraftDFA([{}], [None]), 0
    for name, words, label in ("accept", accept, True), ("reject", reject, False):
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            raise TypeError(f"{name} must be a list of words, not {reprlib.repr(words)}")
        for word in words:
            require_word(word, f"each word of {name}")
            # The empty word counts too, or an endless supply of it would never be refused.
            length += max(len(word), 1)
            if length > MAX_LENGTH:
                raise ValueError(f"the words must hold at most {MAX_LENGTH:,} symbols in all")
            node = _insert(tree, word if isinstance(word, str) else map(symbol, word))
            if tree.labels[node] not in (None, label):
                shown = str(word) if isinstance(word, str) else list(map(symbol, word))
                raise ValueError(f"the word {_quote.repr(shown)} is both accepted and rejected")
            tree.labels[node] = label
    if (size := len(tree.alphabet())) > MAX_ALPHABET:
        raise ValueError(
            f"the words must use at most {MAX_ALPHABET:,} different symbols, not {size:,}"
        )
    return tree.renumbered()


def _insert(tree: DraftDFA, letters: Iterable[Symbol]) -> int:
    node = 0
    for letter in letters:
        node = tree.arrows[node].setdefault(letter, len(tree.arrows))
        if node == len(tree.arrows):
            tree.arrows.append({})
            tree.labels.append(None)
    return node
