"""Arrange the book for paper, where nothing folds away."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

_MANUAL = "book/manual/"


def _tex(command: str) -> nodes.raw:
    return nodes.raw("", f"\n{command}\n", format="latex")


def _insert_before(node: nodes.Element, command: str) -> None:
    node.parent.insert(node.parent.index(node), _tex(command))


def _of_class(page: nodes.Element, name: str) -> list[nodes.Element]:
    return [node for node in page.findall(nodes.Element) if name in node["classes"]]


class ForPaper(SphinxPostTransform):
    default_priority = 300
    formats = ("latex",)

    def run(self, **options: Any) -> None:
        pages = {
            page["docname"]: page for page in self.document.findall(addnodes.start_of_file)
        }
        self._leave_out_manual(pages)
        self._divide_into_parts(pages)
        self._drop_plotting_code()
        self._unbox_proofs()
        # LaTeX sets the bibliography under a heading of its own.
        listing = pages["book/bibliography"].next_node(nodes.section)
        listing.replace_self(listing.children[1:])
        for name, page in pages.items():
            self._anchor_links(name, page)
            self._gather_solutions(page)
        self._mind_page_breaks()

    def _leave_out_manual(self, pages: dict[str, nodes.Element]) -> None:
        """It is for use at a computer. A link to it keeps only its words."""
        for name in [name for name in pages if name.startswith(_MANUAL)]:
            page = pages.pop(name)
            page.parent.remove(page)
        for link in list(self.document.findall(nodes.reference)):
            if link.get("refuri", "").startswith(f"%{_MANUAL}"):
                link.replace_self(link.children)

    def _divide_into_parts(self, pages: dict[str, nodes.Element]) -> None:
        """Leave the front unnumbered, so that chapters have the numbers of the site."""
        root = self.env.get_doctree(self.config.root_doc)
        _, *parts, appendices = root.findall(addnodes.toctree)
        first = self.document.next_node(nodes.paragraph)
        _insert_before(first, r"\setcounter{secnumdepth}{-2}\chapter{Overview}")
        for part in (part for part in parts if part["includefiles"][0] in pages):
            heading = rf"\setcounter{{secnumdepth}}{{1}}\part{{{part['caption']}}}"
            _insert_before(pages[part["includefiles"][0]], heading)
        _insert_before(pages[appendices["includefiles"][0]], r"\appendix\part{Appendices}")

    def _drop_plotting_code(self) -> None:
        for cell in _of_class(self.document, "tag_hide-input"):
            if cell.next_node(nodes.figure):
                for code in _of_class(cell, "cell_input"):
                    code.parent.remove(code)

    def _unbox_proofs(self) -> None:
        for box in list(self.document.findall(nodes.admonition)):
            if "proof" in box["classes"]:
                box.replace_self(nodes.container("", *box.children, _tex(r"\hfill$\square$")))

    def _mind_page_breaks(self) -> None:
        for kind in "proof", "exercise":
            for box in _of_class(self.document, kind):
                _insert_before(box, r"\Needspace{6\baselineskip}")
        for table in self.document.findall(nodes.table):
            rows = list(table.findall(nodes.row))
            if len(rows) > 16 or "claims" in table.parent["classes"]:
                table["classes"] += ["longtable", "colwidths-given"]
                for index, column in enumerate(table.findall(nodes.colspec)):
                    lengths = sorted(len(row[index].astext()) for row in rows)
                    column["colwidth"] = min(lengths[len(rows) * 3 // 4], 36) + 10

    def _anchor_links(self, name: str, page: nodes.Element) -> None:
        """The LaTeX writer gives a cell or an exercise no label, and a result no anchor."""
        for node in _of_class(page, "cell") + _of_class(page, "exercise"):
            for label in node["ids"]:
                _insert_before(node, rf"\phantomsection\label{{\detokenize{{{name}:{label}}}}}")
        for result in _of_class(page, "proof"):
            _insert_before(result, r"\phantomsection")

    def _gather_solutions(self, page: nodes.Element) -> None:
        if solutions := _of_class(page, "solution"):
            section = nodes.section("", nodes.title("", "Solutions"))
            # Without their boxes, in which a long listing would overrun the page.
            for solution in solutions:
                solution.parent.remove(solution)
                title, *body = solution.children
                section += [nodes.rubric("", title.astext()), *body]
            page.next_node(nodes.section).append(section)


def setup(app: Sphinx) -> None:
    app.add_post_transform(ForPaper)
