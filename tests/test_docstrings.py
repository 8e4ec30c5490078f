"""Every public object is documented, and every example runs as a reader would paste it."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from numpydoc.docscrape import NumpyDocString

import santafe

ROOT = Path(__file__).parent.parent
MODULES = ["santafe", *(x.name for x in pkgutil.walk_packages(santafe.__path__, "santafe."))]
PAGES = [ROOT / "README.md", *sorted((ROOT / "book" / "manual").glob("*.md"))]


def public_objects():
    for module in (importlib.import_module(name) for name in MODULES if "._" not in name):
        for name in module.__all__:
            if inspect.isfunction(found := getattr(module, name)):
                yield f"{module.__name__}.{name}", found
            elif inspect.isclass(found):
                yield f"{module.__name__}.{name}", found
                yield from methods(found, f"{module.__name__}.{name}")


def methods(kind, prefix):
    """An override that adds no docstring is documented by the method that it replaces."""
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        public = name == "__call__" or not name.startswith("_")
        if public and method.__module__.startswith("santafe"):
            yield f"{prefix}.{name}", method


PUBLIC = dict(public_objects())


def described(entries):
    """Names, as in `N, T : int`, that have both a type and a description."""
    complete = (entry for entry in entries if entry.type and entry.desc)
    return {name.strip(" *\\") for entry in complete for name in entry.name.split(",")}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_object_is_documented(name):
    found = PUBLIC[name]
    text = NumpyDocString(inspect.getdoc(found) or "")
    assert text["Summary"]
    assert ">>>" in "".join(text["Examples"]), "it needs an example"
    assert "".join(text["References"]).strip(), "it needs its chapter or paper"
    if inspect.isclass(found) and issubclass(found, Exception):
        return
    signature = inspect.signature(found)
    arguments = {x for x in signature.parameters if x != "self" and not x.startswith("_")}
    assert described(text["Parameters"]) <= arguments
    assert arguments <= described([*text["Parameters"], *text["Attributes"]])
    if inspect.isfunction(found) and signature.return_annotation not in (None, "None"):
        assert signature.return_annotation is not signature.empty
        result = inspect.formatannotation(signature.return_annotation)
        assert not re.fullmatch(r"'?(tuple\[)?((typing\.)?Any(, )?)+\]?'?", result)
        assert [entry for entry in [*text["Returns"], *text["Yields"]] if entry.desc]


def examples():
    for name in MODULES:
        # With no names but those that the example itself imports.
        tests = doctest.DocTestFinder().find(importlib.import_module(name), globs={})
        yield from (test for test in tests if test.examples)
    for page in PAGES:
        text = re.sub(r"^```.*", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
        test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        if test.examples:
            yield pytest.param(test, marks=pytest.mark.slow)


@pytest.mark.parametrize("example", list(examples()), ids=lambda example: example.name)
def test_an_example_runs_as_pasted(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    try:
        failed, attempted = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    finally:
        plt.close("all")
    assert not failed, "".join(report)
    assert attempted == len(example.examples), "no line of an example may be skipped"
