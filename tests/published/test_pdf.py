import re
import subprocess

import pytest

from classroom.numbering import targets
from manuscript import ROOT
from manuscript.contents import CHAPTERS, chapter_number

PDF = ROOT / "_build/latex/scaling-laws-from-a-clock.pdf"


def poppler(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def text():
    return poppler("pdftotext", "-layout", PDF, "-")


def test_latex_lost_no_link_letter_or_formula():
    log = PDF.with_suffix(".log").read_text(errors="replace")
    assert not re.findall(r".*(?:undefined|multiply defined|Missing character).*", log)
    overhangs = re.findall(r"Overfull \\hbox \(([\d.]+)pt", log)
    assert max(map(float, overhangs), default=0) < 10


def test_everything_has_its_number_from_the_site(text):
    forms = {"Figure": r"Fig\. {}:", "Equation": r"\({}\)$"}
    for _, kind, number in targets().values():
        form = forms.get(kind, rf"^ *{kind} {{}} \(").format(re.escape(number))
        assert re.search(form, text, re.MULTILINE), (kind, number)
        assert kind != "Exercise" or f"Solution to Exercise {number} " in text


@pytest.mark.parametrize("chapter", [path.stem for path in CHAPTERS])
def test_sections_have_their_numbers_from_the_site(visit, chapter):
    page = visit(f"book/{chapter}.html")
    shown = page.locator("article :is(h2, h3) .section-number").all_text_contents()
    contents = PDF.with_suffix(".toc").read_text(encoding="utf-8")
    # Only the printed chapter gathers its solutions in a last section.
    entry = rf"\\numberline {{({chapter_number(chapter)}\.[\d.]+)}}(?!Solutions)"
    printed = re.findall(r"section\}\{" + entry, contents)
    assert shown
    assert [number.strip(". ") for number in shown] == printed


def test_every_figure_is_printed_and_no_tex(text):
    figures = sum(target.kind == "Figure" for target in targets().values())
    assert (
        len(re.findall(r"^ *\d+ +\d+ image ", poppler("pdfimages", "-list", PDF), re.M))
        == figures
    )
    assert not re.findall(r"\\(?:frac|sum|mathbb|beta|left)|<Figure", text)


def test_the_manual_is_not_printed(text):
    assert "Teaching guide" in text
    assert "actionlint" not in text
