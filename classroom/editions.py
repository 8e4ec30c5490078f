"""A chapter as a student's notebook, or as one with the solutions."""

import json
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from classroom.citations import reference
from classroom.plain import name, plain
from manuscript import myst
from manuscript.contents import chapter_number
from santafe.book._key import questions

_GATES = "solution-start", "solution-end"
# Each extra, the module that it brings, and the code that shows a chapter to need it.
_EXTRAS = (
    ("neural", "torch", "import torch"),
    ("shakespeare", "platformdirs", "text.shakespeare("),
)
_HOW_TO_ANSWER = (
    "Under each exercise, put your answer in place of each `...` and run the cell. It tells you"
    " what is right, and gives a hint for the rest. Write a formula with SymPy or in quotes, as"
    ' in `"c / (c + 1)"`.'
)


def edition(path: Path, solutions: bool, repository: str = "") -> NotebookNode:
    """With a `repository`, the notebook begins by installing the package from there."""
    notebook = nbformat.read(path, 4)
    cells = list(_cells(notebook, path.stem, solutions))
    if number := chapter_number(path):
        cells[0].source = cells[0].source.replace("# ", f"# {number}. ", 1)
    if repository:
        cells.insert(1, _install_cell(notebook, repository))
    if cited := _cited(notebook):
        works = sorted({f"- {reference(key)}" for key in cited})
        cells.append(new_markdown_cell("\n".join(["## References", "", *works])))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    notebook.cells = cells
    return notebook


def _cited(notebook: NotebookNode) -> set[str]:
    figures = (cell.metadata.get("mystnb", {}).get("figure", {}) for cell in notebook.cells)
    text = "\n\n".join([myst.prose(notebook), *(each.get("caption", "") for each in figures)])
    paragraphs = (x.source if x.kind == "prose" else x.title for x in myst.walk(text))
    roles = (role for paragraph in paragraphs for role in myst.roles(paragraph))
    return {role.target for role in roles if role.name.startswith("cite:")}


def _cells(notebook: NotebookNode, page: str, solutions: bool) -> Iterator[NotebookNode]:
    hidden = False
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if not hidden:
                yield from _code(cell, page, keep_outputs=solutions)
            continue
        for gate, prose in _split_at_gates(cell.source):
            opens = gate.kind == "solution-start"
            if gate.kind in _GATES:
                hidden = opens and not solutions
            if opens and hidden:
                yield _answer_cell(gate.title)
            elif not hidden and (opens or prose):
                if not solutions:
                    prose = prose.replace("## Exercises", f"## Exercises\n\n{_HOW_TO_ANSWER}")
                yield new_markdown_cell("**Solution.** " * opens + plain(prose, page))


def _split_at_gates(text: str) -> list[tuple[myst.Block, str]]:
    """Each start or end of a solution, with the prose after it. The first is a blank."""
    pieces: list[tuple[myst.Block, list[str]]] = [(myst.Block("prose", ""), [])]
    for block in myst.blocks(text):
        if block.kind in _GATES:
            pieces.append((block, []))
        else:
            pieces[-1][1].append(block.source)
    return [(gate, "\n".join(sources).strip()) for gate, sources in pieces]


def _code(cell: NotebookNode, page: str, keep_outputs: bool) -> Iterator[NotebookNode]:
    shown = new_code_cell(cell.source)
    if keep_outputs:
        shown.outputs, shown.execution_count = cell.outputs, cell.execution_count
    yield shown
    if figure := cell.metadata.get("mystnb", {}).get("figure"):
        shown.metadata.jupyter = {"source_hidden": True}
        yield new_markdown_cell(f"**{name(figure['name'])}.** {plain(figure['caption'], page)}")


def _answer_cell(label: str) -> NotebookNode:
    blanks = [f"    {key}=...,  # {each.ask}" for key, each in questions(label).items()]
    lines = ["# Work here.", "", "book.check(", f'    "{label}",', *blanks, ")"]
    return new_code_cell("\n".join(lines))


def _install_cell(notebook: NotebookNode, repository: str) -> NotebookNode:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    needed = {extra: module for extra, module, sign in _EXTRAS if sign in code}
    package = f"santafe[{','.join(needed)}]" if needed else "santafe"
    modules = json.dumps(["santafe", "pandas", *needed.values()])
    return new_code_cell(
        "from importlib.util import find_spec\n\n"
        f"if not all(map(find_spec, {modules})):\n"
        f'    %pip install --quiet pandas "{package} @ git+{repository}"'
    )
