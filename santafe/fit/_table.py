"""Training runs from a CSV, TSV or xlsx table."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import TypeVar

import numpy as np

from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints
from santafe.fit._table_columns import Column
from santafe.fit._table_filters import Filter, Test, passes
from santafe.fit._table_headers import Names, columns, find_header, named, only, texts
from santafe.fit._table_numbers import written
from santafe.fit._table_sheets import Delimited, Row, Sheet, listed, quoted, sheets

T = TypeVar("T")

_SUMMARY = re.compile(
    r"(grand |sub)?totals?\b.*|(sum|mean|average|avg|median):?", re.IGNORECASE
)
_RULE = re.compile(r":?-{3,}:?")


@dataclass(frozen=True, eq=False)
class Runs:
    """Training runs, as :func:`read_runs` gives them."""

    N: Floats | None
    """The parameters of each run; None if the table has no such column."""
    D: Floats | None
    """The training tokens of each run; None if the table gives neither tokens nor compute."""
    loss: Floats
    """The loss of each run."""
    rows: Ints
    """Where each run stands in the file, counted as an editor or a spreadsheet counts."""
    columns: dict[str, str]
    """The header that was read for each of "N", "D" or "compute", and "loss"."""


def _is_remark(row: Row) -> bool:
    """A sentence alone in the first column."""
    first, *rest = texts(row)
    return " " in first and not any(rest) and not written(first) and not _is_unsplit(row)


def _is_unsplit(row: Row) -> bool:
    """Whether the only cell holds a whole run, with some other delimiter."""
    first, *rest = texts(row)
    numbers = sum(bool(written(word.strip(","))) for word in re.split(r"[\s;|]+", first))
    words = re.findall(r"(?<![^\s;|,])[^\W\d]", first)
    return not any(rest) and not written(first) and numbers > max(len(words), 1)


def _is_decoration(row: Row) -> bool:
    """A comment without numbers, or a Markdown fence or rule."""
    if all(map(_RULE.fullmatch, filter(None, texts(row)))):
        return True
    is_comment = str(row.cells[0]).startswith(("# ", "```"))
    return is_comment and not any(map(written, row.cells))


def _body(rows: list[Row], header: Row) -> list[Row]:
    """The rows below the header, less its repeats, comments and notes that stand apart."""
    below = [row for row in rows if row.number > header.number]
    end = len(below)
    while end > 1 and _is_remark(below[end - 1]):
        end -= 1
    while 0 < end < len(below) and below[end].number == below[end - 1].number + 1:
        end += 1
    return [row for row in below[:end] if row.cells != header.cells and not _is_decoration(row)]


class _Table:
    def __init__(self, sheet: Sheet, header: Row, names: Names) -> None:
        self.headers = texts(header)
        chosen = columns(self.headers, names)
        rows = list(sheet.rows(strict=True))
        for row in rows[: rows.index(header)]:
            if sum(bool(written(row.cell(index))) for index in chosen.values()) > 1:
                raise ValueError(
                    f"row {row.number} looks like a run, but the header is row {header.number}"
                )
        self.rows = _body(rows, header)
        if not self.rows:
            raise ValueError(f"there are no runs below the header in row {header.number}")
        self.roles = {
            role: Column(self.headers[index], index, self.rows, role)
            for role, index in chosen.items()
        }
        self.settle_marks(self.rows)
        self.widths = self._widths() if isinstance(sheet, Delimited) else None
        if isinstance(sheet, Delimited) and sheet.delimiter == "," and names["loss"] is None:
            self._check_split_losses(chosen)

    def _check_split_losses(self, chosen: dict[str, int]) -> None:
        """An unquoted 3,125 fills two cells, which an empty last column would hide."""
        loss = self.roles["loss"]
        if loss.index + 1 in chosen.values() or loss.index + 1 >= len(self.headers):
            return
        pairs = [f"{row.cell(loss.index)},{row.cell(loss.index + 1)}" for row in self.rows]
        if len(pairs) > 1 and all(re.fullmatch(r"\d\d?,\d+", pair) for pair in pairs):
            raise loss.fault(
                self.rows[0],
                f"{quoted(pairs[0])} may be one number that a decimal comma has split; "
                "separate the cells by semicolons, or confirm the column with --loss",
            )

    def settle_marks(self, rows: list[Row]) -> None:
        """A column that does not show its decimal mark takes that of the others."""
        own = {column: column.marks_in(rows) for column in self.roles.values()}
        self.marks = {mark for marks in own.values() for mark in marks}
        for column, marks in own.items():
            column.marks = marks or self.marks

    def _widths(self) -> range:
        """How many cells a line may have. Only columns without numbers may be left off."""
        least = len(self.headers)
        while least > 1 and not any(written(row.cell(least - 1)) for row in self.rows):
            least -= 1
        return range(least, len(self.headers) + 1)

    def tokens(self, row: Row) -> float:
        if "D" in self.roles:
            return self.roles["D"].positive(row)
        compute = self.roles["compute"]
        tokens = compute.positive(row) / (6 * self.roles["N"].positive(row))
        if not 1 <= tokens < np.inf:
            raise compute.fault(
                row,
                f"as FLOPs this is C/(6N) = {tokens:.3g} tokens; put the unit in the header, "
                "as in 'compute (PF-days)', or name the tokens with --d",
            )
        return tokens

    def test(self, rule: Filter) -> Test:
        found = named(self.headers, rule.name)
        if not found:
            for role, column in self.roles.items():
                if role.lower() == rule.name.lower():
                    return rule.of_column(column, in_its_unit=False)
            if rule.name.lower() == "d" and "compute" in self.roles:
                return rule.of_values(self.tokens)
        index = only(self.headers, found, rule.name)
        for column in self.roles.values():
            if column.index == index:
                return rule.of_column(column, in_its_unit=True)
        column = Column(self.headers[index], index, self.rows, None)
        column.marks = column.marks or self.marks
        return rule.of_column(column, in_its_unit=True)

    def check_width(self, row: Row) -> None:
        """A cell too many or too few shifts the others, for the filters too."""
        if self.widths is None or _is_remark(row):
            return
        if len(row.cells) < self.widths[0] or any(row.cells[self.widths[-1] :]):
            raise ValueError(
                f"the header has {len(self.headers)} cells and row {row.number} has "
                f"{len(row.cells)}; look for a missing cell, or a comma in an unquoted one"
            )

    def run(self, row: Row, asked_for: set[str]) -> tuple[float, float, float]:
        label = next(filter(None, texts(row)))
        if _is_unsplit(row):
            raise ValueError(f"row {row.number}, {quoted(label)}, has its numbers in one cell")
        if (_SUMMARY.fullmatch(label) and label.casefold() not in asked_for) or _is_remark(row):
            raise ValueError(
                f"row {row.number}, {quoted(label)}, looks like a total or a note, not a run; "
                "delete it, or leave it out with --where"
            )
        return (
            self.roles["N"].positive(row) if "N" in self.roles else np.nan,
            self.tokens(row) if self.roles.keys() & {"D", "compute"} else np.nan,
            self.roles["loss"].positive(row),
        )


def _all_of(rows: list[Row], read: Callable[[Row], T]) -> list[T]:
    """Read every row, or raise the first fault with a list of the other bad rows."""
    results, faults = [], []
    for row in rows:
        try:
            results.append(read(row))
        except ValueError as fault:
            faults.append((row.number, fault))
    if faults:
        others = [str(number) for number, _ in faults[1:]]
        shown = ", ".join(others[:8]) + (f" and {len(others) - 8:,} more" if others[8:] else "")
        raise ValueError(f"{faults[0][1]}" + (f" (other bad rows: {shown})" if others else ""))
    return results


def _ends_with_total(values: Floats) -> bool:
    """Whether the last row is the sum of the others in every column, whatever its label."""
    with np.errstate(over="ignore"):
        is_total = np.isclose(
            values[:-1].sum(axis=0), values[-1], rtol=1e-3, atol=0, equal_nan=True
        )
    return len(values) > 3 and bool(is_total.all())


def _runs(table: _Table, filters: list[Filter]) -> Runs:
    tests = [table.test(rule) for rule in filters]
    _all_of(table.rows, table.check_width)
    rows = list(compress(table.rows, _all_of(table.rows, lambda row: passes(row, tests))))
    if not rows:
        rules = listed("".join(rule) for rule in filters)
        raise ValueError(f"none of the {len(table.rows):,} rows passes {rules}")
    table.settle_marks(rows)
    asked_for = {rule.value.casefold() for rule in filters if rule.relation in ("=", "==")}
    values = np.array(_all_of(rows, lambda row: table.run(row, asked_for)))
    if _ends_with_total(values):
        raise ValueError(f"row {rows[-1].number} is the total of the rows above it; delete it")
    N, D, loss = values.T.copy()
    return Runs(
        N=N if "N" in table.roles else None,
        D=D if table.roles.keys() & {"D", "compute"} else None,
        loss=loss,
        rows=np.array([row.number for row in rows], dtype=np.int64),
        columns={role: column.header for role, column in table.roles.items()},
    )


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
    path
        The file. Text must be UTF-8.
    n, d, loss
        The headers of the model size, the tokens and the loss. Usual ones, such as
        ``params``, ``Tokens`` and ``val_loss``, are found unaided.
    compute
        The header of the FLOPs :math:`C`, which give the tokens as :math:`D = C / (6N)`.
    where
        Filters that a row must all pass, such as ``["dataset=rpj", "N>=70M"]``.
    sheet
        The sheet of a workbook, if several hold runs.

    Raises
    ------
    ValueError
        If the table is ambiguous or a row is bad. The message names the row and the cause.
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
    filters = [Filter.parse(rule) for rule in rules]
    file = Path(path)
    try:
        return _runs(_Table(*find_header(sheets(file, sheet), names), names), filters)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
