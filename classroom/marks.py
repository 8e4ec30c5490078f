"""Mark a folder of submissions, and tabulate all of a course's marks."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from classroom.course import enrolled, secret_of
from classroom.grading import Result, full_marks, grade
from classroom.handouts import owner
from classroom.puzzles import LABS

_LARGEST_FILE = 50 * 2**20


def mark(course: Path, submissions: Path, seconds: int = 60) -> Iterator[tuple[str, bool]]:
    """Yields a line for each submission, and whether it got a mark.

    A notebook says whose it is, so the files may have any names.
    """
    secret_of(course)
    paths = [
        path
        for path in sorted(submissions.rglob("*.ipynb"))
        if not any(part.startswith(".") for part in path.relative_to(submissions).parts)
    ]
    if not paths:
        raise ValueError(f"there are no notebooks in {submissions}")
    students, claims = enrolled(course), defaultdict(list)
    for path in paths:
        try:
            claims[_owner(_read(path), students)].append(path)
        except ValueError as error:
            yield f"{path}: {error}", False

    for (lab, student), files in claims.items():
        notebook = _read(files[0])
        if any(_code(_read(other)) != _code(notebook) for other in files[1:]):
            result = Result(None, f"versions differ: {', '.join(map(str, files))}", notebook)
        else:
            result = grade(notebook, _source(course, lab), course / "keys" / student, seconds)
        folder = course / "marked" / student
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(result.notebook, folder / f"{lab}.ipynb")
        record = json.dumps({"mark": result.mark, "note": result.note})
        (folder / f"{lab}.json").write_text(record, encoding="utf-8")
        shown = "no mark" if result.mark is None else f"{result.mark:g}"
        yield f"{student}, {lab}: {shown}  {result.note}".rstrip(), result.mark is not None


def write_marks(course: Path) -> Path:
    totals = {lab: full_marks(_source(course, lab)) for lab in LABS}
    # The mark at the start tells Excel that the text is UTF-8.
    with (path := course / "marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "lab", "mark", "out_of", "note"])
        for student in enrolled(course):
            for lab, total in totals.items():
                record = {"mark": None, "note": "no submission"}
                if (stored := course / "marked" / student / f"{lab}.json").exists():
                    record = json.loads(stored.read_text(encoding="utf-8"))
                shown = "" if record["mark"] is None else f"{record['mark']:g}"
                table.writerow([student, lab, shown, f"{total:g}", record["note"]])
    return path


def _source(course: Path, lab: str) -> Path:
    return course / "source" / lab / f"{lab}.ipynb"


def _read(path: Path) -> NotebookNode:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("it is over 50 MB; clear its outputs")
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
        nbformat.validate(notebook)
    # nbformat lets out whatever error a malformed file leads it into.
    except Exception:
        raise ValueError("it is not a notebook in UTF-8, or is damaged") from None
    return notebook


def _owner(notebook: NotebookNode, students: list[str]) -> tuple[str, str]:
    if not (named := owner(notebook)):
        raise ValueError('it has no line LAB, STUDENT = "...", "..."')
    lab, student = named
    if lab not in LABS or student not in students:
        raise ValueError(f"the course has no handout of {lab!r} for {student!r}")
    return named


def _code(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]
