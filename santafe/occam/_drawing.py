"""Pictures of automata. Points of the plane are complex numbers."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from santafe._utils import checks
from santafe.occam._automaton import DFA
from santafe.occam._words import Symbol, alphabetical

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_STATES = 100
MAX_ARROWS = 400

_RADIUS = 0.25
_ARROWHEAD = 0.14
_INCHES_A_UNIT = 0.7
_LABEL_WIDTH = 24
_INK, _FILL = "#222222", "#BFE1F6"
_ZERO_TO_ONE = np.linspace(0, 1, 201)
# As shares of an arrow's length, the best first.
_LABEL_POSITIONS = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.18])
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False, "ha": "center"}
_LABEL_STYLE: dict[str, Any] = _AS_TEXT | {
    "bbox": {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none"},
    "color": "#0072B2",
    "fontsize": 9,
    "va": "center",
    "zorder": 5,
}


def draw(dfa: DFA, ax: "Axes | None" = None) -> "Axes":
    """Draw an automaton.

    A tree runs from left to right, and any other automaton round a circle. Accepting states
    are shaded and have two rings. Symbols are plain text, never mathematics. Those that are
    blank or unprintable, or hold a space or comma, are quoted, and long labels are cut short.
    Symbols outside Matplotlib's default font need a ``font.family`` that has them.

    Parameters
    ----------
    dfa : DFA
        At most 100 states and 400 arrows. Those between the same two states count as one.
    ax : Axes, optional
        Where to draw. By default on a new figure, which grows with the automaton.

    Returns
    -------
    Axes
        The axes drawn on.

    References
    ----------
    Chapter 12 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> ax = sf.occam.draw(sf.occam.prefix_tree(["ab", "b"]))
    >>> ax.figure.savefig("tree.svg")
    """
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes

    checks.instance(dfa, DFA, "dfa")
    if ax is not None:
        checks.instance(ax, Axes, "ax")
    if dfa.num_states > MAX_STATES:
        raise ValueError(f"at most {MAX_STATES} states can be drawn, not {dfa.num_states:,}")
    arrows: dict[tuple[int, int], list[Symbol]] = defaultdict(list)
    for source, row in enumerate(dfa.transitions):
        for letter in sorted(row, key=alphabetical):
            arrows[source, row[letter]].append(letter)
    if len(arrows) > MAX_ARROWS:
        raise ValueError(f"at most {MAX_ARROWS} arrows can be drawn, not {len(arrows):,}")

    labels = [_label(letters) for letters in arrows.values()]
    # Long labels need long arrows.
    gap = 1.15 + 0.11 * max(map(len, labels), default=0)
    places = _tree_places(dfa.num_states, list(arrows), gap) or _ring_places(
        dfa.num_states, gap
    )
    curves = [_curve(places, *ends, two_way=ends[::-1] in arrows) for ends in arrows]
    entrance = places[0] - _RADIUS - 0.4 * _ZERO_TO_ONE[::-1]
    points = np.concatenate([places, entrance, *curves])
    left, right = points.real.min() - 0.35, points.real.max() + 0.35
    bottom, top = points.imag.min() - 0.35, points.imag.max() + 0.35
    if ax is None:
        size = _INCHES_A_UNIT * (right - left) + 0.5, _INCHES_A_UNIT * (top - bottom) + 0.5
        ax = plt.figure(figsize=size, layout="constrained").add_subplot()

    for state, place in enumerate(places):
        _state(ax, place, str(state), state in dfa.accepting)
    _arrow(ax, entrance)
    for curve, label, spot in zip(curves, labels, _clear_spots(curves), strict=True):
        _arrow(ax, curve)
        ax.text(spot.real, spot.imag, label, **_LABEL_STYLE)
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return ax


def _tree_places(size: int, arrows: list[tuple[int, int]], gap: float) -> list[complex]:
    """Each leaf on a row of its own and each parent amid its children; [] if not a tree."""
    if sorted(target for _, target in arrows) != list(range(1, size)):
        return []
    places: dict[int, complex] = {}
    rows = iter(range(size))

    def place(state: int, depth: int) -> float:
        below = [place(child, depth + 1) for parent, child in arrows if parent == state]
        height = (below[0] + below[-1]) / 2 if below else -0.7 * next(rows)
        places[state] = complex(gap * depth, height)
        return height

    place(0, 0)
    return [places[state] for state in range(size)] if len(places) == size else []


def _ring_places(size: int, gap: float) -> list[complex]:
    radius = 0.65 * gap / math.sin(math.pi / max(size, 2))
    return [cmath.rect(radius, math.pi * (1 - 2 * state / size)) for state in range(size)]


def _curve(places: list[complex], source: int, target: int, two_way: bool) -> Any:
    """The points of an arrow, from rim to rim."""
    start, end = places[source], places[target]
    if source == target:
        # Loops point outwards, but for the first, which must leave room for the entrance.
        outwards = start / abs(start) if source else cmath.rect(1, 0.6 * math.pi)
        points = start + outwards * (0.42 - 0.28 * np.exp(-2j * np.pi * _ZERO_TO_ONE))
    else:
        bulge = 1.1j * two_way * (end - start) / abs(end - start)
        points = (
            start + (end - start) * _ZERO_TO_ONE + bulge * _ZERO_TO_ONE * (1 - _ZERO_TO_ONE)
        )
    return points[np.minimum(abs(points - start), abs(points - end)) >= _RADIUS]


def _state(ax: "Axes", place: complex, name: str, accepting: bool) -> None:
    from matplotlib.patches import Circle

    centre, colour = (place.real, place.imag), _FILL if accepting else "white"
    for radius in [_RADIUS, 0.8 * _RADIUS][: 1 + accepting]:
        ax.add_patch(Circle(centre, radius, fc=colour, ec=_INK, lw=1, zorder=3))
    ax.text(*centre, name, fontsize=8, color=_INK, va="center_baseline", zorder=4, **_AS_TEXT)


def _arrow(ax: "Axes", points: Any) -> None:
    shaft = points[abs(points - points[-1]) >= _ARROWHEAD]
    ax.plot(shaft.real, shaft.imag, "-", color=_INK, linewidth=1)
    back = (shaft[-1] - points[-1]) * np.array([0, 1 + 0.35j, 1 - 0.35j])
    head = points[-1] + back
    ax.fill(head.real, head.imag, color=_INK, linewidth=0)


def _clear_spots(curves: list[Any]) -> Iterator[complex]:
    """A place on each arrow for its label: the middle, unless another arrow passes near."""
    for index, curve in enumerate(curves):
        spots = curve[(curve.size * _LABEL_POSITIONS).astype(int)]
        others = [other[::5] for other in curves[:index] + curves[index + 1 :]]
        distances = abs(spots[:, None] - np.concatenate([[], *others]))
        yield spots[distances.min(axis=1, initial=_RADIUS).argmax()]


def _label(letters: list[Symbol]) -> str:
    """The symbols as plain text, in quotes where they would be invisible or ambiguous."""
    names = []
    for letter in letters:
        text = str(letter)
        plain = text and text.isprintable() and not {" ", ","} & set(text)
        text = text if plain else repr(text)
        names.append(text if len(text) <= _LABEL_WIDTH else text[: _LABEL_WIDTH - 1] + "…")
    shown = 1
    while shown < len(names) and len(", ".join(names[: shown + 1])) <= _LABEL_WIDTH:
        shown += 1
    rest = f" and {len(names) - shown:,} more" if shown < len(names) else ""
    return ", ".join(names[:shown]) + rest
