"""A course's folder: its secret, and each student's handouts and keys."""

import json
import re
import secrets
import shutil
from pathlib import Path

import nbformat

from classroom.handouts import SOURCES, handout
from classroom.puzzles import LABS, puzzle

_FORMAT = "santafe-course-1"
# An id names a folder on any system, and is no formula in a spreadsheet.
_ID = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._@-]{0,62}[A-Za-z0-9])?")
_HEADINGS = {
    "id",
    "ids",
    "student",
    "students",
    "student_id",
    "student id",
    "username",
    "email",
}


def read_roster(path: Path) -> list[str]:
    """The ids in a UTF-8 file with one on each line, and perhaps a heading."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as that") from None
    students: dict[str, str] = {}
    for number, line in enumerate(lines, start=1):
        student = line.strip().strip('"')
        if not student or (not students and student.casefold() in _HEADINGS):
            continue
        if not _ID.fullmatch(student):
            raise ValueError(
                f"{path}, line {number}: {student[:80]!r} is not an id. Give one on each line,"
                " of up to 64 letters and digits, with any of . _ @ - between them"
            )
        if student.casefold() in students:
            raise ValueError(f"{path}, line {number}: {student} is listed twice")
        students[student.casefold()] = student
    if not students:
        raise ValueError(f"{path} lists no students")
    return list(students.values())


def secret_of(course: Path) -> str:
    path = course / "course.json"
    if not path.exists():
        raise ValueError(f"{course} is not a course, for it has no course.json")
    settings = json.loads(path.read_text(encoding="utf-8"))
    if settings.get("format") != _FORMAT:
        raise ValueError(f"{path} is not in the format {_FORMAT}")
    return str(settings["secret"])


def enrolled(course: Path) -> list[str]:
    return sorted(path.name for path in (course / "keys").iterdir() if path.is_dir())


def source_of(course: Path, lab: str) -> Path:
    return course / "source" / lab / f"{lab}.ipynb"


def hand_out(course: Path, students: list[str]) -> list[str]:
    """Make the handouts of the students who are new to the course, and return their ids."""
    if not course.exists() or not any(course.iterdir()):
        _found(course)
    secret, known = secret_of(course), {each.casefold() for each in enrolled(course)}
    new = [student for student in students if student.casefold() not in known]
    for student in new:
        given, keys = course / "handouts" / student, course / ".unfinished"
        for folder in given, keys:
            folder.mkdir(parents=True, exist_ok=True)
        for lab in LABS:
            data, key = puzzle(lab, student, secret)
            nbformat.write(
                handout(lab, student, source_of(course, lab).parent), given / f"{lab}.ipynb"
            )
            (given / f"{lab}.npz").write_bytes(data)
            (keys / f"{lab}.npz").write_bytes(data)
            (keys / f"{lab}.json").write_bytes(key)
        # Last, so that an interrupted run does not count this student as done.
        keys.rename(course / "keys" / student)
    return new


def _found(course: Path) -> None:
    (course / "keys").mkdir(parents=True)
    # The course keeps its own questions, so that a later book cannot change its marks.
    for lab in LABS:
        source_of(course, lab).parent.mkdir(parents=True)
        shutil.copy(SOURCES / f"{lab}.ipynb", source_of(course, lab))
    settings = {"format": _FORMAT, "secret": secrets.token_hex(16)}
    (course / "course.json").write_text(json.dumps(settings, indent=1), encoding="utf-8")
