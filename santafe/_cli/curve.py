"""`santafe curve`."""

import bisect
import itertools
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from santafe import estimate_error
from santafe._cli import narration, numbers, output
from santafe._utils.arrays import Floats, Mask

SUMMARY = "print or plot the expected error and cross entropy, for N parameters and T tokens"

_Axis = Sequence[float | numbers.Range]

_USUAL_TIMES = numbers.Range(1, 10**12)
_USUAL_SIMULATED_TIMES = numbers.Range(1, 10**4)
_PLOTTED_PER_DECADE = 20
_MOST_ROWS = 10**6
_MOST_CURVES = 20
_CURVES_AROUND_A_LEGEND = 6
_DASHES = "-", "--", ":"


class _Point(NamedTuple):
    narration: str
    c: str
    N: float
    T: float
    error: float
    cross_entropy_bits: float
    simulated: bool

    def as_json(self) -> dict[str, object]:
        """JSON has no infinity, so null stands for no limit."""
        return {key: None if x == math.inf else x for key, x in self._asdict().items()}

    def as_cells(self) -> list[str]:
        form = "~{:.3g}" if self.simulated else "{:.6g}"
        losses = map(form.format, [self.error, self.cross_entropy_bits])
        return [self.narration, self.c, f"{self.N:,}", f"{self.T:,}", *losses]


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "N and T take counts such as 1e6, inf, and ranges with even ratios: LOW:HIGH has a "
        "point for each factor of ten, and LOW:HIGH:POINTS as many as you say. A tampered "
        "clock is simulated, for T up to 1e6, and its default range is 1:1e4."
    )
    for flag, meaning in [
        ("--N", "parameters: the facts that the learner can keep (default: inf)"),
        ("--T", "training tokens (default: 1:1e12, or inf if N has several values)"),
    ]:
        parser.add_argument(
            flag, type=numbers.count_or_range, nargs="+", action="extend", help=meaning
        )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of the table")
    form.add_argument("--csv", action="store_true", help="print CSV in place of the table")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw: .png, .svg, .pdf")
    narration.add_flags(parser, several=True)


def run(args: Namespace) -> None:
    narrations = narration.several(args)
    probes = (estimate_error(each.narration, 1, 1, runs=2) for each in narrations)
    usual = _USUAL_SIMULATED_TIMES if any(x.simulated for x in probes) else _USUAL_TIMES
    N: _Axis = args.N or [math.inf]
    T: _Axis = args.T or [math.inf if len(_values(N)) > 1 else usual]
    sizes, times = _values(N), _values(T)
    if (rows := len(narrations) * len(sizes) * len(times)) > _MOST_ROWS:
        raise ValueError(f"these values make {rows:,} rows, and the most is {_MOST_ROWS:,}")

    # One sweep serves the plot and the rows, so that nothing is simulated twice.
    grid = {"N": sizes, "T": times}
    if args.plot:
        output.figure_format(args.plot)
        along, x = _abscissa(N, T, len(narrations))
        grid[along] = sorted({*grid[along], *x})
    column = [[size] for size in grid["N"]]
    estimates = [estimate_error(each.narration, column, grid["T"]) for each in narrations]
    errors = np.array([estimate.value for estimate in estimates])
    simulated = np.array([estimate.simulated for estimate in estimates])
    if args.plot:
        _plot(narrations, grid, errors, simulated, along, x, args.plot)

    shown = np.ix_(range(len(narrations)), _among(grid["N"], sizes), _among(grid["T"], times))
    found = zip(errors[shown].ravel().tolist(), simulated[shown].ravel().tolist(), strict=True)
    places = itertools.product(narrations, sizes, times)
    points = [
        _Point(each.name, each.c, size, time, error, 2 * error, inexact)
        for (each, size, time), (error, inexact) in zip(places, found, strict=True)
    ]
    _print(points, args)


def _print(points: list[_Point], args: Namespace) -> None:
    if args.json:
        output.print_json({"points": [point.as_json() for point in points]})
    elif args.csv:
        output.print_csv(_Point._fields, points)
    else:
        output.print_table(_Point._fields[:-1], (point.as_cells() for point in points))
        if any(point.simulated for point in points):
            print("~ simulated, until the standard error is 1% or 4,096 runs are done")


def _values(axis: _Axis, per_decade: int = 1) -> list[float]:
    parts = (x.values(per_decade) if isinstance(x, numbers.Range) else [x] for x in axis)
    return sorted(set(itertools.chain.from_iterable(parts)))


def _among(values: list[float], wanted: list[float]) -> list[int]:
    """Where the wanted values stand. Floats would confuse large counts, so NumPy cannot say."""
    return [bisect.bisect_left(values, value) for value in wanted]


def _abscissa(N: _Axis, T: _Axis, narrations: int) -> tuple[str, list[float]]:
    """A plot runs over T if it has several values, and otherwise over N."""
    axes = {"N": N, "T": T}
    along, across = ("T", "N") if len(_drawable(T)) > 1 else ("N", "T")
    if len(x := _drawable(axes[along])) < 2:
        raise ValueError("--plot needs two values of T or of N besides 0 and inf: try 1:1e6")
    if (curves := narrations * len(_values(axes[across]))) > _MOST_CURVES:
        raise ValueError(
            f"--plot draws at most {_MOST_CURVES} curves, one for each narration, c and "
            f"{across}, and these make {curves:,}"
        )
    return along, x


def _drawable(axis: _Axis) -> list[float]:
    return [x for x in _values(axis, _PLOTTED_PER_DECADE) if 0 < x < math.inf]


def _plot(
    narrations: list[narration.Choice],
    grid: dict[str, list[float]],
    errors: Floats,
    simulated: Mask,
    along: str,
    x: list[float],
    path: Path,
) -> None:
    from santafe.plots._style import OKABE_ITO, error_axes, require_positive

    def curves_of(values: NDArray[Any]) -> NDArray[Any]:
        values = values if along == "T" else values.swapaxes(1, 2)
        return values[:, :, _among(grid[along], x)].reshape(-1, len(x))

    across = "N" if along == "T" else "T"
    curves, inexact = curves_of(errors), curves_of(simulated)
    require_positive(curves)
    with output.figure(path) as figure:
        ax = error_axes(figure.subplots(), along)
        for index, (each, fixed) in enumerate(itertools.product(narrations, grid[across])):
            label = f"{each.name}, c = {each.c}"
            label += f", {across} = {fixed:,}" if fixed < math.inf else ""
            label += " (simulated)" if inexact[index].any() else ""
            dashes = _DASHES[index // len(OKABE_ITO) % len(_DASHES)]
            ax.plot(x, curves[index], label=label, linestyle=dashes)
        if len(curves) <= _CURVES_AROUND_A_LEGEND:
            ax.legend()
        else:
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="x-small")
