"""A file as rows of cells, before anything is known of their meaning."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

MOST_BYTES = 20 * 10**6
MOST_ROWS = 100_000
UNCALCULATED = "=…"  # stands for a formula with no stored result

_TOP_ROWS = 100
_DELIMITERS = ",;\t|"
_WORKBOOKS = {".xlsx", ".xlsm"}
_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json", ".gz", ".zip"}

Cell = str | float


class Row(NamedTuple):
    """A row that is not blank, with its number in the user's editor or spreadsheet."""

    number: int
    cells: list[Cell]

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def texts(self) -> list[str]:
        return [cell if isinstance(cell, str) else quoted(cell) for cell in self.cells]


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    filled = (row for row in rows if any(cell != "" for cell in row.cells))
    yield from islice(filled, MOST_ROWS)
    if next(filled, None):
        raise ValueError(f"the table has more than {MOST_ROWS:,} rows")


class Sheet(NamedTuple):
    """A worksheet, which has a name, or a text as it reads with one delimiter."""

    top: list[Row]  # where the header may be
    rows: Iterator[Row]  # all of them, with faults raised only if this sheet is the one read
    name: str | None = None
    delimiter: str | None = None


def _text_rows(lines: list[str], delimiter: str, *, strict: bool) -> Iterator[Row]:
    """With `strict`, refuse a quotation mark that swallows rows."""
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, done = split(lines), 0
    try:
        for record in reader:
            if strict and len(spanned := lines[done : reader.line_num]) > 1:
                next(split(spanned, strict=True))
                if all(line.count(delimiter) >= max(len(record) - 1, 1) for line in spanned):
                    raise csv.Error("one cell takes in the rows below it")
            yield Row(done + 1, [cell.strip() for cell in record])
            done = reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"row {done + 1} seems to have a stray quotation mark ({error})"
            ) from None


def _text_sheet(lines: list[str], delimiter: str) -> Sheet:
    top = islice(_filled(_text_rows(lines, delimiter, strict=False)), _TOP_ROWS)
    return Sheet(list(top), _filled(_text_rows(lines, delimiter, strict=True)), None, delimiter)


def _text_sheets(data: bytes) -> list[Sheet]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(
            f"row {line} is not UTF-8 text; save the table as 'CSV UTF-8' or as .xlsx"
        ) from None
    if "\0" in text:
        raise ValueError("this is not UTF-8 text; save the table as 'CSV UTF-8' or as .xlsx")
    lines = io.StringIO(text, newline=None).readlines()
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    return [_text_sheet(lines, mark) for mark in (declared[1] if declared else _DELIMITERS)]


def _workbook_cell(value: Any, formula: Any) -> Cell:
    if value.value is None:
        # A formula whose result is the empty text is stored with the type "str".
        return UNCALCULATED if formula.data_type == "f" and value.data_type == "n" else ""
    return float(value.value) if type(value.value) in (int, float) else str(value.value).strip()


def _worksheet(values: Any, formulas: Any) -> Sheet:
    # Some programs record a wrong size, which would hide rows.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = (
        Row(number, list(map(_workbook_cell, *pair)))
        for number, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1)
    )
    content = list(_filled(rows))
    return Sheet(content[:_TOP_ROWS], iter(content), values.title)


def _workbook_sheets(data: bytes, name: str | None) -> list[Sheet]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
    with (
        warnings.catch_warnings(action="ignore"),  # about styles, which are not read
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
        closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        titles = [sheet.title for sheet in values.worksheets]
        wanted = [t for t in titles if name is None or t.casefold() == name.casefold()]
        if not wanted:
            raise ValueError(f"no sheet is called {name!r}; there are {listed(titles)}")
        return [_worksheet(values[title], formulas[title]) for title in wanted]


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"the file holds more than {MOST_BYTES // 10**6} MB; keep one row for each run"
        )


def listed(names: Iterable[str], most: int = 30) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def quoted(cell: Cell) -> str:
    """A cell for a message: short, and with no control characters."""
    if isinstance(cell, float):
        return f"{cell:g}"
    return repr(cell if len(cell) <= 60 else cell[:59] + "…")


def read_sheets(path: Path, name: str | None) -> list[Sheet]:
    """The worksheets of a workbook, or the ways to split a text file."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise ValueError(f"{suffix} files are not read; save the table as CSV or .xlsx")
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    _check_size(len(data))
    if suffix not in _WORKBOOKS:
        if name is not None:
            raise ValueError("only an .xlsx workbook has sheets")
        return _text_sheets(data)
    try:
        return _workbook_sheets(data, name)
    except (ValueError, ImportError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and the XML parsers share no base class
        raise ValueError(
            f"this is not an .xlsx workbook, or it is damaged or has a password ({error})"
        ) from None
