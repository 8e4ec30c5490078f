"""Decide what an incremental build must read and write.

Sphinx writes only what it has read, which would leave old numbers and titles in other pages'
links. And it warns only once, so a faulty page would pass at the second attempt.
"""

import json
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from manuscript import BOOK, LOCK, ROOT
from manuscript.execution import fingerprint

# A change to any of these may show on any page.
_COMMON = [
    LOCK,
    BOOK / "_ext",
    BOOK / "_static",
    BOOK / "references.bib",
    *(ROOT / name for name in ("_config.yml", "_toc.yml", "manuscript", "santafe")),
]


def _outline(page: nodes.document) -> str:
    """All that another page can show of this one: anchors, titles, captions and citations."""
    parts = []
    for node in page.findall(nodes.Element):
        if isinstance(node, nodes.title | nodes.caption | nodes.rubric | nodes.term):
            parts.append(node.pformat())
        elif node["ids"] or node.get("label"):
            details = (node.get(name) for name in ("ids", "label", "title", "reftarget"))
            parts.append(repr([node.tagname, *details]))
    return "\n".join(parts)


class _Record:
    """What the last build read. There is none unless that build was free of warnings."""

    def __init__(self, app: Sphinx) -> None:
        self._file = Path(app.doctreedir, "record.json")
        self._sources: dict[str, str] = {}
        self._outlines: dict[str, str] = {}
        self._write_all = False

    def pages_to_read(self, app: Sphinx, env: BuildEnvironment, *known: set[str]) -> list[str]:
        before = {}
        if self._file.exists():
            before, self._outlines = json.loads(self._file.read_text(encoding="utf-8"))
            self._file.unlink()
        common = app.builder.name + fingerprint(*_COMMON)
        self._sources = {x: common + fingerprint(Path(env.doc2path(x))) for x in env.found_docs}
        return [page for page, source in self._sources.items() if source != before.get(page)]

    def note_outline(self, app: Sphinx, page: nodes.document) -> None:
        outline = _outline(page)
        self._write_all |= outline != self._outlines.get(app.env.docname)
        self._outlines[app.env.docname] = outline

    def pages_to_write(self, app: Sphinx, env: BuildEnvironment) -> set[str]:
        return env.found_docs if self._write_all else set()

    def keep(self, app: Sphinx, error: Exception | None) -> None:
        if not error and not app._warncount:
            self._file.write_text(json.dumps([self._sources, self._outlines]), encoding="utf-8")


def setup(app: Sphinx) -> None:
    record = _Record(app)
    app.connect("env-get-outdated", record.pages_to_read)
    app.connect("doctree-read", record.note_outline, priority=900)
    app.connect("env-updated", record.pages_to_write)
    app.connect("build-finished", record.keep, priority=900)
