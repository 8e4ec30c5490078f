import io
import itertools
import math

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from santafe import occam


def rendered(dfa):
    ax = occam.draw(dfa, Figure().add_subplot())
    ax.figure.savefig(io.BytesIO(), format="png")
    return ax


@pytest.mark.parametrize(
    "dfa",
    [
        occam.DFA([{}], []),
        occam.DFA([{"a": 1}, {"a": 0, "b": 1}], [1]),
        occam.DFA([{}, {"a": 2}, {"a": 1}], [0, 2]),
        occam.DFA([{"a": 2 * n % 5, "b": (2 * n + 1) % 5} for n in range(5)], [0]),
        occam.prefix_tree(["aab", "ba", "abb"], ["bb", "aaa"]),
    ],
)
def test_the_picture_shows_the_automaton(dfa):
    ax = rendered(dfa)
    places = [text.get_position() for text in ax.texts[: dfa.num_states]]
    assert all(math.dist(*pair) > 0.6 for pair in itertools.combinations(places, 2))

    def nearest(point):
        return min(range(len(places)), key=lambda state: math.dist(places[state], point))

    rings = [nearest(patch.center) for patch in ax.patches if isinstance(patch, Circle)]
    assert sorted(rings) == sorted([*range(dfa.num_states), *dfa.accepting])
    entrance, *tips = [nearest(p.get_xy()[0]) for p in ax.patches if isinstance(p, Polygon)]
    tails = [nearest(line.get_xydata()[0]) for line in ax.lines[1:]]
    shown = [{} for _ in places]
    for tail, tip, label in zip(tails, tips, ax.texts[dfa.num_states :], strict=True):
        shown[tail][label.get_text()] = tip
    assert (entrance, shown) == (0, dfa.transitions)


@pytest.mark.parametrize(
    ("symbols", "label"),
    [
        ([r"$\nonsense{$"], r"$\nonsense{$"),
        (["$a", "b$"], "$a, b$"),
        ([" ", ",", "\n", ""], r"'', '\n', ' ', ','"),
        (["x" * 1000], "x" * 23 + "…"),
        (range(100), "0, 1, 2, 3, 4, 5, 6, 7 and 92 more"),
    ],
)
def test_symbols_stay_text(symbols, label):
    dfa = occam.DFA([dict.fromkeys(symbols, 0)], [])
    with plt.rc_context({"text.usetex": True}):
        text = occam.draw(dfa, Figure().add_subplot()).texts[-1]
    assert (text.get_text(), text.get_parse_math(), text.get_usetex()) == (label, False, False)
    assert rendered(dfa).texts[-1].get_text() == label


def test_a_new_figure_grows_with_the_automaton():
    figures = [occam.draw(occam.prefix_tree(["1" * n])).figure for n in (2, 20)]
    assert figures[1].get_figwidth() > 4 * figures[0].get_figwidth()
    for figure in figures:
        plt.close(figure)


@pytest.mark.parametrize(
    ("dfa", "ax", "error", "message"),
    [
        (occam.prefix_tree(["1" * 100]), None, ValueError, "at most 100 states .* not 101"),
        (occam.DFA([{n: n for n in range(21)}] * 21, []), None, ValueError, "400 arrows"),
        (["1"], None, TypeError, "dfa must be a DFA"),
        (occam.DFA([{}], []), "left", TypeError, "ax must be"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_a_figure_is_opened(dfa, ax, error, message):
    before = plt.get_fignums()
    with pytest.raises(error, match=message):
        occam.draw(dfa, ax)
    assert plt.get_fignums() == before


@pytest.mark.slow
def test_matplotlib_and_the_solver_are_loaded_only_when_used(run_python):
    program = """
        import sys
        from santafe import occam

        sample = ["aab", "ba", "abb"], ["bb", "aaa", ""]
        occam.infer_dfa(*sample, method="merge")
        print("matplotlib" in sys.modules, "pysat" in sys.modules)
        occam.infer_dfa(*sample)
        print("matplotlib" in sys.modules, "pysat" in sys.modules)
    """
    assert run_python(program).splitlines() == ["False False", "False True"]
