"""The file in which a sweep keeps its finished runs. The manual gives the format."""

import csv
import math
import os
from collections.abc import Sequence
from dataclasses import astuple, fields
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

from santafe.neural._runs import Run, Settings

_FORMAT = "santafe-train-1"  # last in each row, so that a row cut short cannot pass for whole
_COLUMNS = [*(column.name for column in fields(Run)), "format"]
_SETTINGS = [column.name for column in fields(Settings)]
_LONGEST_FILE = 2**26


class Table:
    """Opening it checks all that it holds against the plan. A refusal changes nothing."""

    def __init__(self, path: str | os.PathLike[str], plan: Sequence[Settings]) -> None:
        self._path = Path(path)
        self._content = self._read()
        self.runs: dict[Settings, Run] = {}
        if not self._content:
            self._append(_COLUMNS)
            return
        planned = set(plan)
        for line, cells in self._rows():
            run = self._parse(line, cells)
            settings = Settings(*astuple(run)[: len(_SETTINGS)])
            if settings not in planned:
                self._refuse(f"holds runs with other settings: {_stranger(line, run, plan)}")
            if settings in self.runs:
                self._refuse(f"holds the same run twice: delete line {line} to resume")
            self.runs[settings] = run
        if len(self.runs) < len(planned):
            self._path.open("ab").close()  # fail now, and not after the first run

    def add(self, run: Run) -> None:
        self._append([*map(spell, astuple(run)), _FORMAT])

    def _read(self) -> bytes:
        if not self._path.exists():
            return b""
        if not self._path.is_file() or self._path.stat().st_size > _LONGEST_FILE:
            self._refuse("is not the table of a sweep")
        return self._path.read_bytes()

    def _rows(self) -> list[tuple[int, list[str]]]:
        reader = csv.reader(self._content.decode("utf-8-sig", "replace").splitlines())
        try:
            rows = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
        except csv.Error:
            rows = []
        if not rows or rows[0][1] != _COLUMNS:
            self._refuse(
                "is not the table of a sweep, which is UTF-8 and begins with the line "
                + ",".join(_COLUMNS)
            )
        return rows[1:]

    def _parse(self, line: int, cells: list[str]) -> Run:
        if len(cells) != len(_COLUMNS) or cells[-1] != _FORMAT:
            self._refuse(f"has a line that is no whole run: delete line {line} to resume")
        values = []
        for column, cell in zip(fields(Run), cells, strict=False):
            try:
                values.append(_value(column.type, cell))
            except (ValueError, ArithmeticError):
                self._refuse(f"has {cell[:40]!r} for {column.name} on line {line}")
        return Run(*values)

    def _append(self, cells: list[str]) -> None:
        """One write, so that a kill leaves either the whole row or none of it."""
        if self._read() != self._content:
            self._refuse("was changed by another program during the sweep")
        unended = self._content and not self._content.endswith(b"\n")
        row = (b"\n" if unended else b"") + ",".join(cells).encode() + b"\n"
        try:
            with self._path.open("ab") as file:
                file.write(row)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            if self._read() != self._content:  # a full disk took a part of the row
                os.truncate(self._path, len(self._content))
            raise
        self._content += row

    def _refuse(self, reason: str) -> NoReturn:
        raise FileExistsError(
            f"{self._path} {reason}. It is left as it is; to start afresh, choose another file"
        )


def spell(value: object) -> str:
    """Exactly, and a fraction as a decimal if it is one: 1.1, but 1/3."""
    if isinstance(value, Fraction) and Fraction(decimal := repr(float(value))) == value:
        return decimal.removesuffix(".0")
    return str(value)


def _value(kind: Any, cell: str) -> Any:
    if kind is Fraction and "/" not in cell and not 0 < float(cell) < math.inf:
        raise ValueError  # before 1e999999999 is expanded
    value = kind(cell)
    if kind is float and not 0 <= value < math.inf:
        raise ValueError
    return value


def _stranger(line: int, run: Run, plan: Sequence[Settings]) -> str:
    """How a run differs from the planned one that is most like it."""

    def differences(other: Settings) -> list[str]:
        return [name for name in _SETTINGS if getattr(run, name) != getattr(other, name)]

    def describe(settings: Settings) -> str:
        return ", ".join(f"{name} = {spell(getattr(settings, name))[:40]}" for name in names)

    nearest = min(plan, key=lambda other: len(differences(other)))
    names = differences(nearest)
    return f"line {line} has {describe(run)!r} where this sweep has {describe(nearest)!r}"
