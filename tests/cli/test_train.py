import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy import stats

from santafe._network_registry import NETWORKS
from santafe.neural import _sweep

QUICK = "train --width 4 --digits 2 --quiet"


def rows(path):
    with open(path) as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_the_lstm_finds_the_exponent_of_the_theory(command):
    result = json.loads(command("train --model lstm --c 1 --seed 0 --json").out)
    assert result["gamma_T"] == pytest.approx(0.5, abs=0.1)
    assert result["gamma_N"] is None
    assert {run["epochs"] for run in result["runs"]} == {1}
    assert not list(Path().iterdir())


def test_the_exponents_are_the_slopes_at_the_largest_N_and_T(command):
    result = json.loads(command(f"{QUICK} --c 2 --width 8 --T 32:512:3 --seed 1 2 --json").out)
    N, T, loss = (
        np.log([run[key] for run in result["runs"]]).reshape(2, 2, 3)
        for key in ("N", "T", "loss")
    )
    (curve,) = result["curves"]
    for key, x, y in ("gamma_T", T[1], loss[1]), ("gamma_N", N[..., 2].T, loss[..., 2].T):
        gammas = [-np.polyfit(*points, 1)[0] for points in zip(x, y, strict=True)]
        assert result[key] == curve[key] == pytest.approx(np.mean(gammas))
        assert curve[f"{key}_standard_error"] == pytest.approx(np.ptp(gammas) / 2)
    assert (curve["gamma_T_theory"], curve["gamma_N_theory"]) == (1 / 3, 1 / 2)


@pytest.mark.slow
def test_several_curves_have_no_single_exponent(command):
    line = f"{QUICK} --model {' '.join(NETWORKS)} --c 1 1/2 --T 8 64 --json --out r.csv"
    result = json.loads(command(line).out)
    assert result["gamma_T"] is None
    curves = [(curve["model"], curve["c"]) for curve in result["curves"]]
    assert curves == [(model, c) for model in NETWORKS for c in (1, 0.5)]
    assert [float(row["loss"]) for row in rows("r.csv")] == [r["loss"] for r in result["runs"]]


def test_the_printed_tables_and_the_progress_bar(command):
    printed = command("train --width 4 --T 64 640 --seed 0 1")
    lines = [line.split() for line in printed.out.splitlines()]
    assert lines[2][:4] == ["lstm", "1", "331", "640"]
    assert lines[-1][:3] + lines[-1][4::2] == ["lstm", "1", "gamma_T", "+-", "0.500"]
    assert "22/22" in printed.err
    printed = command(f"{QUICK} --T 64")
    assert "No exponent" in printed.out
    assert not printed.err


def test_an_exponent_from_two_points_says_that_it_has_no_uncertainty(command):
    line = "train --quiet --T 256 512 --out runs.csv"
    assert "gamma_T: no uncertainty: a line fits any two points" in command(line).out
    result = json.loads(command(f"{line} --json").out)
    for keys in result, *result["curves"]:
        assert keys["gamma_T_standard_error"] is keys["gamma_T_standard_error_from"] is None
        assert "two points" in keys["gamma_T_note"]
        assert "two values of N" in keys["gamma_N_note"]
    assert list(result["runs"][0]) == list(rows("runs.csv")[0])[:-1]

    assert "from scatter about the line" in command(f"{line} --T 128").out
    result = json.loads(command(f"{line} --T 128 --json").out)
    x, y = np.log([[run[key] for run in result["runs"]] for key in ("T", "loss")])
    assert result["gamma_T_standard_error"] == pytest.approx(stats.linregress(x, y).stderr)
    assert (result["gamma_T_standard_error_from"], result["gamma_T_note"]) == ("scatter", None)


def test_each_number_of_epochs_is_a_curve(command):
    line = f"{QUICK} --T 32 64 --epochs 1 3 --out runs.csv"
    result = json.loads(command(f"{line} --json").out)
    assert [curve["epochs"] for curve in result["curves"]] == [1, 3]
    assert result["gamma_T"] is None
    lines = [line.split() for line in command(line).out.splitlines()]
    assert lines[0][:3] == lines[-3][:3] == ["model", "c", "epochs"]
    assert [line[2] for line in lines[1:5] + lines[-2:]] == list("113313")


@pytest.mark.slow
def test_fit_reads_the_table(command):
    command(f"{QUICK} --width 5 6 --T 16:128:4 --out runs.csv")
    printed = command("fit runs.csv --resamples 100").out
    assert "12 runs: N from 'N', D from 'T', loss from 'loss'" in printed


@pytest.mark.slow
def test_a_killed_sweep_resumes(command, monkeypatch):
    line = f"{QUICK} --T 64 128 20000 --json"
    table = Path("runs.csv")
    with subprocess.Popen(
        [sys.executable, "-m", "santafe", *line.split(), "--out", table]
    ) as child:
        while child.poll() is None and not (table.exists() and len(rows(table)) >= 2):
            time.sleep(0.005)
        child.kill()
    kept = table.read_text()
    assert [row["T"] for row in rows(table)] == ["64", "128"]

    expected, trained, real = command(line).out, [], _sweep._run
    monkeypatch.setattr(_sweep, "_run", lambda job, *a: trained.append(job) or real(job, *a))
    assert command(f"{line} --out runs.csv").out == expected
    assert [job.settings["T"] for job in trained] == [20000]
    assert table.read_text().startswith(kept)
    assert len(rows(table)) == 3


def test_a_table_of_other_settings_is_left_alone(command):
    command(f"{QUICK} --T 64 --out runs.csv")
    before = Path("runs.csv").read_bytes()
    assert "epochs = 2" in command(f"{QUICK} --T 64 --epochs 2 --out runs.csv", 1).err
    assert Path("runs.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--model gru", 2, "invalid choice"),
        ("--T 1.5", 2, "whole number"),
        ("--T inf", 1, "--T must be finite"),
        ("--N 1e3 --width 8", 2, "not allowed"),
        ("--rate 0", 1, "rate must be"),
        ("--threads 1e6", 1, "--threads"),
        ("--out .", 1, "not the table of a sweep"),
        ("--out nowhere/runs.csv", 1, "No such file"),
    ],
)
def test_mistakes(command, flags, status, message):
    assert message in command(f"train {flags}", status).err


@pytest.mark.parametrize("device", ["cuda:99", "mps", "xpu:99"])
def test_a_missing_device(command, device):
    if device == "mps" and torch.backends.mps.is_available():
        pytest.skip("this machine has it")
    printed = command(f"train --device {device} --out runs.csv", 1)
    assert f"{device} is not available here; use cpu" in printed.err
    assert len(printed.err.splitlines()) == 1
    assert not Path("runs.csv").exists()


@pytest.mark.slow
def test_the_help_lists_the_registry_without_pytorch(run_python):
    program = """
        import sys
        sys.modules["torch"] = None
        from santafe._network_registry import NETWORKS
        NETWORKS["gru"] = "a.module:GRU"
        from santafe._cli import main
        main(["train", "--help"])
    """
    assert "transformer, albert, gru" in run_python(program, COLUMNS="200")


@pytest.mark.slow
def test_no_pytorch(run_python):
    program = """
        import sys
        sys.modules["torch"], sys.stderr = None, sys.stdout
        from santafe._cli import main
        assert main(["train"]) == 1
    """
    assert "pip install torch" in run_python(program)
