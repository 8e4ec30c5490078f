"""Measure speed as ratios, and memory and start-up as they are. Run it on a quiet machine."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numba

HERE = Path(__file__).parent


def measure(script: str, *arguments: object, **environment: object) -> Any:
    """The JSON that a script prints, in a process of its own."""
    command = [sys.executable, str(HERE / script), *map(str, arguments)]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    return json.loads(subprocess.check_output(command, env=variables))


def table(*rows: tuple[str, ...]) -> None:
    print()
    for row in rows[0], ("---",) * len(rows[0]), *rows[1:]:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    threads = numba.config.NUMBA_NUM_THREADS
    print(platform.platform(), "Python", platform.python_version(), "Numba", numba.__version__)

    many, one = (measure("speed.py", NUMBA_NUM_THREADS=n) for n in (threads, 1))
    table(
        ("work", "against", f"{threads} threads", "1 thread"),
        *((*row[:2], row[2], alone[2]) for row, alone in zip(many, one, strict=True)),
    )

    streams = ("1e10 pairs, c = 1", 1, 1e10), ("1e9 pairs, c = 9", 9, 1e9)
    table(
        ("stream", f"{threads} threads", "1 thread"),
        *(
            (name, *(measure("stream.py", *work, NUMBA_NUM_THREADS=n) for n in (threads, 1)))
            for name, *work in streams
        ),
    )

    with tempfile.TemporaryDirectory() as cache:
        starts = [measure("first_call.py", NUMBA_CACHE_DIR=cache) for _ in range(2)]
    table(("cache", "import", "first `sample`"), ("cold", *starts[0]), ("warm", *starts[1]))

    for script in "power_law.py", "scaling_fit.py", "text.py":
        print(flush=True)
        subprocess.run([sys.executable, HERE / script], check=True)


if __name__ == "__main__":
    main()
