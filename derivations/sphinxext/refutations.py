"""The refuted steps of all pages: a list of them, and links from each to the next."""

from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

from derivations.sphinxext.elements import Content, box, formula, joined, paragraph, span, words
from derivations.sphinxext.ledger import Refutation, in_reading_order, page_titles, tallies


class Trail(nodes.General, nodes.Element):
    """Stands for links to the refuted steps before and after it, until every page has been read.

    It is at the page's refuted step number `at`, from 0, or else at the top of the page.
    """


class _Stop(NamedTuple):
    docname: str
    step: Refutation


def _stops(app: Sphinx, docnames: list[str]) -> list[_Stop]:
    pages = tallies(app.env)
    return [_Stop(name, step) for name in docnames for step in pages[name].refuted]


def _link(app: Sphinx, here: str, stop: _Stop, kind: str, text: str) -> nodes.Node:
    return make_refnode(app.builder, here, stop.docname, stop.step.anchor, span(kind, text))


def refuted_steps(app: Sphinx, here: str) -> list[nodes.Node]:
    items, titles = [], page_titles(app.env)
    for stop in _stops(app, in_reading_order(app.env)):
        title = _link(app, here, stop, "", titles[stop.docname])
        parts = [paragraph("", title, " ", span("why", stop.step.place))]
        parts.append(paragraph("row", formula(stop.step.latex)))
        parts += [paragraph("why", *words(stop.step.hint))] if stop.step.hint else []
        items.append(box("line refuted", box("mathematics", *parts)))
    heading = paragraph("title", nodes.strong("", "Refuted steps"))
    return [box("refutations", heading, box("display checked", *items))] if items else []


def fill_trails(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not (trails := list(doctree.findall(Trail))):
        return
    order = in_reading_order(app.env) if app.builder.format == "html" else []
    stops = _stops(app, order)
    earlier = len(_stops(app, order[: order.index(docname)])) if docname in order else None
    for trail in trails:
        links = [] if earlier is None else _trail(app, docname, stops, earlier, trail.get("at"))
        trail.replace_self([paragraph("trail", *joined([[each] for each in links], " "))] if links else [])


def _trail(app: Sphinx, here: str, stops: list[_Stop], earlier: int, at: int | None) -> list[Content]:
    before, after = (earlier - 1, earlier) if at is None else (earlier + at - 1, earlier + at + 1)
    links: list[Content] = []
    if before >= 0:
        links.append(_link(app, here, stops[before], "previous", "previous refuted step"))
    if at is not None and len(stops) > 1:
        links.append(span("why", f"{after} of {len(stops)}"))
    if after < len(stops):
        is_first = at is None and stops[after].docname == here
        text = "first refuted step on this page" if is_first else "next refuted step"
        links.append(_link(app, here, stops[after], "next", text))
    return links
