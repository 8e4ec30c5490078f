"""Find out whose work is in a folder, whatever the files are called."""

import warnings
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from classroom.course import enrolled, source_of
from classroom.handouts import handout, owner
from classroom.puzzles import LABS

_LARGEST_FILE = 50 * 2**20


def collect(course: Path, folder: Path) -> tuple[dict[tuple[str, str], list[Path]], list[str]]:
    """The different versions of each lab and student, and complaints about the other files.

    A handout that was never worked on is no submission.
    """
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.suffix != ".npz"
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise ValueError(f"there are no notebooks in {folder}")
    students, complaints = enrolled(course), []
    versions: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    for path in paths:
        try:
            notebook = read(path)
            lab, student = _owner(notebook, students)
        except ValueError as error:
            complaints.append(f"{path}: {error}")
            continue
        if _code(notebook) != _code(handout(lab, student, source_of(course, lab).parent)):
            versions[lab, student].setdefault(_code(notebook), path)
    return {whose: list(files.values()) for whose, files in versions.items()}, complaints


def read(path: Path) -> NotebookNode:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("it is over 50 MB")
    try:
        # Editors stray from the schema, in ways that do not touch the code.
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
        _code(notebook)
    # nbformat lets out whatever error a malformed file leads it into.
    except Exception:
        raise ValueError(
            "it is not a notebook in UTF-8, or is damaged; if it is an archive, unpack it"
        ) from None
    return notebook


def _owner(notebook: NotebookNode, students: list[str]) -> tuple[str, str]:
    if not (named := owner(notebook)):
        raise ValueError('it has no line LAB, STUDENT = "...", "..."')
    lab, student = named
    if lab not in LABS or student not in students:
        raise ValueError(f"the course has no handout of {lab!r} for {student!r}")
    return named


def _code(notebook: NotebookNode) -> str:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return "\n".join(line.rstrip() for line in code.splitlines() if line.strip())
