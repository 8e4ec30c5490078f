"""Plots of a narration and its learning curves, in one colour-blind-safe style.

Each function draws on `ax`, or on a new figure, and returns the axes. Further keyword
arguments go to Matplotlib's ``plot``. For a random narration, tokens, waiting times and counts
of types are those of its seed, and the expected error is an average over seeds.
"""

from santafe.plots._fit import fit_report
from santafe.plots._narrations import (
    error_surface,
    learning_curve,
    num_types,
    tail_frequency,
    tokens,
    waiting_time,
)
from santafe.plots._style import STYLE, style
from santafe.plots._text import text_report

__all__ = [
    "STYLE",
    "error_surface",
    "fit_report",
    "learning_curve",
    "num_types",
    "style",
    "tail_frequency",
    "text_report",
    "tokens",
    "waiting_time",
]
