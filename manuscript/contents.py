"""The book's pages, in the order of _toc.yml."""

from pathlib import Path, PurePath

import yaml

from manuscript import ROOT


def source(page: str) -> Path:
    """The file of a page that is named as in _toc.yml."""
    notebook = ROOT / f"{page}.ipynb"
    return notebook if notebook.exists() else notebook.with_suffix(".md")


def chapter_number(page: str | PurePath) -> int | None:
    """A chapter's name begins with its number, as in `07-waiting-times`."""
    start = PurePath(page).name.partition("-")[0]
    return int(start) if start.isdecimal() else None


def _pages() -> list[str]:
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    return [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]


PAGES = _pages()
NOTEBOOKS = [path for path in map(source, PAGES) if path.suffix == ".ipynb"]
CHAPTERS = [path for path in NOTEBOOKS if chapter_number(path)]
