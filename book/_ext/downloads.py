"""Serve each notebook as its student edition, and offer Colab and Binder if they can work.

Both open a notebook from a GitHub repository, so the built site is published as a branch.
"""

import re
import shutil
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from classroom.editions import edition
from manuscript import LOCK


def _address(config: Config) -> str:
    return config.html_theme_options.get("repository_url") or ""


def _add_buttons(app: Sphinx, config: Config) -> None:
    if not (address := _address(config).removesuffix("/").removesuffix(".git")):
        return
    if not re.fullmatch(r"https://github\.com/[\w.-]+/[\w.-]+", address):
        raise ConfigError(
            f"repository.url must be https://github.com/OWNER/NAME, not {address}"
        )
    config.html_theme_options.update(
        repository_url=address,
        repository_branch="gh-pages",
        path_to_docs="_sources",
        use_repository_button=True,
        launch_buttons={
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
            "notebook_interface": "jupyterlab",
        },
    )


def _write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    for page in app.env.found_docs:
        if (source := Path(app.env.doc2path(page))).suffix == ".ipynb":
            notebook = edition(source, solutions=False, repository=_address(app.config))
            nbformat.write(notebook, Path(app.outdir, "_sources", f"{page}.ipynb"))
    if address := _address(app.config):
        _prepare_binder(Path(app.outdir), address)


def _prepare_binder(site: Path, address: str) -> None:
    """Binder installs only what the notebooks import, at the versions of the lock."""
    shutil.copy(LOCK, site)
    lines = [
        # PyTorch without CUDA, which is smaller by several gigabytes.
        "--extra-index-url https://download.pytorch.org/whl/cpu",
        f"-c {LOCK.name}",
        "pandas",
        f"santafe[neural,shakespeare] @ git+{address}",
    ]
    (site / "requirements.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")
    (site / "runtime.txt").write_text("python-3.11\n", encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _add_buttons, priority=100)
    app.connect("build-finished", _write_notebooks)
