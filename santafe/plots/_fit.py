"""The figure of `santafe fit`: the runs under the law, and what the law leaves unexplained."""

from pathlib import Path
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, LogFormatter, NullLocator

from santafe._cli import output
from santafe._cli.fit_report import Report
from santafe._utils.arrays import Floats
from santafe.fit import Runs, ScalingFit

_LABELS = {"N": "parameters $N$", "D": "training tokens $D$"}
_MOST_CURVES = 7
_NARROW = 4  # within this factor, logarithmic ticks may label only one or two losses
_POINTS = 200


def fit_report(law: ScalingFit, runs: Runs, report: Report, path: Path) -> None:
    variables = {name: getattr(runs, name) for name in report["variables"]}
    along = report["variables"][-1]
    with output.figure(path) as whole:
        figure = cast(Figure, whole.figure)
        figure.clear()
        figure.set_size_inches(7, 6)
        if report["intervals"]:
            above, below = figure.subplots(2, sharex=True, height_ratios=[3, 2])
            _residuals(below, law, variables[along], runs, report)
        else:
            above = below = figure.subplots()
        _runs_and_law(above, law, variables, runs.loss)
        title = f"L = {report['formula']}"
        if law.undetermined:
            title += f"\nundetermined: {', '.join(law.undetermined)}"
        above.set(title=title, ylabel="loss", xscale="log", yscale="log")
        _label_losses(above)
        below.set(xlabel=_LABELS[along])


def _label_losses(ax: Axes) -> None:
    low, high = ax.get_ylim()
    if high < _NARROW * low:
        ax.yaxis.set(major_locator=AutoLocator(), minor_locator=NullLocator())
        ax.yaxis.set_major_formatter("{x:g}")
    else:
        ax.yaxis.set(major_formatter=_Plain(), minor_formatter=_Plain())


class _Plain(LogFormatter):
    """Labels the ticks that LogFormatter would, with 2.5 in place of 2.5e+00."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) and f"{x:g}"


def _runs_and_law(
    ax: Axes, law: ScalingFit, variables: dict[str, Floats], loss: Floats
) -> None:
    *_, (along, x) = variables.items()
    grid = np.geomspace(x.min(), x.max(), _POINTS)
    if len(variables) == 1:
        ax.scatter(x, loss, s=14)
        ax.plot(grid, law.predict(**{along: grid}), color="C1")
        return
    sizes = np.unique(variables["N"])
    norm = LogNorm(sizes[0] / 1.1, sizes[-1] * 1.1)
    dots = ax.scatter(x, loss, s=14, c=variables["N"], norm=norm, zorder=3)
    ax.figure.colorbar(dots, ax=ax, label=_LABELS["N"])
    if sizes.size > _MOST_CURVES:
        sizes = np.geomspace(sizes[0], sizes[-1], _MOST_CURVES)
    for size in sizes:
        ax.plot(grid, law.predict(size, grid), color=dots.cmap(norm(size)), linewidth=1)


def _residuals(ax: Axes, law: ScalingFit, x: Floats, runs: Runs, report: Report) -> None:
    heights = 100 * np.expm1(law.residuals)
    ax.set(ylabel="above the law (%)")
    ax.axhline(0, color="0.6", linewidth=0.8)
    ax.scatter(x, heights, s=10)
    marked = np.isin(runs.rows, [run["row"] for run in report["influential"]])
    if marked.any():
        rows = ", ".join(map(str, runs.rows[marked]))
        label = f"most influential: rows {rows}"
        ax.plot(x[marked], heights[marked], "oC1", fillstyle="none", markersize=8, label=label)
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.97), fontsize="small")
