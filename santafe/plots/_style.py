"""The colours and the axes that all plots share."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.rcsetup import cycler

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
    """:data:`STYLE` for the length of a ``with`` block."""
    return plt.style.context(STYLE)
