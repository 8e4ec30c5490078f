"""A second build gives the pages, and the warnings, that a first one would."""

import io

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

pytestmark = pytest.mark.slow

SETTINGS = {"extensions": ["book._ext.incremental"], "html_theme": "basic", "numfig": True}
FIRST = "First\n=====\n\nWords.\n\n.. _part:\n\nA part\n------\n\nMore.\n"
SECOND = "Second\n======\n\nSee :ref:`part`.\n"


def build(folder, **pages):
    """Returns the warnings."""
    for name, text in pages.items():
        (folder / f"{name}.rst").write_text(text)
    places, warnings = (folder / "html", folder / "doctrees"), io.StringIO()
    with docutils_namespace():
        Sphinx(folder, None, *places, "html", SETTINGS, status=None, warning=warnings).build()
    return warnings.getvalue()


@pytest.fixture
def folder(tmp_path):
    index = "Book\n====\n\n.. toctree::\n\n   first\n   second\n"
    assert build(tmp_path, index=index, first=FIRST, second=SECOND) == ""
    return tmp_path


def test_new_prose_is_written_alone(folder):
    second = (folder / "html" / "second.html").stat().st_mtime_ns
    assert build(folder, first=FIRST.replace("Words", "Sentences")) == ""
    assert "Sentences" in (folder / "html" / "first.html").read_text()
    assert (folder / "html" / "second.html").stat().st_mtime_ns == second


def test_a_new_title_reaches_the_links_to_it(folder):
    assert build(folder, first=FIRST.replace("A part", "A bit")) == ""
    assert ">A bit<" in (folder / "html" / "second.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [("_part:", "_other:", "undefined label"), ("Words", "*Words", "without end-string")],
)
def test_a_warning_comes_again(folder, old, new, warning):
    assert warning in build(folder, first=FIRST.replace(old, new))
    assert warning in build(folder)
