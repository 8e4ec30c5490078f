"""Give Sphinx each notebook with the outputs of a run of today's code."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from manuscript.contents import NOTEBOOKS
from manuscript.execution import OutputCache

_LOG = logging.getLogger(__name__)


class NotebookError(SphinxError):
    category = "Notebook error"


def setup(app: Sphinx) -> None:
    cache = OutputCache()

    def run(app: Sphinx) -> None:
        failed = []
        for path, seconds, failure in cache.refresh(NOTEBOOKS):
            _LOG.info("%s %s in %.0f s", path.name, "failed" if failure else "ran", seconds)
            if failure:
                _LOG.info("%s", failure)
                failed.append(path.name)
        if failed:
            raise NotebookError(f"{', '.join(failed)} failed; the causes are above")

    def fill(app: Sphinx, page: str, source: list[str]) -> None:
        if (path := Path(app.env.doc2path(page))).suffix == ".ipynb":
            source[0] = nbformat.writes(cache.fill(path, nbformat.reads(source[0], 4)))

    app.connect("builder-inited", run)
    app.connect("source-read", fill)
