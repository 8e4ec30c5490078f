"""The scaling exponents of a sweep, each with its uncertainty or the reason why it has none."""

import math
import reprlib
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, Literal

from santafe._utils import checks
from santafe._utils.display import Block, Line, Table, as_html, as_text
from santafe.neural._runs import Run

_CURVE = "model", "c", "narration", "epochs"
_MEASURES = "loss", "optimal_error", "bits", "bits_stored"


@dataclass(frozen=True)
class Exponent:
    """Minus the least-squares slope of log loss against log T or log N, averaged over seeds.

    Attributes
    ----------
    model : str
        The model of the curve's runs.
    c : Fraction or None
        The parameter of their narration.
    narration : str or None
        The name of their narration, or None for the clock with aligned hands.
    epochs : int
        Their number of passes.
    name : str
        "gamma_T" or "gamma_N".
    value : float or None
        None if there is no slope to measure.
    standard_error : float or None
        None if nothing shows how uncertain the value is.
    standard_error_from : str or None
        "seeds" if it comes from the spread of several seeds' slopes. "scatter" if it comes from
        the distances of one seed's points from their line, which cannot show how much another
        seed would differ.
    theory : float or None
        The exponent of the memorizer on a clock with this `c`.
    note : str or None
        Why the value or its standard error is missing, or why to doubt them.

    References
    ----------
    Chapter 14 of the book, and Chapter 11 on the ways in which a slope misleads.

    Examples
    --------
    >>> import santafe as sf
    >>> runs = sf.neural.sweep(T=[64, 1024], digits=2)
    >>> gamma = sf.neural.exponents(runs).gamma_T
    >>> gamma.standard_error, gamma.theory
    (None, 0.5)
    >>> print(gamma.note)
    no uncertainty: a line fits any two points; add a third value of T, or seeds
    """

    model: str
    c: Fraction | None
    narration: str | None
    epochs: int
    name: Literal["gamma_T", "gamma_N"]
    value: float | None
    standard_error: float | None
    standard_error_from: Literal["seeds", "scatter"] | None
    theory: float | None
    note: str | None

    def __repr__(self) -> str:
        basis = self.standard_error_from and f"standard error from {self.standard_error_from}"
        theory = None if self.theory is None else f"theory {self.theory:.3f}"
        remarks = "; ".join(filter(None, [basis, theory, self.note]))
        return f"{self.name} = {self._measured()} ({remarks})"

    def _measured(self) -> str:
        if self.value is None:
            return "none"
        error = "" if self.standard_error is None else f" +- {self.standard_error:.3f}"
        return f"{self.value:z.3f}{error}"


@dataclass(frozen=True)
class Exponents:
    """What :func:`exponents` found. It prints as a table, and iterates over each exponent.

    Attributes
    ----------
    curves : tuple
        For each model, narration and number of epochs, a pair of :class:`Exponent`: that of
        `T` and that of `N`.
    means : tuple of dict
        For each point of each curve: its ``model``, ``c``, ``narration``, ``epochs``, ``N`` and
        ``T``, the number of ``seeds``, and their mean ``loss``, ``optimal_error``, ``bits`` and
        ``bits_stored``.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> runs = sf.neural.sweep(T=[64, 128], epochs=[1, 2], width=4, digits=2)
    >>> [(each.epochs, each.name) for each in sf.neural.exponents(runs)]
    [(1, 'gamma_T'), (1, 'gamma_N'), (2, 'gamma_T'), (2, 'gamma_N')]
    """

    curves: tuple[tuple[Exponent, Exponent], ...]
    means: tuple[dict[str, Any], ...]

    @property
    def gamma_T(self) -> Exponent:
        """The exponent of the number of statements, if there is only one curve."""
        return self._only_curve()[0]

    @property
    def gamma_N(self) -> Exponent:
        """The exponent of the number of parameters, if there is only one curve."""
        return self._only_curve()[1]

    def __iter__(self) -> Iterator[Exponent]:
        return (exponent for curve in self.curves for exponent in curve)

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        notes, table = map(Line, self._notes()), self._table()
        return [*notes, Table(table[0], table[1:])] if table else [*notes]

    def _only_curve(self) -> tuple[Exponent, Exponent]:
        if len(self.curves) > 1:
            raise ValueError(f"there are {len(self.curves)} curves: choose among `curves`")
        return self.curves[0]

    def _table(self) -> list[list[str]]:
        """The header and a row for each exponent that has a value, or nothing."""
        rows = [
            {
                "model": each.model,
                "narration": each.narration or "clock",
                "c": "-" if each.c is None else f"{float(each.c):g}",
                "epochs": str(each.epochs),
                "exponent": each.name,
                "measured": each._measured(),
                "theory": "-" if each.theory is None else f"{each.theory:.3f}",
            }
            for each in self
            if each.value is not None
        ]
        if not rows:
            return []
        usual = {"narration": "clock", "epochs": "1"}
        header = [x for x in rows[0] if any(row[x] != usual.get(x) for row in rows)]
        return [header, *([row[column] for column in header] for row in rows)]

    def _notes(self) -> list[str]:
        """Each once, and with its curve unless it holds for them all."""
        concerned = defaultdict(list)
        for each in self:
            if each.standard_error_from:
                concerned[each.name, _BASES[each.standard_error_from]].append(each)
            if each.note:
                concerned[each.name, each.note].append(each)
        lines = []
        for (name, note), group in concerned.items():
            some = len(group) < len(self.curves)
            where = f" ({'; '.join(map(_curve_name, group))})" if some else ""
            lines.append(f"{name}{where}: {note}.")
        return lines if self._table() else ["No exponent.", *lines]


_BASES = {
    "seeds": "+- is the standard error over the seeds",
    "scatter": "+- is the standard error from scatter about the line; seeds may differ by more",
}


def exponents(runs: Iterable[Run]) -> Exponents:
    """Measure how the loss of a sweep falls with `T` and with `N`.

    Runs make one curve if they share their model, narration and number of epochs. Each exponent
    is measured where the other resource is most plentiful: that of `T` for the largest network,
    and that of `N` at the largest `T`. A slope is an exponent only if that resource is ample.

    Parameters
    ----------
    runs : iterable of Run
        From one :func:`sweep`, or from several that differ in their seeds, sizes or curves.

    Returns
    -------
    Exponents
        An :class:`Exponents`, whose ``gamma_T`` and ``gamma_N`` are each an :class:`Exponent`.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> runs = sf.neural.sweep(T=[64, 1024], seed=[0, 1], digits=2)
    >>> sf.neural.exponents(runs).gamma_T.standard_error_from
    'seeds'
    """
    if not isinstance(runs, Iterable) or not (listed := list(runs)):
        raise ValueError(f"runs must be a list of at least one Run, not {reprlib.repr(runs)}")
    for run in listed:
        checks.instance(run, Run, "each of runs")
    listed = list(dict.fromkeys(listed))
    curves = _grouped(listed, *_CURVE)
    for curve in curves:
        _require_one_experiment(curve)
    return Exponents(
        tuple((_exponent(curve, "T"), _exponent(curve, "N")) for curve in curves),
        tuple(map(_mean, _grouped(listed, *_CURVE, "N", "T"))),
    )


def _grouped(runs: list[Run], *columns: str) -> list[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(getattr(run, column) for column in columns)].append(run)
    return list(groups.values())


def _require_one_experiment(curve: list[Run]) -> None:
    """The runs at one point of a curve may differ in nothing but their seed."""
    for point in _grouped(curve, "N", "T"):
        settings = (x.name for x in fields(Run) if x.name not in {*_MEASURES, "seed", "width"})
        unlike = [name for name in settings if len(_grouped(point, name)) > 1]
        if unlike or len(_grouped(point, "seed", "width")) < len(point):
            raise ValueError(
                f"runs of {_curve_name(point[0])} at N = {point[0].N:,}, T = {point[0].T:,} "
                f"differ in {', '.join(unlike) or 'their results'}: give them apart"
            )


def _mean(point: list[Run]) -> dict[str, Any]:
    return {
        **{name: getattr(point[0], name) for name in (*_CURVE, "N", "T")},
        "seeds": len(_grouped(point, "seed")),
        **{name: statistics.fmean(getattr(run, name) for run in point) for name in _MEASURES},
    }


def _exponent(curve: list[Run], along: Literal["T", "N"]) -> Exponent:
    first, other = curve[0], "N" if along == "T" else "T"
    most = max(getattr(run, other) for run in curve)
    seeds = _grouped([run for run in curve if getattr(run, other) == most], "seed")
    lines = [runs for runs in seeds if len(_grouped(runs, along)) > 1]
    value = error = note = None
    basis: Literal["seeds", "scatter"] | None = None
    if not lines:
        note = f"not measured, since it takes two values of {along}"
    elif not all(run.loss > 0 for runs in lines for run in runs):
        note = "not measured, since a loss of 0 has no logarithm"
    elif all(len(_grouped(runs, "loss")) == 1 for runs in lines):
        value, note = 0.0, f"no uncertainty: the loss is the very same at each value of {along}"
    else:
        slopes, scatters = zip(*(_fit(runs, along) for runs in lines), strict=True)
        value = -statistics.fmean(slopes)
        if len(lines) > 1:
            error, basis = statistics.stdev(slopes) / math.sqrt(len(lines)), "seeds"
            if None in scatters:
                note = f"two values of {along} cannot show whether the loss is a power law"
        elif scatters[0] is not None:
            error, basis = scatters[0], "scatter"
        else:
            note = (
                f"no uncertainty: a line fits any two points; add a third value of {along}, "
                "or seeds"
            )
    return Exponent(
        model=first.model,
        c=first.c,
        narration=first.narration,
        epochs=first.epochs,
        name="gamma_T" if along == "T" else "gamma_N",
        value=value,
        standard_error=error,
        standard_error_from=basis,
        theory=None if first.c is None else float(1 / (first.c + (along == "T"))),
        note=note,
    )


def _fit(runs: list[Run], along: str) -> tuple[float, float | None]:
    """The slope on logarithmic axes, and its standard error if there are over two points."""
    x, y = ([math.log(getattr(run, name)) for run in runs] for name in (along, "loss"))
    slope, intercept = statistics.linear_regression(x, y)
    if len(set(x)) < 3:
        return slope, None
    squares = math.fsum((b - slope * a - intercept) ** 2 for a, b in zip(x, y, strict=True))
    return slope, math.sqrt(squares / (len(x) - 2) / (len(x) * statistics.pvariance(x)))


def _curve_name(of: Run | Exponent) -> str:
    source = of.narration or f"c = {float(of.c or 0):g}"
    return f"{of.model}, {source}" + (f", {of.epochs} epochs" if of.epochs > 1 else "")
