"""Run one submission through nbgrader."""

import io
import logging
import re
import shutil
import tempfile
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade
from traitlets.config import Config

_INTERRUPTED = ("KeyboardInterrupt", "CellTimeoutError")


class Result(NamedTuple):
    #: None if a person must look at the notebook.
    mark: float | None
    note: str
    executed: NotebookNode | None = None


def full_marks(source: Path) -> float:
    return sum(
        cell.metadata.nbgrader.points for cell in _tests(nbformat.read(source, 4)).values()
    )


def grade(submission: NotebookNode, source: Path, keys: Path, seconds: int) -> Result:
    """Mark by the tests in `source`, with a student's own files from `keys`."""
    lab, master = source.stem, nbformat.read(source, 4)
    # Written out, the key needs no name or folder that a student's code might change.
    key = f"key = {(keys / f'{lab}.json').read_text(encoding='utf-8')}"
    for test in _tests(master).values():
        test.source = re.sub(r"^key = .*", key, test.source, flags=re.MULTILINE)

    with tempfile.TemporaryDirectory() as root, warnings.catch_warnings():
        # nbgrader's use of its database draws warnings that a lecturer can do nothing about.
        warnings.filterwarnings("ignore", module="nbgrader")
        handed_in = Path(root, "submitted", "student", lab)
        for folder, notebook in (
            (Path(root, "source", lab), master),
            (handed_in, _with_tests(submission, master)),
        ):
            folder.mkdir(parents=True)
            nbformat.write(notebook, folder / source.name)
        shutil.copy(keys / f"{lab}.npz", handed_in)
        return _autograde(Path(root), lab, seconds)


def _tests(notebook: NotebookNode) -> dict[str, NotebookNode]:
    return {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if is_grade(cell)}


def _with_tests(submission: NotebookNode, master: NotebookNode) -> NotebookNode:
    """The student's bare cells, with each true test after its last copy, or else at the end.

    nbgrader refuses a notebook whose cells have been copied or have lost their metadata.
    """
    waiting, last_copies, cells = _tests(master), _tests(submission), []
    for cell in submission.cells:
        if cell.cell_type != "raw":
            cells.append(
                (new_code_cell if cell.cell_type == "code" else new_markdown_cell)(cell.source)
            )
        cells += [waiting.pop(name) for name in list(waiting) if last_copies.get(name) is cell]
        if not waiting:
            break
    return new_notebook(cells=[*cells, *waiting.values()], metadata=master.metadata)


@cache
def _empty_gradebook() -> bytes:
    """Made once, since nbgrader takes longer over a new one than over a notebook."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gradebook.db")
        Gradebook(f"sqlite:///{path}").close()
        return path.read_bytes()


def _autograde(root: Path, lab: str, seconds: int) -> Result:
    config = Config()
    config.Execute.update(timeout=seconds, extra_arguments=["--log-level=ERROR"])
    # Otherwise a mere warning from a student's function would fail its test.
    config.IgnorePattern.update(enabled=True, pattern=".*")
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(logging.StreamHandler(errors := io.StringIO()))
    folders = CourseDirectory(root=str(root), assignment_id=lab)
    (root / "gradebook.db").write_bytes(_empty_gradebook())
    GenerateAssignment(folders, config=config, log=log).start()
    try:
        Autograde(folders, config=config, log=log).start()
    except NbGraderException:
        # Only the log tells a student's crash from a failure of the marking.
        causes = re.findall(
            r"^[\w.]*?(\w+(?:Error|Warning): .*)", errors.getvalue(), re.MULTILINE
        )
        if any(cause.startswith("DeadKernelError") for cause in causes):
            return Result(0, "the notebook killed its kernel")
        return Result(None, f"it could not be run: {''.join(causes[-1:])}")

    with Gradebook(folders.db_url) as gradebook:
        marked = gradebook.find_submission_notebook(lab, lab, "student")
        missed = {each.name for each in marked.grades if each.score < each.max_score}
        mark = marked.score
    executed = nbformat.read(root / "autograded" / "student" / lab / f"{lab}.ipynb", 4)
    return Result(mark, _explained(missed, executed) if missed else "", executed)


def _explained(missed: set[str], executed: NotebookNode) -> str:
    """The failed questions, and the first error outside the tests, which is often the cause."""
    note = f"failed: {', '.join(name for name in _tests(executed) if name in missed)}"
    raised = [
        "a cell ran out of time" if output.ename in _INTERRUPTED else output.ename
        for cell in executed.cells
        if not is_grade(cell)
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
    return f"{note}; first error: {raised[0]}" if raised else note
