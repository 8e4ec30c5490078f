"""The figure of `santafe text`."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from santafe._cli import output
from santafe._cli.text_output import growth_times
from santafe._cli.text_report import Report

_RANKS_DRAWN = 400


def text_report(report: Report, path: Path) -> None:
    results, counts, shared = report
    if not counts.tokens:
        raise ValueError("--plot has nothing to draw, as the text has no tokens")
    with output.figure(path) as single:
        figure: Any = single.figure
        single.remove()
        figure.set_size_inches(9, 6.5)
        figure.suptitle(f"{counts.tokens:,} tokens; tokeniser: {counts.tokenizer}")
        (zipf, spectrum), (heaps, hilberg) = figure.subplots(2, 2)

        ranks = np.unique(np.geomspace(1, counts.types, _RANKS_DRAWN).round().astype(int))
        zipf.set(title="Zipf-Mandelbrot", xlabel="rank", ylabel="count")
        _law(zipf, ranks, counts.frequencies[ranks - 1], results["zipf"], falling=True)

        spectrum.set(title="Frequency spectrum", xlabel="count", ylabel="types with that count")
        _law(spectrum, *np.array(list(results["spectrum"].items())).T)

        times = np.array(growth_times(counts))
        heaps.set(title="Heaps", xlabel="tokens", ylabel="types")
        _law(heaps, times, counts.num_types(times), results["heaps"])

        hilberg.set(
            title="Hilberg (upper-bound estimate)",
            xlabel="tokens in a block",
            ylabel="bits shared by two blocks",
        )
        some = shared.shared > 0
        _law(hilberg, shared.lengths[some], shared.shared[some], results["hilberg"])


def _law(ax: Axes, x: Any, y: Any, fit: Any = None, falling: bool = False) -> None:
    """The points, and over its own range the fitted law, laid through their middle."""
    if not x.size:
        ax.text(0.5, 0.5, "not measured", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
        return
    ax.loglog(x, y, ".")
    if fit:
        low, high = fit["range"]
        inside = (low <= x) & (x <= high)
        shape = (x[inside] + fit["shift"]) ** (-fit["exponent"] if falling else fit["exponent"])
        height = np.exp(np.mean(np.log(y[inside] / shape)))
        name = "s" if falling else r"\beta"
        label = f"${name}$ = {fit['exponent']:.3f} on {low:,} to {high:,}"
        ax.plot(x[inside], height * shape, label=label)
        ax.legend()
