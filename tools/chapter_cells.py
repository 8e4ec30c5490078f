"""Lets a sweep run the very code that its chapter shows."""

from pathlib import Path
from typing import Any

import nbformat
from IPython.core.interactiveshell import InteractiveShell

BOOK = Path(__file__).parent.parent / "book"
TABLES = BOOK.parent / "santafe" / "book" / "tables"


def definitions(chapter: str) -> dict[str, Any]:
    """What the chapter's imports and its cells tagged `experiment` define."""
    notebook = nbformat.read(BOOK / f"{chapter}.ipynb", 4)
    imports, *cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shell = InteractiveShell()
    for cell in [imports, *(c for c in cells if "experiment" in c.metadata.get("tags", []))]:
        shell.run_cell(cell.source, silent=True).raise_error()
    return shell.user_ns
