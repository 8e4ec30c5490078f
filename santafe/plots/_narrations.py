"""Plots of a narration and its learning curves."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from santafe._frequencies.distributions import Listed
from santafe._learning.scaling_law import expected_error
from santafe._narrations.base import Narration
from santafe._narrations.multiperiodic import Multiperiodic
from santafe._narrations.tampered import Tampered
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints
from santafe.plots._style import OKABE_ITO, style

_NO_ERROR = "the error is 0 for all these N and T"
_NEGLIGIBLE = 1e-12
_LINEAR_TYPES = 50
_ABSOLUTE_TIMES = 10**12


def tokens(
    narration: Narration, n: float, start: float = 0, ax: Axes | None = None, **options: Any
) -> Axes:
    """The type :math:`k_t` against the time, for the `n` tokens after the first `start`.

    The axis of types is logarithmic if it already was, or if a few types tower over the rest,
    as they do in a random narration. Past 1e12, times are counted from `start`.
    """
    checks.instance(narration, Narration, "narration")
    types = narration.tokens(n, start)
    towering = types.max(initial=0) > max(_LINEAR_TYPES, 2 * np.unique(types).size)
    logarithmic = towering or (isinstance(ax, Axes) and ax.get_yscale() == "log")
    # Matplotlib's floats would merge neighbouring times.
    origin = int(start) if start > _ABSOLUTE_TIMES else 0
    xlabel = f"time $t$ − {origin:,}" if origin else "time $t$"
    ax = _axes(ax, xlabel, "type $k_t$", "linear", "log" if logarithmic else "linear")
    ax.plot(int(start) - origin + np.arange(1, types.size + 1), types, "o", **options)
    for axis in [ax.xaxis] if logarithmic else [ax.xaxis, ax.yaxis]:
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax


def tail_frequency(
    narration: Narration, r: ArrayLike, ax: Axes | None = None, **options: Any
) -> Axes:
    """:math:`f_r` on logarithmic axes."""
    levels = _grid(narration, r, "r")
    tails = narration.tail_frequency(levels)
    _require_positive(tails, "the tail frequency is 0 for all these r")
    ax = _axes(ax, "type $r$", "tail frequency $f_r$")
    ax.plot(levels, tails, **options)
    return ax


def waiting_time(
    narration: Narration,
    r: ArrayLike,
    ax: Axes | None = None,
    *,
    bounds: bool = False,
    **options: Any,
) -> Axes:
    """:math:`w_r` on logarithmic axes. `bounds` shades the room that the sandwich leaves it."""
    levels = _grid(narration, r, "r")
    times = narration.waiting_time(levels)
    sides = None
    if bounds:
        if not isinstance(narration, Multiperiodic):
            raise ValueError("bounds need a Multiperiodic narration with aligned hands")
        sides = narration.waiting_time_bounds(levels)
    ax = _axes(ax, "type $r$", "waiting time $w_r$")
    (line,) = ax.plot(levels, times, **options)
    if sides is not None:
        ax.fill_between(levels, *sides, color=line.get_color(), alpha=0.18, linewidth=0)
    return ax


def num_types(
    narration: Narration, t: ArrayLike, ax: Axes | None = None, **options: Any
) -> Axes:
    """:math:`n_t` on logarithmic axes."""
    times = _grid(narration, t, "t")
    types = narration.num_types(times)
    ax = _axes(ax, "tokens $t$", "distinct types $n_t$")
    ax.plot(times, types, **options)
    return ax


def learning_curve(
    narration: Narration, N: ArrayLike, T: ArrayLike, ax: Axes | None = None, **options: Any
) -> Axes:
    """The expected error against whichever of `N` and `T` is an array, on logarithmic axes.

    The other is one number, which may be ``math.inf``. A tampered clock is simulated, for `T`
    up to 1e6. With listed probabilities, errors below 1e-12 of the largest are drawn as 0.
    """
    if (np.ndim(N) == 0) == (np.ndim(T) == 0):
        raise ValueError("exactly one of N and T must be an array, and the other a number")
    if np.ndim(N):
        N = grid = _grid(narration, N, "N")
    else:
        T = grid = _grid(narration, T, "T")
    errors = _errors(narration, N, T)
    ax = _error_axes(ax, "N" if N is grid else "T")
    ax.plot(grid, errors, **options)
    return ax


def error_surface(
    narration: Narration, N: ArrayLike, T: ArrayLike, ax: Axes | None = None
) -> Axes:
    """The expected error over a grid of `N` and `T`, with its ridge :math:`N = n_T`.

    A random narration has a rounded bend in place of a ridge, and no line is drawn.
    """
    sizes, times = _grid(narration, N, "N"), _grid(narration, T, "T")
    if min(sizes.size, times.size) < 2:
        raise ValueError("N and T must each have at least two distinct values")
    errors = np.ma.masked_less_equal(_errors(narration, sizes[:, None], times), 0)
    ax = _axes(ax, "training tokens $T$", "parameters $N$")
    mesh = ax.pcolormesh(
        times, sizes, errors, norm=LogNorm(), cmap="cividis", shading="gouraud", rasterized=True
    )
    label = "expected error" + " (simulated)" * isinstance(narration, Tampered)
    ax.figure.colorbar(mesh, ax=ax, label=label)
    if errors.min() < errors.max():
        heights = np.geomspace(errors.min(), errors.max(), 10)[1:-1]
        ax.contour(times, sizes, errors, heights, colors="white", linewidths=0.7)
    if narration.seed is None:
        ax.plot(times, narration.num_types(times), color=OKABE_ITO[1], label="ridge $N = n_T$")
    ax.set(xlim=times[[0, -1]], ylim=sizes[[0, -1]])
    return ax


def _grid(narration: Narration, values: ArrayLike, name: str) -> Ints:
    """The distinct values of a logarithmic axis, in increasing order."""
    checks.instance(narration, Narration, "narration")
    grid = checks.counts(values, name, 1)
    if grid.ndim != 1 or not grid.size:
        raise ValueError(f"{name} must be a list of numbers, not of shape {grid.shape}")
    return np.unique(grid)


def _errors(narration: Narration, N: ArrayLike, T: ArrayLike) -> Floats:
    errors: Floats = expected_error(narration, N, T)
    _require_positive(errors, _NO_ERROR)
    if isinstance(narration._law, Listed):
        # The error falls exponentially, and would stretch the scale over hundreds of decades.
        return np.where(errors < _NEGLIGIBLE * errors.max(), 0, errors)
    return errors


def _require_positive(values: Floats, complaint: str) -> None:
    if not (values > 0).any():
        raise ValueError(f"{complaint}, which no log scale can show")


def _error_axes(ax: Axes | None, along: str) -> Axes:
    xlabel = "parameters $N$" if along == "N" else "training tokens $T$"
    return _axes(ax, xlabel, "expected error")


def _axes(
    ax: Axes | None, xlabel: str, ylabel: str, xscale: str = "log", yscale: str = "log"
) -> Axes:
    if ax is None:
        with style():
            ax = plt.subplots()[1]
    checks.instance(ax, Axes, "ax")
    if not ax.has_data():
        ax.set_prop_cycle(color=OKABE_ITO)
    ax.set(xlabel=xlabel, ylabel=ylabel, xscale=xscale, yscale=yscale)
    return ax
