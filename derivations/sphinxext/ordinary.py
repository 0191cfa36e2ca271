"""Check a project's ordinary mathematics, and put the verdicts under the formulas that Sphinx has parsed."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from docutils import nodes
from sphinx.transforms import SphinxTransform

from derivations.documents.sources.includes import included
from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.sources.registry import is_document
from derivations.errors import DerivationsError
from derivations.runner.calculations import Calculations
from derivations.runner.outcome import CheckedFile
from derivations.runner.run import check_pages
from derivations.runner.settings import SettingsFinder
from derivations.sphinxext.reading import INHERITED, digest, read_page
from derivations.sphinxext.sheet import Sheet
from derivations.sphinxext.steps import Formulas


class CheckOrdinaryMath(SphinxTransform):
    # Before docutils moves the ids of targets to the nodes that follow them.
    default_priority = 205

    def apply(self, **options: object) -> None:
        path = Path(self.env.doc2path(self.env.docname))
        if self.config.derivations_check_math and is_document(path):
            sheet = Sheet(self.document)
            try:
                self._check(sheet, path)
            except DerivationsError as error:
                sheet.reject(str(error))

    def _check(self, sheet: Sheet, path: Path) -> None:
        settings = SettingsFinder(path.parent).of(path.parent)
        if settings.root and (project := settings.root / "pyproject.toml").is_file():
            self.env.note_dependency(str(project))
        if settings.excludes(path):
            return
        page = read_page(self.env, self.env.docname)
        if isinstance(page, CheckedFile):
            raise DerivationsError(page.error)
        assert isinstance(page, Page)
        self.env.metadata[self.env.docname][INHERITED] = digest(page)
        self._show(sheet, page)
        for part in included(page):
            if not settings.excludes(part.page.path):
                self._show(sheet, part.page, part.lines, part.line)

    def _show(
        self, sheet: Sheet, page: Page, lines: range | None = None, included_at: int | None = None
    ) -> None:
        """Check `page`, or the `lines` of it that this document includes."""
        [file] = check_pages([page], jobs=1)
        if file.error:
            raise DerivationsError(file.error)
        shown = {index: span for index, span in enumerate(page.spans) if lines is None or span.line in lines}
        file = replace(file, steps=tuple(step for step in file.steps if step.span in shown))
        if self.config.derivations_calculations:
            sheet.calculations = Calculations(step.decision for step in file.steps)
        formulas = Formulas(sheet, file, page, numbered=False)
        formulas.record(strict=self.config.derivations_strict, line=included_at)
        blocks = _blocks_by_line(self.document, page.path)
        after: dict[int, list[nodes.Node]] = defaultdict(list)
        for index, place in zip(shown, _places(shown.values(), blocks, bool(included_at)), strict=True):
            after[place] += formulas.digest(index, anchored=True)
        for place, verdicts in after.items():
            if blocks:
                _insert_after(blocks[place], verdicts)
            else:
                self.document += verdicts


def _blocks_by_line(document: nodes.document, path: Path) -> list[nodes.Element]:
    real = cache(os.path.realpath)

    def is_own_block(node: nodes.Node) -> bool:
        is_block = isinstance(node, nodes.paragraph | nodes.math_block)
        return (
            is_block and bool(node.line) and real(str(node.source or document["source"])) == real(str(path))
        )

    blocks = [node for node in document.findall(nodes.Element) if is_own_block(node)]
    return sorted(blocks, key=lambda block: block.line or 0)


def _places(spans: Iterable[MathSpan], blocks: list[nodes.Element], is_included: bool) -> Iterator[int]:
    """The block of each formula. In an included part, lines count from elsewhere, so the text decides."""
    texts = ["".join(block.astext().split()) for block in blocks] if is_included else []
    place = 0
    for span in spans:
        if is_included:
            latex = "".join(span.latex.split())
            place = next((later for later in range(place, len(texts)) if latex in texts[later]), place)
        else:
            place = max(bisect_right(blocks, span.line, key=lambda block: block.line or 0) - 1, 0)
        yield -1 if span.cell else place


def _insert_after(block: nodes.Element, verdicts: list[nodes.Node]) -> None:
    while isinstance(block.parent, nodes.TextElement):
        block = block.parent
    block.parent.insert(block.parent.index(block) + 1, verdicts)
