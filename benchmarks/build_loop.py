"""Time the start and the loop of edits, in a fresh clone of the last commit.

It needs only Python, git and make. Run it on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent


def timed(step: str, target: str, clone: Path, **settings: str) -> float:
    """Run `make target`, and print a row of the table."""
    # Empty caches beside the clone, as on a newcomer's machine.
    caches = {name: str(clone.parent / name) for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR")}
    start, before = time.perf_counter(), os.times()
    result = subprocess.run(
        ["make", target],
        cwd=clone,
        env=os.environ | caches | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode:
        sys.exit(f"{result.stdout[-8000:]}\n`make {target}` failed at the step: {step}")
    seconds, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"| {step} | `make {target}` | {seconds:.1f} | {cpu:.1f} |", flush=True)
    return seconds


def append(chapter: Path, cell_type: str, line: str) -> None:
    notebook = json.loads(chapter.read_text(encoding="utf-8"))
    cell = next(cell for cell in notebook["cells"] if cell["cell_type"] == cell_type)
    cell["source"].append(f"\n\n{line}")
    chapter.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapter", default="14-real-networks", help="the one to edit")
    parser.add_argument("--test", action="store_true", help="time `make test` too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        if not (chapter := clone / "book" / f"{options.chapter}.ipynb").exists():
            parser.error(f"there is no chapter {options.chapter}")
        original = chapter.read_bytes()

        print("| step | command | seconds | CPU seconds |\n|---|---|---|---|")
        start = timed("install", ".venv/installed", clone) + timed("first build", "book", clone)
        print(f"| a fresh clone to a built book | both | {start:.1f} | |")
        timed("no change", "book", clone)
        append(chapter, "markdown", "One more sentence.")
        timed("prose edited", "book", clone)
        append(chapter, "code", "# One more comment.")
        timed(f"code edited, in {options.chapter}", "book", clone)

        chapter.write_bytes(original)
        timed("nothing compiled", "check", clone, NUMBA_CACHE_DIR=str(Path(folder, "numba")))
        if options.test:
            timed("every test", "test", clone)


if __name__ == "__main__":
    main()
