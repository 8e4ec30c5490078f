"""The number that the book gives to each result, exercise, figure and equation."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import nbformat

from manuscript import myst
from manuscript.contents import NOTEBOOKS, chapter_number

_RESULTS = {"corollary", "lemma", "observation", "proposition", "theorem"}


class Target(NamedTuple):
    page: str
    kind: str
    number: str


@cache
def targets() -> dict[str, Target]:
    found = {}
    for path in NOTEBOOKS:
        prefix = f"{chapter}." if (chapter := chapter_number(path)) else ""
        counts: Counter[str] = Counter()
        for cell in nbformat.read(path, 4).cells:
            for kind, label in _labels(cell):
                counter = "theorem" if kind in _RESULTS else kind
                counts[counter] += 1
                found[label] = Target(path.stem, kind.title(), f"{prefix}{counts[counter]}")
    return found


def _labels(cell: nbformat.NotebookNode) -> list[tuple[str, str]]:
    if cell.cell_type == "markdown":
        return [
            (x.kind.removeprefix("prf:"), x.label) for x in myst.walk(cell.source) if x.label
        ]
    figure = cell.metadata.get("mystnb", {}).get("figure")
    return [("figure", figure["name"])] if figure else []
