"""The command as a process: how it starts, and how it stops."""

import os
import signal
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import santafe
from santafe._cli import main

SANTAFE = [sys.executable, "-m", "santafe"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def test_the_entry_point_is_installed():
    (script,) = set(entry_points(group="console_scripts", name="santafe"))
    assert script.load() is main


def test_version_and_help(command):
    assert command("--version").out == f"santafe {santafe.__version__}\n"
    assert "COMMAND" in command("", 2).err
    assert "LOW:HIGH" in command("curve --help").out
    assert "--shard-size" in command("generate --help").out


@pytest.mark.slow
def test_help_loads_no_heavy_library():
    child = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "santafe", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.split("|")[-1].strip() for line in child.stderr.splitlines()}
    assert "santafe._cli" in loaded
    assert not loaded & {"matplotlib", "pandas", "pyarrow", "sympy", "torch"}


@pytest.mark.slow
@posix
@pytest.mark.parametrize("sizes", ["1:10", "1:1e9:5000"])
def test_a_closed_pipe_is_silent(sizes):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        child = subprocess.run(
            [*SANTAFE, "curve", "--N", sizes], stdout=pipe, stderr=subprocess.PIPE
        )
    assert (child.returncode, child.stderr) == (141, b"")


@pytest.mark.slow
@posix
def test_ctrl_c_leaves_no_traceback_and_no_draft(tmp_path):
    with subprocess.Popen(
        [
            *SANTAFE,
            "generate",
            tmp_path,
            "--n",
            "2e8",
            "--shard-size",
            "2e8",
            "--format",
            "csv",
        ],
        stderr=subprocess.PIPE,
        # A background job inherits a deaf ear for Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        printed = b""
        while b"M/200M" not in printed and child.poll() is None:
            printed += child.stderr.read1()
        child.send_signal(signal.SIGINT)
        printed += child.stderr.read()
    assert child.returncode == 130
    assert printed.endswith(b"\nsantafe: interrupted\n")
    assert b"Traceback" not in printed
    assert [path.name for path in tmp_path.iterdir()] == ["_santafe.json"]


@pytest.mark.slow
@posix
@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    import resource

    with (tmp_path / "full.csv").open("wb") as file:
        child = subprocess.run(
            [*SANTAFE, "curve", "--csv", "--N", "1:1e6:100"],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (child.returncode, child.stderr) == (1, b"santafe: error: File too large\n")
    assert (tmp_path / "full.csv").read_text().startswith("narration,c,N")
