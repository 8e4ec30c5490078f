"""Tables of strings, laid out for a terminal or a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

#: The first row is the header.
Table = Sequence[Sequence[str]]


def aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in table)


def html_table(table: Table) -> str:
    header, *rows = table
    # MathJax would take the text between two dollar signs for a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{_row(header, "<th>{}</th>")}'
        f"</thead><tbody>{''.join(_row(row, '<td><code>{}</code></td>') for row in rows)}"
        "</tbody></table>"
    )


def _row(cells: Iterable[str], template: str) -> str:
    return f"<tr>{''.join(template.format(escape(cell)) for cell in cells)}</tr>"
