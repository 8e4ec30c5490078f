import re
import subprocess
import sys

import nbformat
import pytest
import yaml
from playwright.sync_api import expect

from classroom.editions import edition
from classroom.numbering import targets
from manuscript import LOCK, ROOT
from manuscript.claims import read_claims
from manuscript.contents import CHAPTERS, PAGES

# All the text that a reader can unfold, but for code and typeset formulas.
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, style, mjx-container").forEach((x) => x.remove());
    return article.textContent;
}"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_offline_on_a_phone(visit, name):
    page = visit(f"{name}.html", phone=True)
    prose = page.evaluate(PROSE)
    assert len(prose) > 500
    assert not re.findall(r".{0,30}(?:\\[a-zA-Z(\[]|\$|:::|\{[a-z:]+\}).{0,30}", prose)
    # MathJax shows a command that it does not know in red.
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for image in page.locator("article img").all():
        assert image.evaluate("x => x.naturalWidth") > 0
        squash = "x => Math.abs(x.height - (x.width * x.naturalHeight) / x.naturalWidth)"
        assert image.evaluate(squash) < 3
        assert len(image.get_attribute("alt").split()) > 5
        assert image.evaluate(
            "x => x.closest('figure').querySelector('.caption-text').innerText"
        )


def test_the_front_door_leads_to_the_book(visit):
    expect(visit("index.html").locator("article h1")).to_contain_text(
        "Scaling Laws from a Clock"
    )


def test_the_phone_menu_opens(visit):
    page = visit("book/index.html", phone=True)
    link = page.locator(".bd-docs-nav").get_by_role("link", name="Waiting times")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").first.click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("Waiting times")


@pytest.mark.parametrize(
    ("word", "found"), [("Kac", "07-waiting-times"), ("actionlint", "manual/publishing")]
)
def test_search_finds_the_chapters_and_the_manual(visit, word, found):
    page = visit("book/index.html")
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").first.fill(word)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/search.html?q={word}")
    expect(page.locator(f"#search-results a[href*='{found}']").first).to_be_visible()


def test_dark_mode_follows_the_reader(visit):
    page = visit("book/08-scaling-law.html", color_scheme="dark")

    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"x => getComputedStyle(x).{style}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    assert brightness("body", "backgroundColor") < 50
    for text in "article p", ".caption-text", ".live", "table.dataframe td", "mjx-container":
        assert brightness(text, "color") > 150, text


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_offers_its_notebook_with_the_same_numbers(site, path):
    html = (site / "book" / f"{path.stem}.html").read_text()
    link = re.search(r'href="(\S+)"[^>]*btn-download-source-button', html)[1]
    assert nbformat.read(site / "book" / link, 4) == edition(path, solutions=False)
    assert (
        "colab.research" not in html
        or yaml.safe_load((ROOT / "_config.yml").read_text())["repository"]["url"]
    )
    for label, (page, kind, number) in targets().items():
        if page == path.stem:
            anchor = f"equation-{label}" if kind == "Equation" else label
            shown = rf'id="{anchor}".*?class="(?:caption-number|eqno)">\D*([\d.]*\d+\.\d+)'
            assert re.search(shown, html, re.DOTALL)[1] == number, label


def test_the_appendix_has_every_claim(site):
    html = (site / "book" / "claims.html").read_text()
    for path in CHAPTERS:
        for claim in read_claims(nbformat.read(path, 4)):
            assert f'{path.stem}.html#{claim.label}"' in html


def test_one_address_brings_colab_and_binder(tmp_path):
    config = yaml.safe_load((ROOT / "_config.yml").read_text())
    config["repository"]["url"] = "https://github.com/OWNER/NAME.git"
    extensions = config["sphinx"]["local_extensions"]
    extensions.update(dict.fromkeys(extensions, str(ROOT)))
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/06-frequencies\n")
    build = "from jupyter_book.cli.main import main; main()"
    options = "--config", "_config.yml", "--toc", tmp_path / "_toc.yml", "--path-output", "."
    command = [sys.executable, "-c", build, "build", ROOT, *options]
    subprocess.run(command, cwd=tmp_path, check=True)

    notebook = "_sources/book/06-frequencies.ipynb"
    html = (tmp_path / "_build/html/book/06-frequencies.html").read_text()
    assert f"colab.research.google.com/github/OWNER/NAME/blob/gh-pages/{notebook}" in html
    assert f"mybinder.org/v2/gh/OWNER/NAME/gh-pages?urlpath=lab/tree/{notebook}" in html
    install = nbformat.read(tmp_path / "_build/html" / notebook, 4).cells[1].source
    assert "santafe @ git+https://github.com/OWNER/NAME" in install
    wanted = (tmp_path / "_build/html/requirements.txt").read_text().splitlines()
    assert "santafe[neural,shakespeare] @ git+https://github.com/OWNER/NAME" in wanted
    assert f"-c {LOCK.name}" in wanted
    assert (tmp_path / "_build/html" / LOCK.name).read_bytes() == LOCK.read_bytes()
