"""Check a project's ordinary mathematics, and put the verdicts under the formulas that Sphinx has parsed."""

from bisect import bisect_right
from collections import defaultdict
from pathlib import Path

from docutils import nodes
from sphinx.transforms import SphinxTransform

from derivations.documents.sources.library import is_document
from derivations.documents.sources.settings import settings_for
from derivations.errors import DerivationsError
from derivations.runner.run import check_paths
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
        settings = settings_for(path.parent)
        if settings.root and (project := settings.root / "pyproject.toml").is_file():
            self.env.note_dependency(str(project))
        if settings.excludes(path):
            return
        file = check_paths([path], jobs=1)[0]
        if file.page is None:
            raise DerivationsError(file.error)
        formulas = Formulas(sheet, file, file.page, numbered=False)
        formulas.record(strict=self.config.derivations_strict)
        blocks = _blocks_by_line(self.document, path)
        after: dict[int, list[nodes.Node]] = defaultdict(list)
        for index, span in enumerate(file.page.spans):
            found = bisect_right(blocks, span.line, key=lambda block: block.line or 0)
            after[-1 if span.cell else max(found - 1, 0)] += formulas.digest(index, anchored=True)
        for place, verdicts in after.items():
            if blocks:
                _insert_after(blocks[place], verdicts)
            else:
                self.document += verdicts


def _blocks_by_line(document: nodes.document, path: Path) -> list[nodes.Element]:
    def is_own_block(node: nodes.Node) -> bool:
        is_block = isinstance(node, nodes.paragraph | nodes.math_block)
        return is_block and bool(node.line) and Path(node.source or path).name == path.name

    blocks = [node for node in document.findall(nodes.Element) if is_own_block(node)]
    return sorted(blocks, key=lambda block: block.line or 0)


def _insert_after(block: nodes.Element, verdicts: list[nodes.Node]) -> None:
    while isinstance(block.parent, nodes.TextElement):
        block = block.parent
    block.parent.insert(block.parent.index(block) + 1, verdicts)
