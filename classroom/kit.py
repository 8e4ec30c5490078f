"""Write the two editions to a folder, without losing anyone's work in it."""

import hashlib
import json
from pathlib import Path

import nbformat

from classroom.editions import edition
from classroom.handouts import handout
from classroom.puzzles import LABS, puzzle
from manuscript.contents import NOTEBOOKS

_PRACTICE = "practice"


def write_kit(folder: Path) -> list[Path]:
    """Returns the files that were left alone, because they had been changed."""
    record = folder / ".written.json"
    written = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    kept = []
    for name, contents in _files().items():
        path = folder / name
        if path.exists() and _digest(path.read_bytes()) != written.get(name):
            kept.append(path)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        written[name] = _digest(contents)
    record.write_text(json.dumps(written, indent=1), encoding="utf-8")
    return kept


def _files() -> dict[str, bytes]:
    files = {}
    for name, solutions in ("student", False), ("solutions", True):
        for path in NOTEBOOKS:
            files[f"{name}/{path.name}"] = nbformat.writes(edition(path, solutions)).encode()
        for lab in LABS:
            data, key = puzzle(lab, _PRACTICE, secret=_PRACTICE)
            notebook = handout(lab, _PRACTICE, solutions=solutions)
            files[f"{name}/labs/{lab}.ipynb"] = nbformat.writes(notebook).encode()
            files[f"{name}/labs/{lab}.npz"] = data
            if solutions:
                files[f"{name}/labs/{lab}.json"] = key
    return files


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
