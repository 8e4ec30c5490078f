"""Drop the scripts of Thebe. We do not use it, and they load twice and raise an error."""

from typing import Any

from sphinx.application import Sphinx


def _drop(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body')}"
    ]


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _drop)
