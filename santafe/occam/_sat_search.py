"""Whether an automaton of a given size fits a sample, as a question for a SAT solver.

The nodes of the prefix tree are coloured with states, after Heule and Verwer. Only the words
that an earlier candidate got wrong are put to the solver, which is usually a small share.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, count, islice, product

from pysat.solvers import Minisat22

from santafe.occam._budget import Budget, OutOfSteps
from santafe.occam._prefix_tree import DraftDFA
from santafe.occam._words import Symbol

Clause = list[int]

# The solver returns to Python after so many propagations, so that Ctrl-C is seen. Each pause
# restarts its search, so the allowance doubles until it is large enough to finish in.
_FIRST_ALLOWANCE, _LARGEST_ALLOWANCE = 200_000, 10**7


class Search:
    """Try sizes in increasing order, keeping the words that refuted a candidate."""

    def __init__(self, tree: DraftDFA, budget: Budget) -> None:
        self._tree, self._budget = tree, budget
        self._alphabet = tree.alphabet()
        self._parents = {
            child: (node, letter)
            for node, row in enumerate(tree.arrows)
            for letter, child in row.items()
        }
        self._counterexamples: list[int] = []

    def fit(self, size: int) -> DraftDFA | None:
        """An automaton that fits and has exactly `size` reachable states, if there is one."""
        # Charged before the variables are made: there may be too many to hold.
        self._budget.spend(size * size * len(self._alphabet))
        formula = _Formula(size, self._alphabet, self._parents)
        with Minisat22() as solver:
            self._add(solver, formula.automaton())
            for node in self._counterexamples:
                self._add(solver, formula.word(node, self._tree.labels[node]))
            while self._solve(solver):
                self._budget.spend(solver.nof_vars())
                candidate = formula.decode(solver.get_model())
                if (wrong := self._first_mistake(candidate)) is None:
                    return candidate
                self._counterexamples.append(wrong)
                self._add(solver, formula.word(wrong, self._tree.labels[wrong]))
        return None

    def _add(self, solver: Minisat22, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self._budget.spend(len(clause))
            solver.add_clause(clause)

    def _solve(self, solver: Minisat22) -> bool:
        allowance = _FIRST_ALLOWANCE
        while self._budget.left > 0:
            before = solver.accum_stats()["propagations"]
            solver.prop_budget(min(self._budget.left, allowance))
            # Without `expect_interrupt`, PySAT would replace Python's handler of Ctrl-C.
            answer = solver.solve_limited(expect_interrupt=True)
            self._budget.left -= solver.accum_stats()["propagations"] - before
            if answer is not None:
                return bool(answer)
            allowance = min(2 * allowance, _LARGEST_ALLOWANCE)
        raise OutOfSteps

    def _first_mistake(self, candidate: DraftDFA) -> int | None:
        """The node of the shortest word that the candidate gets wrong."""
        states = [0]
        for node, label in enumerate(self._tree.labels):
            if label is not None and candidate.labels[states[node]] != label:
                self._budget.spend(len(states))
                return node
            # In a breadth-first numbering, the children of successive nodes are consecutive.
            states.extend(candidate.arrows[states[node]][x] for x in self._tree.arrows[node])
        return None


class _Formula:
    """The variables and clauses for one size. Lists of variables are indexed by a state."""

    def __init__(
        self, size: int, alphabet: list[Symbol], parents: dict[int, tuple[int, Symbol]]
    ) -> None:
        self._states, self._alphabet, self._parents = range(size), alphabet, parents
        self._numbers = count(1)
        self._accepts = self._fresh()
        self._leads = {arrow: self._fresh() for arrow in product(self._states, alphabet)}
        self._reaches = {0: self._fresh()}

    def _fresh(self) -> list[int]:
        return list(islice(self._numbers, len(self._states)))

    def automaton(self) -> Iterator[Clause]:
        """Every arrow has one target, and the empty word reaches state 0."""
        yield self._reaches[0][:1]
        yield from ([-elsewhere] for elsewhere in self._reaches[0][1:])
        for targets in self._leads.values():
            yield from _exactly_one(targets)
        yield from self._breadth_first()

    def _breadth_first(self) -> Iterator[Clause]:
        """Of all the numberings of an automaton, allow one, or a refutation must try each.

        Reading the arrows in order, the states first appear as targets in the order 1, 2, ...,
        and each does so before its own arrows are read.
        """
        met = self._fresh()
        yield met[:1]
        yield from ([-later] for later in met[1:])
        for (source, _), targets in self._leads.items():
            before, met = met, self._fresh()
            yield [before[source]]
            for state in self._states:
                yield [-before[state], met[state]]
                yield [-targets[state], met[state]]
                yield [-met[state], before[state], targets[state]]
                if state:
                    yield [-met[state], before[state - 1]]

    def word(self, end: int, label: bool | None) -> Iterator[Clause]:
        """The word of the node `end` follows the arrows and ends in a state with its label."""
        path, node = [], end
        while node not in self._reaches:
            path.append(node)
            node = self._parents[node][0]
        for node in reversed(path):
            parent, letter = self._parents[node]
            here = self._reaches[node] = self._fresh()
            yield from _exactly_one(here)
            for source, there in enumerate(self._reaches[parent]):
                for arrow, arrival in zip(self._leads[source, letter], here, strict=True):
                    yield [-there, -arrow, arrival]
                    yield [-there, -arrival, arrow]
        for arrival, accepts in zip(self._reaches[end], self._accepts, strict=True):
            yield [-arrival, accepts if label else -accepts]

    def decode(self, model: list[int]) -> DraftDFA:
        true = set(model)
        arrows: list[dict[Symbol, int]] = [{} for _ in self._states]
        for (source, letter), targets in self._leads.items():
            arrows[source][letter] = [target in true for target in targets].index(True)
        return DraftDFA(arrows, [accepts in true for accepts in self._accepts])


def _exactly_one(variables: list[int]) -> Iterator[Clause]:
    yield variables
    yield from ([-one, -other] for one, other in combinations(variables, 2))
