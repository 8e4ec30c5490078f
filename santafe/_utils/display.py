"""Paragraphs and tables, for a terminal and for a notebook."""

import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

_WIDTH = 88


class Paragraph(NamedTuple):
    """Prose, which a terminal shows wrapped and after a blank line."""

    words: str

    def text(self) -> str:
        return f"\n{textwrap.fill(self.words, _WIDTH)}"

    def html(self) -> str:
        return f"<p>{escape(self.words)}</p>"


class Line(Paragraph):
    """Prose that a terminal shows as it is."""

    def text(self) -> str:
        return self.words


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)

    def html(self) -> str:
        head = _html_row(self.header, "th")
        body = "".join(_html_row(row, "td") for row in self.rows)
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


class Verbatim(Paragraph):
    """Lines that keep their breaks in a notebook too."""

    def text(self) -> str:
        return self.words

    def html(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(self.words)}</pre>'


Block = Paragraph | Table


def _html_row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(block.text() for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    # The classes keep MathJax from typesetting a header such as $x$.
    inner = "\n".join(block.html() for block in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{inner}\n</div>'


def short_repr(kind: str, **fields: object) -> str:
    """Like a dataclass's, with floats to four figures."""
    shown = (
        f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
        for name, value in fields.items()
    )
    return f"{kind}({', '.join(shown)})"
