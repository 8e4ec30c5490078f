"""Mark a folder of submissions, and tabulate all of a course's marks."""

import csv
import itertools
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import nbformat

from classroom.course import enrolled, secret_of, source_of
from classroom.grading import Result, full_marks, grade
from classroom.puzzles import LABS
from classroom.submissions import collect, read


def mark(course: Path, folder: Path, seconds: int = 60) -> Iterator[tuple[str, bool]]:
    """Yields a line for each submission, and whether it got a mark."""
    secret_of(course)
    submissions, complaints = collect(course, folder)
    yield from ((complaint, False) for complaint in complaints)
    for (lab, student), files in submissions.items():
        if len(files) > 1:
            result = Result(None, f"versions differ: {', '.join(map(str, files))}")
        else:
            keys = course / "keys" / student
            result = grade(read(files[0]), source_of(course, lab), keys, seconds)
        score, note = _record(course / "marked" / student / lab, result)
        yield (
            f"{student}, {lab}: {_shown(score) or 'no mark'}  {note}".rstrip(),
            result.mark is not None,
        )


def write_marks(course: Path) -> Path | None:
    """Write marks.csv. If it had been edited, returns where that version has been kept."""
    path, as_written, kept = course / "marks.csv", course / ".marks.csv", None
    if path.exists() and not (
        as_written.exists() and path.read_bytes() == as_written.read_bytes()
    ):
        names = (course / f"marks-edited-{number}.csv" for number in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    totals = {lab: full_marks(source_of(course, lab)) for lab in LABS}
    # The signature tells Excel that the text is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "lab", "mark", "out_of", "note"])
        for student, (lab, total) in itertools.product(enrolled(course), totals.items()):
            score, note = _recorded(course / "marked" / student / lab)
            table.writerow([student, lab, _shown(score), _shown(total), note])
    shutil.copy(path, as_written)
    return kept


def _shown(score: float | None) -> str:
    return "" if score is None else f"{score:g}"


def _recorded(stem: Path) -> tuple[float | None, str]:
    if not (path := stem.with_suffix(".json")).exists():
        return None, "no submission"
    record = json.loads(path.read_text(encoding="utf-8"))
    return record["mark"], record["note"]


def _record(stem: Path, result: Result) -> tuple[float | None, str]:
    (before, _), score, note = _recorded(stem), result.mark, result.note
    if before is not None and score is None:
        score, note = before, f"the earlier mark stands, since {note}"
    elif before not in (None, score):
        note = f"was {_shown(before)}; {note}".removesuffix("; ")
    stem.parent.mkdir(parents=True, exist_ok=True)
    if result.executed:
        nbformat.write(result.executed, stem.with_suffix(".ipynb"))
    stem.with_suffix(".json").write_text(json.dumps({"mark": score, "note": note}), "utf-8")
    return score, note
