"""The terms of a page's links, each read in the light of the formulas around it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from derivations.documents.context.declarations import declarations
from derivations.documents.sources.page import Page
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.errors import DerivationsError, ShapeError
from derivations.read.pages import Reading, Scope
from derivations.read.tex.syntax import Node, factors, joined, scripts, unbraced, walk
from derivations.read.usage import REAL_SPACES
from derivations.terms.build import ONE, sub
from derivations.terms.claim import Picks
from derivations.terms.nodes import Add, Num, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of, sides

COMPARISONS = {"=": "=", r"\equiv": "=", ":=": "=", "=:": "=", "<": "<", ">": ">"}
COMPARISONS |= {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\propto": "∝"}

# A long page reuses its letters, so a heading starts a new scope once there are this many chains.
_SCOPE_LENGTH = 120


def _sections(chains: Sequence[Chain]) -> Iterator[list[Chain]]:
    section: list[Chain] = []
    for chain in chains:
        is_new_part = (
            bool(section) and chain.setting.part != section[-1].setting.part and not chain.is_assumed
        )
        if len(section) >= (_SCOPE_LENGTH if is_new_part else 5 * _SCOPE_LENGTH):
            yield section
            section = []
        section.append(chain)
    yield section


def pair(link: Link) -> Node:
    """The link as a statement of its own."""
    return joined("chain", [link.left.tree, link.right.tree], [link.sign])


def _trees(chain: Chain) -> list[Node]:
    """As much of the chain as can be parsed."""
    if not chain.links or not chain.links[0].sign:
        return [chain.whole.tree] if chain.whole.is_parsed else []
    sides = [chain.links[0].left, *(link.right for link in chain.links)]
    trees = [side.tree for side in (*sides, *chain.conditions) if side.is_parsed]
    if all(side.is_parsed for side in sides):
        return [
            joined("chain", trees[: len(sides)], [link.sign for link in chain.links]),
            *trees[len(sides) :],
        ]
    return trees


class Readings:
    """The readings of a whole page, each worked out once. `give_up` is for before any step is checked."""

    def __init__(self, page: Page, chains: Sequence[Chain]) -> None:
        self._scopes: dict[Chain, Scope] = {}
        self._readings: dict[tuple[Formula, Formula], Reading | DerivationsError] = {}
        self._unread: dict[tuple[Formula, Formula], DerivationsError] = {}
        self.declared = {chain: declarations(page, chain) for chain in chains}
        assumed: list[Node] = []
        for section in _sections(chains):
            assumed += [tree for chain in section if chain.is_assumed for tree in _trees(chain)]
            trees = [tree for chain in section for tree in (*_trees(chain), *self.declared[chain])]
            self._scopes |= dict.fromkeys(section, Scope(trees, assumed=list(assumed)))

    def scope(self, chain: Chain) -> Scope:
        return self._scopes[chain]

    def sides(self, chain: Chain, left: Formula, right: Formula, picks: Picks | None = None) -> Reading:
        """Two sides of `chain`, read together, with the options `picks`."""
        if picks:
            return self.scope(chain).sides(left.tree, right.tree, picks=picks)
        if (left, right) not in self._readings:
            try:
                self._readings[left, right] = self._read(chain, left, right)
            except DerivationsError as error:
                self._readings[left, right] = error
        if isinstance(reading := self._readings[left, right], DerivationsError):
            raise reading
        return reading

    def _read(self, chain: Chain, left: Formula, right: Formula) -> Reading:
        scope = self.scope(chain)
        try:
            return scope.sides(left.tree, right.tree)
        except DerivationsError as error:
            if isinstance(error, ShapeError) or left is not chain.links[0].left or not left.tokens:
                raise
            reading, self._unread[left, right] = scope.sides(right.tree), error
        # A left side that is not understood still names its value, for the displays that repeat it.
        name = Sym(" ".join(token.text for token in left.tokens), (), shape_of(reading.terms[0]))
        return replace(reading, terms=(name, reading.terms[0]))

    def terms(self, chain: Chain, link: Link) -> tuple[Term, Term] | None:
        """The sides of a comparison, if they can be read."""
        if link.sign not in COMPARISONS:
            return None
        try:
            left, right = self.sides(chain, link.left, link.right).terms
        except DerivationsError:
            return None
        return left, right

    def require_left_side(self, link: Link) -> None:
        """Raise the error that made a mere name of the link's left side, if there was one."""
        if error := self._unread.get((link.left, link.right)):
            raise error

    def misfit(self, chain: Chain, link: Link) -> str:
        """How two neighbouring factors contradict their declared shapes, if they do.

        A clash anywhere else may be broadcasting, or a letter that is used again for something else.
        """
        if not self.sides(chain, link.left, link.right).mismatch:
            return ""
        for product in (node for node in walk(pair(link)) if node.kind == "product"):
            for first, second in pairwise(factors(product)):
                if all(scripts(node)[0].kind == "letter" for node in (first, second)):
                    with suppress(DerivationsError):
                        if (
                            clash := self.scope(chain)
                            .sides(joined("product", [first, second], [""]))
                            .mismatch
                        ):
                            return clash
        return ""

    def miscount(self, chain: Chain, link: Link) -> str:
        """How entries that are written out contradict the ℝ^{m×n} that they are said to lie in, if they do.

        Sizes with other letters, such as p + q and n, may well be equal.
        """
        space, _, extent = scripts(link.right.tree)
        if scripts(link.left.tree)[0].kind not in ("group", "table") or space.text not in REAL_SPACES:
            return ""
        scope, extent = self.scope(chain), unbraced(extent)
        found = sides(scope.sides(link.left.tree).terms[0])
        sizes = extent.parts if r"\times" in extent.ops else (extent,) * bool(extent)
        declared = [scope.sides(size).terms[0] for size in sizes]
        written = found if len(declared) == 2 else [size for size in found if size is not ONE]
        gaps = [dimension(sub(*both)) for both in zip(written, declared, strict=False)]
        if len(written) != len(declared) or not any(isinstance(gap, Num) and gap.value for gap in gaps):
            return ""
        shapes = (
            "×".join(f"({latex(s)})" if isinstance(s, Add) else latex(s) for s in shape)
            for shape in (written, declared)
        )
        return "the shapes do not match: ${}$ is {}, but is declared {}".format(link.left.source, *shapes)

    def give_up(self, link: Link, reason: str) -> None:
        """Never try again to read `link`."""
        self._readings[link.left, link.right] = DerivationsError(reason)

    def members(self, chain: Chain) -> list[Term | None]:
        pairs = [self.terms(chain, link) or (None, None) for link in chain.links]
        return [pairs[0][0], *(right for _, right in pairs)] if pairs else [None]
