"""The count of every verdict, page by page."""

from collections import Counter

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from derivations.sphinxext.elements import Content, badge, box, paragraph, span, table
from derivations.sphinxext.ledger import STATUSES, tallies
from derivations.sphinxext.sheet import Sheet


class Overview(nodes.General, nodes.Element):
    """Stands for the table until every document has been read."""


class OverviewDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        Sheet(self.state.document).tally.has_overview = True
        return [Overview()]


def pages_with_overview(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """They are written on every build, since they show the results of other pages."""
    return [docname for docname, tally in tallies(env).items() if tally.has_overview]


def fill_overviews(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for placeholder in list(doctree.findall(Overview)):
        placeholder.replace_self(_overview(app, docname))


def totals(counts: Counter[str]) -> nodes.paragraph:
    if not counts.total():
        return paragraph("totals", "No step was found, so nothing was checked.")
    parts: list[Content] = []
    for status in filter(counts.get, STATUSES):
        parts += [span("total", nodes.strong("", str(counts[status])), " ", badge(status)), " "]
    return paragraph("totals", *parts)


def _overview(app: Sphinx, here: str) -> nodes.Node:
    order = {docname: place for place, docname in enumerate(app.env.collect_relations())}
    pages = {
        name: tally for name, tally in tallies(app.env).items() if tally.counts or not tally.has_overview
    }
    total = sum((tally.counts for tally in pages.values()), Counter[str]())
    columns = list(filter(total.get, STATUSES))
    rows = []
    for name in sorted(pages, key=lambda name: (order.get(name, len(order)), name)):
        title: list[Content] = [
            make_refnode(app.builder, here, name, None, nodes.Text(app.env.titles[name].astext()))
        ]
        if pages[name].failures:
            title += [" ", badge("fails")]
        rows.append([title, *([str(pages[name].counts[status] or "–")] for status in columns)])
    head = [["Page"], *([status.capitalize()] for status in columns)]
    return box("overview", totals(total), *([table("pages", head, rows)] if rows else []))
