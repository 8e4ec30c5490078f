"""Link each numbered result to the cells that check it. The directive `claims` lists them."""

import nbformat
from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from manuscript.claims import read_claims
from manuscript.contents import CHAPTERS, chapter_number


def _anchor(label: str, index: int) -> str:
    return f"check-{label}-{index + 1}"


def _link_checks(app: Sphinx, doctree: nodes.document) -> None:
    """Give each check an anchor, and each result a link to it."""
    labels = app.env.get_domain("std").anonlabels
    anchors: dict[str, list[str]] = {}
    for cell in doctree.findall(nodes.container):
        for name in cell["classes"]:
            if name.startswith("tag_check-"):
                found = anchors.setdefault(label := name.removeprefix("tag_check-"), [])
                found.append(_anchor(label, len(found)))
                cell["ids"].append(found[-1])
                labels[found[-1]] = app.env.docname, found[-1]
    for result in doctree.findall(lambda node: isinstance(node, nodes.Admonition)):
        if found := anchors.get(result.get("label"), []):
            standing = list(result.findall(nodes.paragraph))[-1]
            for index, anchor in enumerate(found):
                text = "Check" if len(found) == 1 else f"Check\u00a0{index + 1}"
                standing += [nodes.Text(" · " if index else " "), _link(text, anchor)]


def _link(text: str, anchor: str) -> nodes.reference:
    return nodes.reference(text, text, refid=anchor, internal=True)


class Claims(SphinxDirective):
    """One table for each chapter beside this page."""

    def run(self) -> list[nodes.Node]:
        lines = []
        for path in CHAPTERS:
            self.env.note_dependency(str(path))
            lines += ["", f"**{chapter_number(path)}. {{doc}}`{path.stem}`**", ""]
            lines += ["| result | subject | standing | cells |", "|---|---|---|---|"]
            for label, title, standing, checks in read_claims(nbformat.read(path, 4)):
                links = (f"{{ref}}`{i + 1} <{_anchor(label, i)}>`" for i in range(checks))
                row = f"{{prf:ref}}`{label}`", title, standing, ", ".join(links)
                lines.append(f"| {' | '.join(row)} |")
        tables = nodes.container(classes=["claims"])
        self.state.nested_parse(StringList(lines), self.content_offset, tables)
        return [tables]


def setup(app: Sphinx) -> None:
    app.add_directive("claims", Claims)
    app.connect("doctree-read", _link_checks)
