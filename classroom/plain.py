"""Turn the book's MyST into Markdown that any notebook viewer shows.

jupyterlab-myst sees one notebook at a time, and so cannot resolve a citation, a figure or a
result of another chapter. Colab and VS Code read no MyST at all.
"""

import re

from classroom import BOOK
from classroom.citations import cite
from classroom.numbering import targets

_DISPLAY = re.compile(r"^\$\$\n(.*?)\n\$\$(?: \((\S+)\))?$", re.MULTILINE | re.DOTALL)
_BLOCK = re.compile(
    r"^:::\{(?:prf:)?(\w+)\} *([^\n]*)\n(?::label: (\S+)\n)?(.*?)^:::$",
    re.MULTILINE | re.DOTALL,
)
_ROLE = re.compile(r"\{([a-z:]+)\}`(?:([^`]+) <([^`]+)>|([^`]+))`")


def plain(myst: str, page: str) -> str:
    """The prose `myst`, which stands on `page`."""
    text = _DISPLAY.sub(_display, myst)
    text = _ROLE.sub(lambda role: _role(role[1], role[2], role[3] or role[4], page), text)
    return _BLOCK.sub(_block, text)


def name(label: str) -> str:
    return f"{targets()[label].kind} {targets()[label].number}"


def _display(match: re.Match[str]) -> str:
    tag = f" \\tag{{{targets()[match[2]].number}}}" if match[2] else ""
    # On one line, or the marks of a quotation would end up inside the formula.
    return f"$$ {' '.join(match[1].split())}{tag} $$"


def _block(match: re.Match[str]) -> str:
    kind, title, label, body = match.groups()
    if kind == "proof":
        return f"*Proof.* {body.strip()} ∎"
    if kind == "exercise":
        return f"### {name(label)}: {title}\n\n{body.strip()}"
    lines = [f"**{name(label)} ({title})**", "", *body.strip().splitlines()]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _role(role: str, text: str | None, target: str, page: str) -> str:
    if role in ("cite:p", "cite:t"):
        return cite(target, in_text=role == "cite:t")
    if role == "doc":
        return _link(text or _title(target), target, page)
    if role == "eq":
        return f"({targets()[target].number})"
    if role in ("numref", "prf:ref", "ref"):
        return _link(text or name(target), targets()[target].page, page)
    raise ValueError(f"{page} uses the role {role}, which has no plain form")


def _title(page: str) -> str:
    (path,) = BOOK.glob(f"{page}.*")
    heading = re.search(r'# (.+?)(?:\\n|"|\n)', path.read_text(encoding="utf-8"))
    assert heading
    return heading[1]


def _link(text: str, destination: str, page: str) -> str:
    elsewhere = destination != page and (BOOK / f"{destination}.ipynb").exists()
    return f"[{text}]({destination}.ipynb)" if elsewhere else text
