import csv
import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from classroom.__main__ import main
from classroom.course import hand_out, read_roster
from classroom.handouts import handout
from classroom.marks import mark, write_marks
from classroom.puzzles import LABS, puzzle


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    course = tmp_path_factory.mktemp("issued")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda size: "fixed")
        hand_out(course, ["ab1", "007"])
    return course


@pytest.fixture
def course(issued, tmp_path):
    return shutil.copytree(issued, tmp_path / "my [1] course")


def hand_in(course, name="work.ipynb", lab="lab-1", student="ab1", **answers):
    """The real handout with the model answers typed in, but for those given."""
    notebook = nbformat.read(course / "handouts" / student / f"{lab}.ipynb", 4)
    models = handout(lab, student, solutions=True).cells
    for cell, model in zip(notebook.cells, models, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            question = cell.metadata.nbgrader.grade_id.removesuffix("-answer")
            cell.source = answers.get(question, model.source)
    path = course.parent / "inbox" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def marks(course, seconds=60):
    list(mark(course, course.parent / "inbox", seconds))
    write_marks(course)
    with (course / "marks.csv").open(encoding="utf-8-sig") as file:
        return {(r["student"], r["lab"]): (r["mark"], r["note"]) for r in csv.DictReader(file)}


@pytest.mark.slow
def test_right_submissions_get_full_marks(course):
    for lab in LABS:
        hand_in(course, f"Zoë's {lab} (final).ipynb", lab)
    edit(hand_in(course, "late/copy.IPYNB.txt"), lambda nb: nb.cells.append(new_code_cell()))
    hand_in(course, ".ipynb_checkpoints/old.ipynb", c="c = 0")
    assert main(["marks", str(course), str(course.parent / "inbox")]) == 0
    assert (course / "marks.csv").read_text("utf-8-sig").splitlines() == [
        "student,lab,mark,out_of,note",
        *(f"007,{lab},,10,no submission" for lab in LABS),
        *(f"ab1,{lab},10,10," for lab in LABS),
    ]


@pytest.mark.slow
def test_wrong_answers_lose_their_own_marks(course):
    hand_in(course, "1.ipynb", tail="def tail(tokens, r): return np.mean(tokens > r)")
    hand_in(
        course, "2.ipynb", "lab-2", share="share = np.mean(tokens == 7)", far="far = [1] * 20"
    )
    naive = "c = 1 / exponent(T[N == N.max()], loss[N == N.max()]) - 1"
    hand_in(course, "3.ipynb", "lab-3", c=naive)
    found = marks(course)
    assert [found["ab1", lab] for lab in LABS] == [
        ("8", "failed: tail"),
        ("6", "failed: share, far"),
        ("4", "failed: c, size"),
    ]


@pytest.mark.slow
def test_a_neighbours_numbers_earn_nothing_and_a_blank_is_no_submission(course):
    key = json.loads((course / "keys" / "007" / "lab-2.json").read_text())
    copied = "\n".join(f"{name} = {value}" for name, value in key.items())
    hand_in(course, lab="lab-2", dial="", clock=copied, share="", far="")
    shutil.copy(course / "handouts" / "007" / "lab-1.ipynb", course.parent / "inbox")
    found = marks(course)
    assert found["ab1", "lab-2"] == (
        "0",
        "failed: dial, clock, share, far; first error: NameError",
    )
    assert found["007", "lab-1"] == ("", "no submission")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("crash", "expected"),
    [
        ("1 / 0", ("8", "failed: forecast; first error: ZeroDivisionError")),
        ("forecast = 2 \N{EN DASH} 1", ("8", "failed: forecast; first error: SyntaxError")),
        ("while True: pass", ("8", "failed: forecast; first error: a cell ran out of time")),
        ("import sys; sys.exit()", ("8", "failed: forecast; first error: SystemExit")),
        ("import os; os._exit(1)", ("0", "the notebook killed its kernel")),
    ],
)
def test_a_crashing_submission(course, crash, expected):
    hand_in(course, forecast=crash)
    assert marks(course, seconds=4)["ab1", "lab-1"] == expected


@pytest.mark.slow
def test_untidy_habits_cost_nothing(course):
    def rummage(notebook):
        notebook.cells[2].source += "\nimport math"
        notebook.cells[4:4] = [
            new_code_cell(c.source, metadata=c.metadata) for c in notebook.cells[4:6]
        ]
        notebook.cells += [new_code_cell("exit()"), new_code_cell("1"), new_code_cell("2")]

    noisy = "def tail(tokens, r):\n    np.log(0)\n    return np.mean(tokens >= r)"
    astray = "import os; os.chdir('..'); Path = math.pi; c = hapaxes / (types - hapaxes)"
    edit(hand_in(course, tail=noisy, c=astray), rummage)
    assert marks(course)["ab1", "lab-1"] == ("10", "")


@pytest.mark.slow
def test_an_editor_that_drops_metadata_costs_nothing(course):
    path = hand_in(course, lab="lab-2")
    notebook = json.loads(path.read_text())
    cells = [cell | {"metadata": {}} for cell in notebook["cells"][:-1]]
    path.write_text(
        json.dumps(notebook | {"cells": cells, "metadata": {}, "nbformat_minor": 0})
    )
    assert marks(course)["ab1", "lab-2"] == ("10", "")


@pytest.mark.slow
def test_a_cell_that_cannot_be_interrupted_needs_a_person(course):
    deaf = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    hand_in(course, forecast=deaf)
    score, note = marks(course, seconds=4)["ab1", "lab-1"]
    assert (score, "Timeout" in note) == ("", True)


@pytest.mark.slow
# Slow, but `make check` should mark one notebook.
def test_changing_the_tests_gains_nothing(course):
    def disarm(notebook):
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("grade"):
                cell.source, cell.metadata.tags = "pass", ["skip-execution"]
                cell.metadata.nbgrader.points = 50

    edit(hand_in(course, forecast="forecast = 5000"), disarm)
    assert marks(course)["ab1", "lab-1"] == ("8", "failed: forecast")


def test_what_needs_a_person_gets_no_mark(course, capsys):
    hand_in(course, "first.ipynb")
    inbox = hand_in(course, "second.ipynb", c="c = 2").parent
    (inbox / "essay.ipynb").write_text("[1, 2]")
    nbformat.write(handout("lab-1", "practice"), inbox / "practice.ipynb")
    nbformat.write(nbformat.v4.new_notebook(), inbox / "empty.ipynb")
    assert main(["marks", str(course), str(inbox)]) == 1
    complaints = capsys.readouterr().err
    assert "essay.ipynb: it is not a notebook" in complaints
    assert "no handout of 'lab-1' for 'practice'" in complaints
    assert "empty.ipynb: it has no line" in complaints
    found = marks(course)
    assert found["ab1", "lab-1"][0] == ""
    assert "second.ipynb" in found["ab1", "lab-1"][1]


@pytest.mark.slow
def test_a_later_week_loses_no_mark(course):
    (course / "course.json").write_text('{"format": "santafe-course-1", "secret": "fixed"}')
    (course / "marked" / "ab1").mkdir(parents=True)
    for lab in LABS:
        (course / "marked" / "ab1" / f"{lab}.json").write_text('{"mark": 6, "note": "old"}')
    (course / "marks.csv").write_text("typed by hand")
    hand_in(course, "one.ipynb")
    hand_in(course, "another.ipynb", c="c = 2")
    inbox = hand_in(course, lab="lab-2").parent
    shutil.copytree(course / "handouts" / "ab1", inbox / "whole folder")
    found = marks(course)
    assert found["ab1", "lab-1"][0] == "6"
    assert found["ab1", "lab-1"][1].startswith("the earlier mark stands, since versions differ")
    assert [found["ab1", "lab-2"], found["ab1", "lab-3"]] == [("10", "was 6"), ("6", "old")]
    assert (course / "marks-edited-1.csv").read_text() == "typed by hand"
    assert write_marks(course) is None


def test_a_handout_holds_no_answer(course):
    for path in (course / "handouts" / "ab1").iterdir():
        assert path.suffix in (".ipynb", ".npz")
        if path.suffix == ".ipynb":
            text = path.read_text()
            assert text.count("raise NotImplementedError()") == 5
            assert not any(word in text for word in ["SOLUTION", "HIDDEN", "key[", "practice"])


def test_late_students_change_nothing_for_the_others(course):
    before = (course / "handouts" / "ab1" / "lab-1.npz").read_bytes()
    assert hand_out(course, ["AB1", "cd2"]) == ["cd2"]
    assert (course / "handouts" / "ab1" / "lab-1.npz").read_bytes() == before
    assert (course / "keys" / "cd2" / "lab-2.json").read_bytes() == puzzle(
        "lab-2", "cd2", "fixed"
    )[1]


def test_a_folder_in_use_is_not_made_a_course(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(ValueError, match="not a course"):
        hand_out(tmp_path, ["ab1"])


@pytest.mark.parametrize("lab", LABS)
def test_the_id_and_the_secret_seed_the_puzzle(lab):
    pairs = [("ab1", "s"), ("ab1", "s"), ("ab2", "s"), ("ab1", "t")]
    same, again, *others = (puzzle(lab, *pair)[1] for pair in pairs)
    assert same == again not in others


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_every_student_can_earn_full_marks(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = handout(lab, "any", solutions=True).cells
    program = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for student in range(40):
        data, key = puzzle(lab, str(student), "secret")
        (tmp_path / f"{lab}.npz").write_bytes(data)
        (tmp_path / f"{lab}.json").write_bytes(key)
        exec(program, names := {})
        assert names["key"] == json.loads(key)


@pytest.mark.parametrize(
    "saved", [b"ab1\n007", b"\xef\xbb\xbfID\r\n ab1 \r\n\r\n007\r\n", b'"ab1"\n"007"\n']
)
def test_a_roster_as_it_is_saved(saved, tmp_path):
    (tmp_path / "roster").write_bytes(saved)
    assert read_roster(tmp_path / "roster") == ["ab1", "007"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"ab1\nAB1", "line 2: AB1 is listed twice"),
        (b"ab1,Ann", "line 1.*not an id"),
        (b"../ab1", "not an id"),
        (b"=1+1", "not an id"),
        (b"\n", "no students"),
        ("ab1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_roster_makes_no_course(saved, message, tmp_path):
    (tmp_path / "roster").write_bytes(saved)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "roster")
    assert main(["handouts", str(tmp_path / "course"), str(tmp_path / "roster")]) == 2
    assert not (tmp_path / "course").exists()
