"""These tests take the site and the PDF that `make book pdf` has built."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from manuscript import ROOT


@pytest.fixture(scope="session")
def site():
    assert (ROOT / "_build/html/index.html").exists(), "run `make book`"
    return ROOT / "_build/html"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on the path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, site):
    """Opens a page from its folder. An error or a failed or outside request is a fault."""
    faults, contexts = [], []

    def note_request(request):
        if not request.url.startswith((site.as_uri(), "data:")):
            faults.append(f"outside: {request.url}")

    def open_page(name, phone=False, **options):
        size = {"width": 375, "height": 700} if phone else {"width": 1400, "height": 900}
        contexts.append(browser.new_context(viewport=size, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", note_request)
        page.on("requestfailed", lambda request: faults.append(f"failed: {request.url}"))
        page.on("pageerror", lambda error: faults.append(f"error: {error}"))
        page.goto(f"{site.as_uri()}/{name}")
        page.locator("article").wait_for()
        page.wait_for_load_state()
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
