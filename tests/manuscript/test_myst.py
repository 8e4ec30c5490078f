import nbformat
import pytest

from manuscript import myst
from manuscript.contents import NOTEBOOKS


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_blocks_of_a_page_lose_nothing(path):
    text = myst.prose(nbformat.read(path, 4))
    assert "\n".join(block.source for block in myst.blocks(text)) == text


def test_a_directive_is_taken_apart():
    text = ":::{prf:lemma} A $b$\n:class: c\n:label: thm-d\n\nSo\n\n$$\nx\n$$ (eq-e)\n:::"
    lemma, equation = (block for block in myst.walk(text) if block.label)
    assert lemma == ("prf:lemma", text, "A $b$", "thm-d", "So\n\n$$\nx\n$$ (eq-e)")
    assert (equation.kind, equation.label, equation.body.strip()) == ("equation", "eq-e", "x")


def test_roles_are_found_outside_code_and_formulas():
    text = "[{eq}`a`](x), `` {eq}`b` ``, ${c}`d`$ and {doc}`the\nend <f>`."
    found = [(x.name, x.target, x.text, text[x.start : x.end]) for x in myst.roles(text)]
    assert found == [("eq", "a", "", "{eq}`a`"), ("doc", "f", "the end", "{doc}`the\nend <f>`")]
