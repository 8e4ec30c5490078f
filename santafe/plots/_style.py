"""The colours and the axes that all plots share."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

from santafe._utils import checks
from santafe._utils.arrays import Floats

OKABE_ITO = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]

#: Settings for ``plt.style.use``, with Okabe and Ito's colours.
STYLE: dict[Any, Any] = {
    "axes.formatter.min_exponent": 3,
    "axes.prop_cycle": cycler(color=OKABE_ITO),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.facecolor": "white",
    "figure.figsize": (7, 3.8),
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
}


def style() -> AbstractContextManager[None]:
    """:data:`STYLE` for the length of a ``with`` block.

    Returns
    -------
    context manager
        It restores the former style at the end.

    References
    ----------
    The figures of every chapter.

    Examples
    --------
    >>> import santafe as sf
    >>> import matplotlib.pyplot as plt
    >>> with sf.plots.style():
    ...     figure, ax = plt.subplots()
    """
    return plt.style.context(STYLE)


def require_positive(
    values: Floats, complaint: str = "the error is 0 for all these N and T"
) -> None:
    if not (values > 0).any():
        raise ValueError(f"{complaint}, which no log scale can show")


def error_axes(ax: Axes | None, along: str) -> Axes:
    xlabel = "parameters $N$" if along == "N" else "training tokens $T$"
    return labelled_axes(ax, xlabel, "expected error")


def labelled_axes(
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
