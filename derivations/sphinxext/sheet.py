"""The document that is being filled: its anchors, its labels and its tally."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, count

from docutils import nodes
from sphinx.environment import BuildEnvironment

from derivations.runner.calculations import Calculations
from derivations.sphinxext.elements import Content, as_nodes
from derivations.sphinxext.ledger import Failure, Refutation, Tally, tallies
from derivations.sphinxext.refutations import Trail


def fresh_slug(text: str, taken: Collection[str]) -> str:
    """A short name made from `text` that is safe in a path, a URL and LaTeX."""
    stem = re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-") or "page"
    # The jump keeps a thousand names that are alike from costing a thousand tries each.
    numbers = chain(range(2, 10), count(len(taken)))
    candidates = chain([stem], (f"{stem}-{number}" for number in numbers))
    return next(candidate for candidate in candidates if candidate not in taken)


class Sheet:
    """`line` is where the directive stands that is being run. Steps show the `calculations` that it has."""

    def __init__(self, document: nodes.document, line: int | None = None) -> None:
        self.document, self.line = document, line
        self.env: BuildEnvironment = document.settings.env
        self.tally = tallies(self.env).setdefault(self.env.docname, Tally())
        self.calculations = Calculations()

    def target(self, name: str) -> nodes.target:
        """An anchor for whatever is placed after it. Its id is `target["ids"][0]`."""
        anchor = fresh_slug(name, self.document.ids)
        target = self.document.ids[anchor] = nodes.target(ids=[anchor])
        return target

    def section(self, title: Iterable[Content], *body: nodes.Node) -> nodes.section:
        heading = nodes.title("", "", *as_nodes(title))
        anchor = fresh_slug(heading.astext(), self.document.ids)
        section = self.document.ids[anchor] = nodes.section("", heading, *body, ids=[anchor])
        return section

    def label(self, name: str, target: nodes.target, title: str) -> None:
        """Let `:ref:` find `target` from any document."""
        labels = self.env.domains.standard_domain
        name = nodes.fully_normalize_name(name)
        if name in labels.labels:
            self.reject(f"the label {name!r} is already used in {labels.labels[name][0]}")
        labels.note_hyperlink_target(name, self.env.docname, target["ids"][0], title)

    def refute(self, step: Refutation) -> Trail:
        """Enter a refuted step, and return the links to its neighbours."""
        self.tally.refuted.append(step)
        self.tally.shows_other_pages = True
        return Trail(at=len(self.tally.refuted) - 1)

    def fail(self, message: str, line: int | None = None) -> None:
        self.tally.failures.append(Failure(message, line or self.line))

    def reject(self, message: str) -> None:
        """A failure whose cure may lie in a file that Sphinx does not watch."""
        self.fail(message)
        self.env.note_reread()
