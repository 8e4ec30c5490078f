"""A CSV file that gains rows as the runs of an experiment end, so that none is run twice."""

import csv
import io
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

from santafe._utils.formatting import fraction_text

Row = dict[str, Any]
# For each column, what reads a cell or raises ValueError.
Columns = Mapping[str, Callable[[str], Any]]

_LONGEST_FILE = 2**26


class ResumableTable:
    """Opening it checks all that it holds, and a refusal leaves the file as it is.

    Parameters
    ----------
    path : path
        The file, which need not exist.
    columns : mapping
        The name and the reader of each column, in order.
    settings : sequence of str
        The columns that tell one run from another.
    version : str, optional
        Ends each row, in a column ``format``, so that a row cut short cannot pass for whole.
        Without one, a row is whole if a line break follows it.
    several_rows : bool
        Whether a run may fill several lines in a row.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Columns,
        settings: Sequence[str],
        *,
        version: str | None = None,
        several_rows: bool = False,
    ) -> None:
        self._path, self._columns, self._settings = Path(path), columns, settings
        self._ending = [version] if version else []
        self._header = [*columns, "format"] if version else [*columns]
        self._content = self._read()
        self._runs: dict[tuple[Any, ...], list[Row]] = {}
        self._first_lines: dict[tuple[Any, ...], int] = {}
        previous = None
        for line, cells in self._lines():
            key = self._key(row := self._parse(line, cells))
            if key in self._runs and not (several_rows and key == previous):
                self._refuse(f"holds the same run twice: delete line {line} to resume")
            self._runs.setdefault(key, []).append(row)
            self._first_lines.setdefault(key, line)
            previous = key

    def __contains__(self, settings: Mapping[str, Any]) -> bool:
        return self._key(settings) in self._runs

    def rows(self) -> list[Row]:
        return [row for run in self._runs.values() for row in run]

    def require_within(self, plan: Sequence[Mapping[str, Any]]) -> None:
        """Refuse a table that holds a run which is not planned, and say how it differs."""
        planned = set(map(self._key, plan))
        for key, line in self._first_lines.items():
            if key not in planned:
                difference = self._difference(self._runs[key][0], plan)
                self._refuse(f"holds runs with other settings: line {line} has {difference}")

    def resume(
        self, settings: Mapping[str, Any], run: Callable[[], Iterable[Mapping[str, Any]]]
    ) -> list[Row]:
        """The rows for these settings. If there are none yet, `run` gives their results."""
        if settings not in self:
            # Even with nothing to write: a file that cannot grow should fail before the run.
            self._append([] if self._content else [self._header])
            lines = [self._cells({**settings, **results}) for results in run()]
            # As they will be read next time, so that resuming cannot change a later choice.
            rows = list(map(self._values, lines))
            self._append(lines)
            self._runs[self._key(settings)] = rows
        return self._runs[self._key(settings)]

    def _key(self, row: Mapping[str, Any]) -> tuple[Any, ...]:
        return tuple(row[name] for name in self._settings)

    def _cells(self, row: Mapping[str, Any]) -> list[str]:
        return [*(_text(row.get(name)) for name in self._columns), *self._ending]

    def _values(self, cells: list[str]) -> Row:
        pairs = zip(self._columns.items(), cells, strict=False)
        return {name: read(cell) for (name, read), cell in pairs}

    def _read(self) -> bytes:
        if not self._path.exists():
            return b""
        if not self._path.is_file() or self._path.stat().st_size > _LONGEST_FILE:
            self._refuse("is not the table of a sweep")
        return self._path.read_bytes()

    def _lines(self) -> list[tuple[int, list[str]]]:
        """The number and the cells of each line below the header."""
        if not self._content:
            return []
        reader = csv.reader(self._content.decode("utf-8-sig", "replace").splitlines())
        try:
            lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
        except csv.Error:
            lines = []
        if not lines or lines[0][1] != self._header:
            self._refuse(
                "is not the table of a sweep like this one, which is UTF-8 and begins with the "
                f"line {','.join(self._header)}"
            )
        if not self._ending and not self._content.endswith(b"\n"):
            self._refuse_line(lines[-1][0])
        return lines[1:]

    def _parse(self, line: int, cells: list[str]) -> Row:
        if len(cells) != len(self._header) or cells[len(self._columns) :] != self._ending:
            self._refuse_line(line)
        row = {}
        for (name, read), cell in zip(self._columns.items(), cells, strict=False):
            try:
                row[name] = read(cell)
            except (ValueError, ArithmeticError):
                self._refuse(f"has {cell[:40]!r} for {name} on line {line}")
        return row

    def _difference(self, row: Row, plan: Sequence[Mapping[str, Any]]) -> str:
        """Between a run and the planned one that is most like it."""

        def unlike(other: Mapping[str, Any]) -> list[str]:
            return [name for name in self._settings if row[name] != other[name]]

        nearest = min(plan, key=lambda other: len(unlike(other)))
        stored, planned = (
            ", ".join(f"{name} = {_text(run[name])[:60]}" for name in unlike(nearest))
            for run in (row, nearest)
        )
        return f"{stored!r} where this sweep has {planned!r}"

    def _append(self, lines: list[list[str]]) -> None:
        """One write, so that a kill leaves either the whole run or none of it."""
        if self._read() != self._content:
            self._refuse("was changed by another program during the sweep")
        text = io.StringIO()
        if lines and self._content and not self._content.endswith(b"\n"):
            text.write("\n")
        csv.writer(text, lineterminator="\n").writerows(lines)
        added = text.getvalue().encode()
        try:
            with self._path.open("ab") as file:
                file.write(added)
                file.flush()
                if added:
                    os.fsync(file.fileno())
        except OSError:
            if self._read() != self._content:  # a full disk took a part of the run
                os.truncate(self._path, len(self._content))
            raise
        self._content += added

    def _refuse_line(self, line: int) -> NoReturn:
        self._refuse(f"has a line that is no whole run: delete line {line} to resume")

    def _refuse(self, reason: str) -> NoReturn:
        raise FileExistsError(
            f"{self._path} {reason}. It is left as it is; to start afresh, choose another file"
        )


def float_or_nan(cell: str) -> float:
    """The reader of a measurement that a run may lack."""
    return float(cell) if cell else math.nan


def _text(value: Any) -> str:
    if value is None or value != value:
        return ""
    return fraction_text(value) if isinstance(value, Fraction) else str(value)
