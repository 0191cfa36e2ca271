"""The refuted steps, and the count of every verdict, page by page."""

from collections import Counter

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from derivations.sphinxext.elements import Content, badge, box, math, paragraph, span, table
from derivations.sphinxext.ledger import STATUSES, in_reading_order, page_titles, tallies
from derivations.sphinxext.refutations import refuted_steps
from derivations.sphinxext.sheet import Sheet


class Overview(nodes.General, nodes.Element):
    """Stands for the table until every document has been read."""


def overview(sheet: Sheet) -> Overview:
    sheet.tally.has_overview = True
    # Sphinx 8 decides whether a page needs MathJax when it reads the page.
    return Overview("", paragraph("", math("")))


class OverviewDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [overview(Sheet(self.state.document))]


def fill_overviews(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for placeholder in list(doctree.findall(Overview)):
        placeholder.replace_self(_overview(app, docname))


def totals(counts: Counter[str]) -> nodes.paragraph:
    if not counts.total():
        return paragraph("totals", "No step was found, so nothing was checked.")
    parts: list[Content] = []
    for status in filter(counts.get, STATUSES):
        parts += [span(f"total of-{status}", nodes.strong("", str(counts[status])), " ", badge(status)), " "]
    return paragraph("totals", *parts)


def _overview(app: Sphinx, here: str) -> nodes.Node:
    pages = {
        name: tally for name, tally in tallies(app.env).items() if tally.counts or not tally.has_overview
    }
    total = sum((tally.counts for tally in pages.values()), Counter[str]())
    columns = list(filter(total.get, STATUSES))
    rows, titles = [], page_titles(app.env)
    for name in filter(pages.__contains__, in_reading_order(app.env)):
        title: list[Content] = [make_refnode(app.builder, here, name, None, nodes.Text(titles[name]))]
        if pages[name].failures:
            title += [" ", badge("fails")]
        rows.append([title, *([str(pages[name].counts[status] or "–")] for status in columns)])
    head = [["Page"], *([status.capitalize()] for status in columns)]
    counted = (
        [paragraph("title", nodes.strong("", "Verdicts by page")), table("pages", head, rows)] if rows else []
    )
    return box("overview", totals(total), *refuted_steps(app, here), *counted)
