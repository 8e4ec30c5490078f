"""Results on their way out: tables, CSV, JSON and figures."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from santafe._utils.display import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(Table(header, list(rows)).text())


def print_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    print(text.getvalue(), end="")


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def figure_format(path: Path) -> str:
    from matplotlib.backend_bases import FigureCanvasBase

    kind = path.suffix.removeprefix(".").lower()
    # PGF needs a TeX installation, and its absence is no ordinary error.
    if kind == "pgf" or kind not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"--plot needs a name that ends in .png, .svg or .pdf, not {path}")
    return kind


@contextmanager
def figure(path: Path, inches: tuple[float, float] | None = None) -> Iterator["Figure"]:
    """A figure in the package's style. The file is touched only if the drawing succeeds."""
    from matplotlib.figure import Figure

    from santafe import plots

    kind = figure_format(path)
    image = io.BytesIO()
    with plots.style():
        drawing = Figure(inches, layout="constrained")
        yield drawing
        drawing.savefig(image, format=kind)
    path.write_bytes(image.getvalue())
