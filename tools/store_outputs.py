"""Store notebooks' text outputs, without the images, for nbval to compare.

Run it as `python -m tools.store_outputs [NOTEBOOK ...]`. The book reuses these runs.
"""

import sys
from pathlib import Path

import nbformat

from manuscript.contents import NOTEBOOKS
from manuscript.execution import OutputCache


def store(path: Path, cache: OutputCache) -> None:
    notebook = cache.fill(path, nbformat.read(path, 4))
    notebook.metadata.language_info.pop("version", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {k: v for k, v in output.data.items() if k.startswith("text/")}
                output.metadata = {}
    # Untouched, the file keeps its date, and its page is not read again.
    if notebook != nbformat.read(path, 4):
        nbformat.write(notebook, path)


def main(paths: list[Path]) -> int:
    cache = OutputCache()
    failures = {run.path: run.failure for run in cache.refresh(paths) if run.failure}
    for path in paths:
        if path in failures:
            print(f"{path.name} failed: {failures[path]}", file=sys.stderr)
        else:
            store(path, cache)
            print("stored", path.name)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]] or NOTEBOOKS))
