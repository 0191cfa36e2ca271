"""The list of pages at the side of a flat site.

Sphinx and Furo copy and parse the whole table of contents again for each page. On a book of 300 pages that
is three quarters of the build.
"""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import Any

from sphinx.application import Sphinx

from derivations.sphinxext.ledger import page_titles


class Sidebar:
    def __init__(self, app: Sphinx, docnames: Sequence[str]) -> None:
        self.app, self.docnames = app, docnames
        # Furo's own handler runs between the two, at priority 500.
        app.connect("html-page-context", self._withhold_contents, priority=400)
        app.connect("html-page-context", self._supply_list, priority=600)

    @cached_property
    def _links(self) -> dict[str, str]:
        titles = page_titles(self.app.env)
        return {
            name: f'<a class="reference" href="{name}.html">{escape(titles[name])}</a>'
            for name in self.docnames
        }

    def _withhold_contents(
        self, app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object
    ) -> None:
        del context["toctree"]

    def _supply_list(self, app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object) -> None:
        items = (
            f'<li class="current current-page">{link}</li>' if name == page else f"<li>{link}</li>"
            for name, link in self._links.items()
        )
        context["furo_navigation_tree"] = f"<ul>{''.join(items)}</ul>"
