"""Run one submission through nbgrader."""

import io
import logging
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade
from traitlets.config import Config


class Result(NamedTuple):
    #: None if a person must look at the notebook.
    mark: float | None
    note: str
    notebook: NotebookNode


def grade(submission: NotebookNode, source: Path, keys: Path, seconds: int) -> Result:
    """Mark by the tests in `source`, with a student's own files from `keys`."""
    lab = source.stem
    if missing := _tests(nbformat.read(source, 4)).keys() - _tests(submission).keys():
        return Result(
            None, f"the cells that test {', '.join(sorted(missing))} are gone", submission
        )
    for cell in submission.cells:
        # A test with the tag skip-execution would raise no error, and so pass.
        cell.metadata.pop("tags", None)

    with tempfile.TemporaryDirectory() as root, warnings.catch_warnings():
        # nbgrader's use of its database draws warnings that a lecturer can do nothing about.
        warnings.filterwarnings("ignore", module="nbgrader")
        handed_in = Path(root, "submitted", "student", lab)
        handed_in.mkdir(parents=True)
        nbformat.write(submission, handed_in / source.name)
        for path in keys.glob(f"{lab}.*"):
            shutil.copy(path, handed_in)
        shutil.copytree(source.parent, Path(root, "source", lab))

        config = Config()
        config.Execute.timeout = seconds
        # Otherwise a mere warning from a student's function would fail its test.
        config.IgnorePattern.update(enabled=True, pattern=".*")
        log = logging.Logger("nbgrader", logging.ERROR)
        log.addHandler(logging.StreamHandler(errors := io.StringIO()))
        folders = CourseDirectory(root=root, assignment_id=lab)
        GenerateAssignment(folders, config=config, log=log).start()
        try:
            Autograde(folders, config=config, log=log).start()
        except NbGraderException:
            # Only the log tells a student's crash from a failure of the marking.
            if "DeadKernelError" in errors.getvalue():
                return Result(0, "the notebook killed its kernel", submission)
            cause = errors.getvalue().split("\n\nThere was an error")[0].splitlines()[-1]
            return Result(None, f"nbgrader failed: {cause}", submission)

        with Gradebook(folders.db_url) as gradebook:
            marked = gradebook.find_submission_notebook(lab, lab, "student")
            missed = {each.name for each in marked.grades if each.score < each.max_score}
            mark = marked.score
        executed = nbformat.read(Path(root, "autograded", "student", lab, source.name), 4)
    names = ", ".join(name for name in _tests(executed) if name in missed)
    return Result(mark, f"failed: {names}" if missed else "", executed)


def full_marks(source: Path) -> float:
    return sum(_tests(nbformat.read(source, 4)).values())


def _tests(notebook: NotebookNode) -> dict[str, float]:
    tests = [cell.metadata.nbgrader for cell in notebook.cells if is_grade(cell)]
    return {test.grade_id: test.points for test in tests}
