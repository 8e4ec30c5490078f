"""Greedy bounds on the smallest automaton: from above by merging states, and from below."""

import heapq
from collections.abc import Iterator

from santafe.occam._budget import Budget, OutOfSteps
from santafe.occam._prefix_tree import DraftDFA
from santafe.occam._words import Symbol


def merge_states(tree: DraftDFA, budget: Budget) -> tuple[DraftDFA, list[int]]:
    """Merge each node, shortest prefix first, into the first kept node that will take it.

    This is the algorithm RPNI. Returns the automaton and the nodes of the tree that it kept.
    The automaton fits the sample after every merge, so the budget may end the work anywhere.
    """
    draft = DraftDFA([row.copy() for row in tree.arrows], tree.labels.copy())
    kept = [0]
    # Each waiting node is the root of a tree, and hangs by one arrow from a kept node.
    waiting = [(node, 0, letter) for letter, node in draft.arrows[0].items()]
    is_kept = {0}
    try:
        while waiting:
            node, parent, letter = heapq.heappop(waiting)
            for state in kept:
                draft.arrows[parent][letter] = state
                if (new_arrows := _fold(draft, state, node, budget)) is not None:
                    break
                draft.arrows[parent][letter] = node
                budget.spend(1)
            else:
                kept.append(node)
                is_kept.add(node)
                new_arrows = [(node, onward) for onward in draft.arrows[node]]
            for source, onward in new_arrows:
                if source in is_kept:
                    heapq.heappush(waiting, (draft.arrows[source][onward], source, onward))
    except OutOfSteps:
        # Filling in the arrows of a half-merged tree could take more memory than there is.
        return draft.renumbered(), kept
    alphabet = tree.alphabet()
    for state in kept:
        draft.arrows[state] = dict.fromkeys(alphabet, state) | draft.arrows[state]
    return draft.renumbered(), kept


def _fold(
    draft: DraftDFA, state: int, node: int, budget: Budget
) -> list[tuple[int, Symbol]] | None:
    """Lay the tree below `node` over `state`. Return the new arrows, or undo all at a clash.

    The steps are charged but cannot raise, which would leave the automaton half folded.
    """
    arrows, labels = draft
    new_arrows: list[tuple[int, Symbol]] = []
    labelled = []
    pairs = [(state, node)]
    for upper, lower in pairs:
        if labels[lower] is not None:
            if labels[upper] is None:
                labels[upper] = labels[lower]
                labelled.append(upper)
            elif labels[upper] != labels[lower]:
                break
        for letter, child in arrows[lower].items():
            if letter in arrows[upper]:
                pairs.append((arrows[upper][letter], child))
            else:
                arrows[upper][letter] = child
                new_arrows.append((upper, letter))
    else:
        budget.left -= len(pairs) + len(new_arrows)
        return new_arrows
    budget.left -= len(pairs) + len(new_arrows)
    for upper in labelled:
        labels[upper] = None
    for upper, letter in new_arrows:
        del arrows[upper][letter]
    return None


def distinct_prefixes(tree: DraftDFA, nodes: list[int], budget: Budget) -> Iterator[int]:
    """Some of `nodes` of which no two can share a state, in any automaton that fits."""
    chosen: list[int] = []
    for node in nodes:
        if all(_told_apart(tree, node, other, budget) for other in chosen):
            chosen.append(node)
            yield node


def _told_apart(tree: DraftDFA, first: int, second: int, budget: Budget) -> bool:
    """Whether some ending is accepted after one prefix and rejected after the other."""
    arrows, labels = tree
    pairs = [(first, second)]
    for one, other in pairs:
        budget.spend(1 + len(arrows[one]))
        if labels[one] is not None and labels[other] == (not labels[one]):
            return True
        for letter, child in arrows[one].items():
            if letter in arrows[other]:
                pairs.append((child, arrows[other][letter]))
    return False
