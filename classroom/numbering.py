"""The number that the book gives to each result, exercise, figure and equation."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import nbformat

from classroom import BOOK

_LABELLED = re.compile(
    r"^:::\{(?:prf:)?(\w+)\}.*\n:label: (\S+)|^\$\$ \((\S+)\)$", re.MULTILINE
)
_RESULTS = {"corollary", "lemma", "observation", "proposition", "theorem"}


class Target(NamedTuple):
    page: str
    kind: str
    number: str


@cache
def targets() -> dict[str, Target]:
    found = {}
    for path in sorted(BOOK.glob("*.ipynb")):
        prefix = f"{int(path.name[:2])}." if path.name[0].isdigit() else ""
        counts: Counter[str] = Counter()
        for cell in nbformat.read(path, 4).cells:
            for kind, label in _labels(cell):
                counter = "theorem" if kind in _RESULTS else kind
                counts[counter] += 1
                found[label] = Target(path.stem, kind.title(), f"{prefix}{counts[counter]}")
    return found


def _labels(cell: nbformat.NotebookNode) -> list[tuple[str, str]]:
    if figure := cell.metadata.get("mystnb", {}).get("figure"):
        return [("figure", figure["name"])]
    return [
        (kind or "equation", label or equation)
        for kind, label, equation in _LABELLED.findall(cell.source)
    ]
