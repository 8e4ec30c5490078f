"""Turn the book's MyST into Markdown that any notebook viewer shows.

jupyterlab-myst sees one notebook at a time, and so cannot resolve a citation, a figure or a
result of another chapter. Colab and VS Code read no MyST at all.
"""

from functools import cache

import nbformat

from classroom.citations import cite
from classroom.numbering import targets
from manuscript import myst
from manuscript.contents import source


def plain(text: str, page: str) -> str:
    """The prose `text`, which stands on `page`."""
    return "\n".join(_block(block, page) for block in myst.blocks(text))


def name(label: str) -> str:
    return f"{targets()[label].kind} {targets()[label].number}"


def _block(block: myst.Block, page: str) -> str:
    if block.kind == "code":
        return block.source
    if block.kind in ("prose", "heading"):
        return _inline(block.source, page)
    if block.kind == "equation":
        tag = f" \\tag{{{targets()[block.label].number}}}" if block.label else ""
        # On one line, or the marks of a quotation would end up inside the formula.
        return f"$$ {' '.join(block.body.split())}{tag} $$"
    title, body = _inline(block.title, page), plain(block.body, page)
    if block.kind == "prf:proof":
        return f"*Proof.* {body} ∎"
    if not block.label:
        raise ValueError(f"{page} has a block {block.kind}, with no label and so no plain form")
    if block.kind == "exercise":
        return f"### {name(block.label)}: {title}\n\n{body}"
    lines = [f"**{name(block.label)} ({title})**", "", *body.splitlines()]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _inline(text: str, page: str) -> str:
    # From the end, so that the positions of the other roles hold.
    for role in reversed(list(myst.roles(text))):
        text = text[: role.start] + _role(role, page) + text[role.end :]
    return text


def _role(role: myst.Role, page: str) -> str:
    if role.name in ("cite:p", "cite:t"):
        return cite(role.target, in_text=role.name == "cite:t")
    if role.name == "doc":
        return _link(role.text or _title(role.target), role.target, page)
    if role.name == "eq":
        return f"({targets()[role.target].number})"
    if role.name in ("numref", "prf:ref", "ref"):
        return _link(role.text or name(role.target), targets()[role.target].page, page)
    raise ValueError(f"{page} uses the role {role.name}, which has no plain form")


@cache
def _title(page: str) -> str:
    text = (path := source(f"book/{page}")).read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        text = myst.prose(nbformat.reads(text, 4))
    return next(block.title for block in myst.blocks(text) if block.kind == "heading")


def _link(text: str, destination: str, page: str) -> str:
    elsewhere = destination != page and source(f"book/{destination}").suffix == ".ipynb"
    return f"[{text}]({destination}.ipynb)" if elsewhere else text
