"""Parse MyST into pieces that remember their source, so that the rest can be left as it is."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role.index import myst_role
from nbformat import NotebookNode


class Block(NamedTuple):
    #: "prose", "heading", "code", "equation", or a directive's name.
    kind: str
    source: str
    title: str = ""
    label: str = ""
    body: str = ""


class Role(NamedTuple):
    name: str
    target: str
    #: The words before a <target>, if there are any.
    text: str
    start: int
    end: int


def _located_role(state: StateInline, silent: bool) -> bool:
    """markdown-it keeps no position for what is within a line."""
    start = state.pos
    found = myst_role(state, silent)
    if found and not silent:
        state.tokens[-1].meta["span"] = start, state.pos
    return found


# Only `roles` looks within lines.
_PARSER = MarkdownIt().use(colon_fence_plugin).use(dollarmath_plugin).disable("inline")
_PARSER.inline.ruler.before("backticks", "myst_role", _located_role)


def blocks(text: str) -> Iterator[Block]:
    """The outermost blocks and the blank lines between. Joined by newlines, they are `text`."""
    lines, done, tokens = text.split("\n"), 0, _PARSER.parse(text)
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        if done < start:
            yield Block("prose", "\n".join(lines[done:start]))
        source, done = "\n".join(lines[start:end]), end
        if token.type == "heading_open":
            yield Block("heading", source, title=tokens[index + 1].content)
        else:
            yield _block(token, source)
    if done < len(lines):
        yield Block("prose", "\n".join(lines[done:]))


def _block(token: Token, source: str) -> Block:
    if token.type in ("math_block", "math_block_label"):
        return Block("equation", source, label=token.info, body=token.content)
    if token.type != "colon_fence":
        return Block("code" if token.type in ("fence", "code_block") else "prose", source)
    name, _, title = token.info.partition("}")
    lines = token.content.split("\n")
    options = list(takewhile(lambda line: line.startswith(":"), lines))
    labels = (line.removeprefix(":label:") for line in options if line.startswith(":label:"))
    kind, body = name.lstrip("{"), "\n".join(lines[len(options) :])
    return Block(kind, source, title.strip(), next(labels, "").strip(), body.strip())


def walk(text: str) -> Iterator[Block]:
    """Each block, followed by those inside it."""
    for block in blocks(text):
        yield block
        if block.body and block.kind != "equation":
            yield from walk(block.body)


def roles(paragraph: str) -> Iterator[Role]:
    for token in _PARSER.inline.parse(paragraph, _PARSER, {}, []):
        if token.type == "myst_role":
            text, bracket, target = token.content.rpartition("<")
            target = target.removesuffix(">") if bracket else target
            yield Role(token.meta["name"], target, text.strip(), *token.meta["span"])


def prose(notebook: NotebookNode) -> str:
    """All of a notebook's Markdown cells."""
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
