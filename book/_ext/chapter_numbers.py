"""Number each chapter, with its sections, figures and results, after its file name."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector

from manuscript.contents import chapter_number


def _renumber(app: Sphinx, env: BuildEnvironment) -> list[str]:
    for document, contents in env.tocs.items():
        if chapter := chapter_number(document):
            numbers = env.toc_secnumbers[document] = {}
            # Subsections have no number, as in print. Left out, they would get the chapter's.
            for entry in contents.findall(nodes.reference):
                numbers[entry["anchorname"]] = entry["secnumber"] = ()
            title, sections = contents[0]
            for section, item in enumerate([title, *sections]):
                entry = item.next_node(nodes.reference)
                number = (chapter, section) if section else (chapter,)
                numbers[entry["anchorname"]] = entry["secnumber"] = number
            env.titles[document]["secnumber"] = (chapter,)
    return TocTreeCollector().assign_figure_numbers(env)


def setup(app: Sphinx) -> None:
    # Sphinx's own numbering would have every chapter written again at every build.
    for listener in list(app.events.listeners["env-get-updated"]):
        if isinstance(getattr(listener.handler, "__self__", None), TocTreeCollector):
            app.disconnect(listener.id)
    app.connect("env-get-updated", _renumber, priority=900)
