"""`santafe curve`."""

import bisect
import itertools
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from santafe import Tampered, sweep
from santafe._cli import narration, numbers, output
from santafe._narrations.base import Narration
from santafe._utils.arrays import Floats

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
    tampered = any(isinstance(each, Tampered) for each in narrations)
    usual = _USUAL_SIMULATED_TIMES if tampered else _USUAL_TIMES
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
    errors = sweep.learning_curves(narrations, [[size] for size in grid["N"]], grid["T"])
    if args.plot:
        _plot(narrations, grid, errors, along, x, args.plot)
    errors = errors[:, _among(grid["N"], sizes)][:, :, _among(grid["T"], times)]

    names = [(narration.name(each), narration.spell_c(each)) for each in narrations]
    places = itertools.product(names, sizes, times)
    points = [
        _Point(*name, size, time, error, 2 * error, tampered and _simulated(size, time))
        for (name, size, time), error in zip(places, errors.ravel().tolist(), strict=True)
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


def _simulated(N: float, T: float) -> bool:
    """Whether a tampered clock has no formula here."""
    return N > 0 and 0 < T < math.inf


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
    narrations: list[Narration],
    grid: dict[str, list[float]],
    errors: Floats,
    along: str,
    x: list[float],
    path: Path,
) -> None:
    from santafe import plots

    across, errors = ("N", errors) if along == "T" else ("T", errors.swapaxes(1, 2))
    curves = errors[:, :, _among(grid[along], x)].reshape(-1, len(x))
    plots._narrations._require_positive(curves, plots._narrations._NO_ERROR)
    colours = len(plots.STYLE["axes.prop_cycle"])
    with output.figure(path) as ax:
        plots._narrations._error_axes(ax, along)
        for index, (each, fixed) in enumerate(itertools.product(narrations, grid[across])):
            label = f"{narration.name(each)}, c = {narration.spell_c(each)}"
            label += f", {across} = {fixed:,}" if fixed < math.inf else ""
            if isinstance(each, Tampered) and _simulated(**{along: x[0], across: fixed}):
                label += " (simulated)"
            dashes = _DASHES[index // colours % len(_DASHES)]
            ax.plot(x, curves[index], label=label, linestyle=dashes)
        if len(curves) <= _CURVES_AROUND_A_LEGEND:
            ax.legend()
        else:
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="x-small")
