"""A lab's notebook for one student, and the line in it that says whose it is."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, ComputeChecksums, LockCells

SOURCES = Path(__file__).parent / "labs"
_OWNER = re.compile(r"""^LAB, STUDENT = ["'](.*?)["'], ["'](.*?)["']""", re.MULTILINE)


def handout(
    lab: str, student: str, sources: Path = SOURCES, solutions: bool = False
) -> NotebookNode:
    notebook = nbformat.read(sources / f"{lab}.ipynb", 4)
    if not solutions:
        for step in LockCells, ClearSolutions, ClearHiddenTests, ComputeChecksums:
            notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.source = _OWNER.sub(f'LAB, STUDENT = "{lab}", "{student}"', cell.source)
    return notebook


def owner(notebook: NotebookNode) -> tuple[str, str] | None:
    """The lab and the student that a submission names."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and (line := _OWNER.search(cell.source)):
            return line[1], line[2]
    return None
