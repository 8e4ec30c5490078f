import json
import math
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure

from santafe import (
    IID,
    Multiperiodic,
    Tampered,
    expected_cross_entropy,
    expected_error,
)
from santafe._learning import simulation


@pytest.fixture
def points(command):
    return lambda flags: json.loads(command(f"curve --json {flags}").out)["points"]


@pytest.fixture
def drawn(monkeypatch):
    """The axes of the figures that are saved."""
    axes, save = [], Figure.savefig

    def spy(figure, *args, **options):
        axes.extend(figure.axes)
        save(figure, *args, **options)

    monkeypatch.setattr(Figure, "savefig", spy)
    return axes


def test_table(command):
    assert command("curve --N 3 inf --T 18 1e3").out.splitlines() == [
        "narration  c    N      T       error  cross_entropy_bits",
        "  aligned  1    3     18       0.125                0.25",
        "  aligned  1    3  1,000       0.125                0.25",
        "  aligned  1  inf     18      0.0625               0.125",
        "  aligned  1  inf  1,000  0.00892857           0.0178571",
    ]


def test_csv(command):
    assert command("curve --csv --N 1 3").out == (
        "narration,c,N,T,error,cross_entropy_bits,simulated\n"
        "aligned,1,1,inf,0.25,0.5,False\n"
        "aligned,1,3,inf,0.125,0.25,False\n"
    )


def test_json_holds_exact_values(points):
    assert points("--c 1.1 1/3 --c 11/10 --T 1e6") == [
        {
            "narration": "aligned",
            "c": c,
            "N": None,
            "T": 10**6,
            "error": expected_error(clock, math.inf, 10**6),
            "cross_entropy_bits": expected_cross_entropy(clock, math.inf, 10**6),
            "simulated": False,
        }
        for c in ["1.1", "1/3"]
        for clock in [Multiperiodic(c=Fraction(c))]
    ]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1000000000000000001 inf", [10**18 + 1, None]),
        ("1.000000000000000001e18 1_000 1.5e1 0", [0, 15, 1000, 10**18 + 1]),
        ("1:1e18", [10**i for i in range(19)]),
        ("1:16:5 3", [1, 2, 3, 4, 8, 16]),
        ("1:3:100", [1, 2, 3]),
        ("5:5 7", [5, 7]),
    ],
)
def test_counts_are_read_exactly(points, typed, values):
    assert [point["N"] for point in points(f"--N {typed}")] == values


def test_one_size_is_followed_over_time(points):
    assert [point["T"] for point in points("--N 10")] == [10**i for i in range(13)]


@pytest.mark.slow
def test_plot_over_time(command, drawn, tmp_path):
    assert "error" in command("curve --c 1 1/3 --N 10 inf --T 1:1e3 --plot curves.PNG").out
    assert (tmp_path / "curves.PNG").read_bytes().startswith(b"\x89PNG")
    labels = [text.get_text() for text in drawn[0].get_legend().get_texts()]
    assert labels == [f"aligned, c = {c}" for c in ["1, N = 10", "1", "1/3, N = 10", "1/3"]]
    T, errors = drawn[0].lines[0].get_data()
    assert len(T) > 40
    np.testing.assert_array_equal(errors, expected_error(Multiperiodic(c=1), 10, T))


def test_no_two_curves_look_alike(command, drawn):
    command("curve --N 1e3:1e6:20 --T 1 2 --plot curves.svg")
    assert len({(line.get_color(), line.get_linestyle()) for line in drawn[0].lines}) == 20


@pytest.mark.slow
def test_plot_over_size(command, drawn, tmp_path):
    command("curve --N 0 1 3 100 inf --T 18 --plot curve.svg")
    assert "<svg" in (tmp_path / "curve.svg").read_text()
    assert drawn[0].lines[0].get_xydata().tolist() == [[1, 1 / 4], [3, 1 / 8], [100, 1 / 16]]


def test_narrations_stand_side_by_side(points):
    rows = points("--narration zipf aligned --c 1 2 --narration random iid zipf --T 100")
    kinds = {
        "zipf": lambda c: IID(c, law="zipf"),
        "aligned": Multiperiodic,
        "random": lambda c: Multiperiodic(c, hands="random"),
        "iid": IID,
    }
    assert [(row["narration"], row["c"], row["error"], row["simulated"]) for row in rows] == [
        (name, str(c), expected_error(make(c), math.inf, 100), False)
        for name, make in kinds.items()
        for c in [1, 2]
    ]


@pytest.mark.parametrize(
    ("flags", "name", "tampering"),
    [
        ("--reset 1", "random+reset=1", {"reset": 1}),
        ("--correlation 0.99 --reset 0", "random+correlation=0.99", {"correlation": 0.99}),
        (
            "--narration random --burst 3 --reset 1/10",
            "random+reset=0.1+burst=3",
            {"reset": 0.1, "burst": 3},
        ),
    ],
)
def test_tampering_is_named_and_simulated(points, flags, name, tampering):
    rows = points(f"{flags} --c 9 --N 50 --T 0 20 inf")
    errors = expected_error(Tampered(9, **tampering), 50, [0, 20, math.inf])
    assert [row["error"] for row in rows] == errors.tolist()
    assert [row["simulated"] for row in rows] == [False, True, False]
    assert {row["narration"] for row in rows} == {name}


def test_tampering_that_changes_nothing_keeps_the_formula(points):
    assert points("--reset 0 --burst 1") == points("--narration random")


@pytest.mark.slow
def test_a_tampered_curve_is_short_and_simulated_once(command, drawn, monkeypatch):
    runs, simulate = [], simulation.lacking

    def spy(narration, test, N, T):
        if T.max() > 1:  # the command first asks, with one token, whether there is a formula
            runs.append(tuple(narration.tokens(50)))
        return simulate(narration, test, N, T)

    monkeypatch.setattr(simulation, "lacking", spy)
    _, *rows, note = command("curve --c 9 --burst 2 --plot curve.svg").out.splitlines()
    assert [row.split()[3] for row in rows] == ["1", "10", "100", "1,000", "10,000"]
    assert all(row.count("~") == 2 for row in rows)
    assert note.startswith("~ simulated")
    assert drawn[0].lines[0].get_label() == "random+burst=2, c = 9 (simulated)"
    assert len(runs) == len(set(runs)) >= 32


def test_a_tampered_curve_at_endless_time_is_exact(command, drawn):
    assert "~" not in command("curve --burst 2 --N 1:100 --plot curve.svg").out
    assert drawn[0].lines[0].get_label() == "random+burst=2, c = 1"


@pytest.mark.slow
@pytest.mark.parametrize("axes", ["--N 3 inf --T 0 1:500 inf", "--N 0 1:500 inf --T 30 inf"])
def test_a_plot_leaves_the_rows_alone_and_labels_its_own_curves(points, drawn, axes):
    flags = f"--narration aligned iid {axes}"
    assert points(f"{flags} --plot curves.svg") == points(flags)
    x, errors = (line := drawn[0].lines[2]).get_data()
    over_time = "T" in drawn[0].get_xlabel()
    assert line.get_label() == f"iid, c = 1, {'N = 3' if over_time else 'T = 30'}"
    np.testing.assert_array_equal(errors, expected_error(IID(1), *[(x, 30), (3, x)][over_time]))


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--c 0", 2, "--c: must be a number > 0"),
        ("--c 1/0", 2, "--c: must be a number > 0"),
        ("--c 1,5", 2, "--c: must be a number > 0"),
        ("--c nan", 2, "--c: must be a number > 0"),
        ("--c 1e999999999", 2, "out of range"),
        ("--c 1e200", 1, "c must lie between"),
        ("--T 1.5", 2, "--T: must be a whole number"),
        ("--T -1", 2, "--T: must be a whole number"),
        ("--T 1e19", 2, "at most 2**63 - 1"),
        ("--T 0:10", 2, "each part of the range 0:10 must be a whole number >= 1"),
        ("--T 10:1", 2, "from low to high"),
        ("--T 1:10:1", 2, "2 to 10,000 points"),
        ("--T 1:2:3:4", 2, "LOW:HIGH:POINTS"),
        ("--T 1e6:1e9:2000 --N 1e6:1e9:2000", 1, "4,000,000 rows"),
        ("--narration clock", 2, "invalid choice"),
        ("--narration iid --c 2000", 1, "between 0.01 and 1000"),
        ("--narration aligned --reset 0", 1, "--reset tampers with random hands"),
        ("--narration random iid --burst 2", 1, "cannot be combined with --narration iid"),
        ("--reset 0.1 --correlation 0.1", 1, "cannot both be above 0"),
        ("--reset 2", 2, "--reset: must be a number from 0 to 1"),
        ("--reset nan", 2, "--reset: must be a number from 0 to 1"),
        ("--reset 1e-400", 2, "out of range"),
        ("--correlation 1", 1, "from 0 to 0.99"),
        ("--burst 0", 2, "--burst: must be a whole number >= 1"),
        ("--burst 2 --T 1:1e7 --plot figure.png", 1, "T must be at most 1,000,000"),
        ("--c 0.001 --N 1e9 1e10 --plot figure.png", 1, "no log scale can show"),
        ("--json --csv", 2, "not allowed with"),
        ("--js", 2, "unrecognized"),
        ("--plot figure", 1, "ends in .png"),
        ("--plot figure.png --T 5", 1, "needs two values"),
        ("--plot figure.png --N 1:1e9:21 --T 1 2", 1, "at most 20 curves"),
        ("--plot nowhere/figure.svg --T 1 2", 1, "figure.svg: No such file"),
    ],
)
def test_mistakes(command, tmp_path, flags, status, message):
    printed = command(f"curve {flags}", status)
    assert message in printed.err
    assert printed.out == ""
    assert not any(tmp_path.iterdir())
