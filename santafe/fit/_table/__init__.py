"""Training runs from a CSV, TSV or xlsx table.

`sheets` makes rows of cells of a file, `headers` finds the columns, `numbers` and `columns`
read them, and `rows` keeps the runs that pass the `filters`.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints
from santafe._utils.display import Line, Table, as_html
from santafe.fit._table.filters import Filter
from santafe.fit._table.headers import find_header
from santafe.fit._table.rows import RunTable
from santafe.fit._table.sheets import read_sheets
from santafe.fit._wording import run_count

_MOST_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Runs:
    """Training runs, from :func:`read_runs` or your own arrays, for :func:`report`.

    Attributes
    ----------
    N : numpy.ndarray or None
        The parameters of each run; None if the table has no such column.
    D : numpy.ndarray or None
        The training tokens of each run; None if the table gives neither tokens nor compute.
    loss : numpy.ndarray
        The loss of each run.
    rows : numpy.ndarray
        Where each run stands in the file, as an editor or a spreadsheet counts. By default,
        its index from 0.
    columns : dict
        The header that was read for each of "N", "D" or "compute", and "loss".

    References
    ----------
    Chapter 11 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sf.fit.Runs(N=[1e7, 1e8], D=[2e8, 2e9], loss=[4.1, 3.2]).rows.tolist()
    [0, 1]
    """

    N: Floats | None
    D: Floats | None
    loss: Floats
    rows: Ints = field(default_factory=lambda: np.arange(0))
    columns: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not np.size(self.rows):
            object.__setattr__(self, "rows", np.arange(np.size(self.loss)))

    def __repr__(self) -> str:
        return f"<{summary(self)}>"

    def _repr_html_(self) -> str:
        given = {
            v: x for v in ("rows", "N", "D", "loss") if (x := getattr(self, v)) is not None
        }
        first = np.column_stack(np.broadcast_arrays(*given.values()))[:_MOST_SHOWN]
        rows = [[f"{x:g}" for x in run] for run in first]
        rows += [["…"] * len(given)] * (np.size(self.loss) > _MOST_SHOWN)
        return as_html([Line(summary(self)), Table(["row", *list(given)[1:]], rows)])


def summary(runs: Runs) -> str:
    # repr keeps a header's control characters from the terminal.
    sources = ", ".join(f"{role} from {header!r}" for role, header in runs.columns.items())
    return run_count(np.size(runs.loss)) + (sources and f": {sources}")


def read_runs(
    path: str | os.PathLike[str],
    *,
    n: str | None = None,
    d: str | None = None,
    compute: str | None = None,
    loss: str | None = None,
    where: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Runs:
    """Read training runs from a CSV, TSV or xlsx table with one run in each row.

    Parameters
    ----------
    path : str or path
        The file. Text must be UTF-8.
    n, d, loss : str, optional
        The headers of the model size, the tokens and the loss. Usual ones, such as
        ``params``, ``Tokens`` and ``val_loss``, are found unaided.
    compute : str, optional
        The header of the FLOPs :math:`C`, which give the tokens as :math:`D = C / (6N)`.
    where : str or list, optional
        Filters that a row must all pass, such as ``["dataset=rpj", "N>=70M"]``.
    sheet : str, optional
        The sheet of a workbook, if several hold runs.

    Returns
    -------
    Runs
        For :func:`report`. Its ``N``, ``D`` and ``loss`` also suit :func:`scaling_law`.

    Raises
    ------
    ValueError
        If the table is ambiguous or a row is bad. The message names the row and the cause.

    References
    ----------
    Chapter 11 of the book, and the manual's page on tables of runs.

    Examples
    --------
    >>> import santafe as sf, pathlib
    >>> _ = pathlib.Path("two-runs.csv").write_text("params;loss\\n70M;3,1\\n1,4B;2,5")
    >>> sf.fit.read_runs("two-runs.csv").N.tolist()
    [70000000.0, 1400000000.0]
    """
    names = {"N": n, "D": d, "compute": compute, "loss": loss}
    for argument, value in (names | {"sheet": sheet}).items():
        if value is not None:
            checks.instance(value, str, argument.lower())
    if d is not None and compute is not None:
        raise ValueError("name the column of tokens or that of compute, not both")
    rules = [where] if isinstance(where, str) else [] if where is None else list(where)
    for rule in rules:
        checks.instance(rule, str, "each filter")
    filters, file = [Filter.parse(rule) for rule in rules], Path(path)
    try:
        table = RunTable(*find_header(read_sheets(file, sheet), names), names)
        rows, found = table.read(filters)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    headers = {role: column.header for role, column in table.roles.items()}
    return Runs(found.get("N"), found.get("D"), found["loss"], rows, headers)
