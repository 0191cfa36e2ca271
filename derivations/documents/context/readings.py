"""The terms of a page's links, each read in the light of the formulas around it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from derivations.documents.context.declarations import declarations, subjects
from derivations.documents.context.quantifiers import quantifiers
from derivations.documents.context.stretches import Stretch, stretches
from derivations.documents.sources.page import Page
from derivations.documents.structure import norms
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.documents.structure.prose import Setting, Status
from derivations.documents.structure.remarks import LAW_SUBJECT
from derivations.errors import DerivationsError, ShapeError
from derivations.read.context import PAGE, Hints
from derivations.read.conventions.complex_marks import UNITS
from derivations.read.pages import Reading, Scope
from derivations.read.tex.syntax import Node, factors, joined, letters, scripts, unbraced, walk
from derivations.read.tex.tokens import tokenize
from derivations.read.usage import REAL_SPACES
from derivations.terms.build import ONE, add, all_of, conjuncts, sub
from derivations.terms.claim import Picks, Weight
from derivations.terms.fields.laws import LAWS, SPECIAL_CASES
from derivations.terms.names import parts_of
from derivations.terms.nodes import Add, Call, Num, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of, sides
from derivations.terms.traverse import free_symbols

COMPARISONS = {"=": "=", r"\equiv": "=", ":=": "=", "=:": "=", "<": "<", ">": ">"}
COMPARISONS |= {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\propto": "∝"}

_ONE_FORMULA = re.compile(r"\$([^$]+)\$")
# How to read, where the words near a formula name a property, or where they give it to one letter.
_SUGGESTED = {
    "vector": ("plain letters", "vectors"),
    "matrix": ("capitals", "matrices"),
    "bits": ("log", "2"),
    "standard deviation": ("normal", "standard deviation"),
}
_STATED = {"probability": "variable", "random": "variable", "imaginary": "imaginary"}


def _hints(setting: Setting) -> Hints:
    hints = {hint: Weight.PLAUSIBLE for word, hint in _SUGGESTED.items() if word in setting.mentions}
    hints |= {
        (remark.subject, "real" if remark.subject in UNITS else "variable"): Weight.STATED
        for remark in setting.remarks
        if remark.renames or remark.subject in ("e", r"\pi")
    }
    named = [remark.words for remark in setting.remarks if remark.subject == norms.SUBJECT]
    laws = (remark.words.partition(" ") for remark in setting.remarks if remark.subject == LAW_SUBJECT)
    hints |= {(f"scale of a {law} law", letter): Weight.STATED for law, _, letter in laws}
    hints |= {("norm", kind): Weight.STATED for kind in named[-1:]}
    return hints | ({("log", setting.log_base): Weight.STATED} if setting.log_base else {})


def comparison(link: Link) -> str | None:
    """The relation to check. ≈ between a calculation with numbers and a decimal is = up to rounding."""
    if link.sign != r"\approx" or not (link.left.is_parsed and link.right.is_parsed):
        return COMPARISONS.get(link.sign)
    is_numeric = set(letters(link.left.tree)) <= {"e", r"\pi"}
    return "=" if is_numeric and "." in link.right.result else None


def is_equality(link: Link) -> bool:
    is_loose = link.left.has_constant or link.right.has_constant or link.is_congruence
    return COMPARISONS.get(link.sign) == "=" and not is_loose


def pair(link: Link) -> Node:
    """The link as a statement of its own."""
    return joined("chain", [link.left.tree, link.right.tree], [link.sign])


def _is_small(factor: Node) -> bool:
    return not parts_of(scripts(factor)[0].text).is_capital


def _may_be_loose(first: Node, second: Node) -> bool:
    """A small letter with a subscript need not have the bare letter's shape, and xy may be a dot product."""
    is_member = any(_is_small(factor) and scripts(factor)[1] for factor in (first, second))
    return is_member or all(_is_small(factor) and factor.kind == "letter" for factor in (first, second))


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
        self._stretches: dict[Chain, Stretch] = {}
        self._meanings: dict[tuple[Scope, str], Term | None] = {}
        self.declared = declarations(page, chains)
        self.quantifiers = quantifiers(chains)
        for stretch in stretches(chains, self.declared):
            comments = (*stretch.assumed, *(chain for chain in stretch.chains if chain.is_assumed))
            assumed = [tree for chain in comments for tree in _trees(chain)]
            self._scopes |= dict.fromkeys(
                stretch.chains, self._scope([*stretch.inherited, *stretch.chains], assumed)
            )
            self._stretches |= dict.fromkeys(stretch.chains, stretch)

    def _scope(self, chains: Sequence[Chain], assumed: Sequence[Node]) -> Scope:
        trees = [tree for chain in chains for tree in (*_trees(chain), *self.declared[chain].trees)]
        hints = {
            (symbol[0].text, _STATED[word]): Weight.STATED
            for chain in chains
            for word in self.declared[chain].words.intersection(_STATED)
            for symbol in subjects(chain)
            if len(symbol) == 1
        }
        return Scope(trees, list(assumed), PAGE.hinted(hints))

    def statements(self, chain: Chain, tree: Node) -> list[Term]:
        """The parts of a statement that stands at `chain`. What is not understood has none."""
        try:
            return conjuncts(self.scope(chain).statement(tree, hints=_hints(chain.setting)).terms[0])
        except DerivationsError:
            return []

    def conventions(self, chain: Chain, tree: Node) -> tuple[str, ...]:
        """The parametrisations that a statement was read by, where another is as plausible."""
        choices = self.scope(chain).statement(tree, hints=_hints(chain.setting)).choices
        of_laws = (choice for choice in choices if choice.topic in LAWS.keys() | SPECIAL_CASES.keys())
        return tuple(c.taken.condition for c in of_laws if max(r.weight for r in c.rivals) > Weight.REMOTE)

    def meaning(self, chain: Chain, condition: str) -> Term | None:
        """The statement that the text of a condition is, if it is one formula."""
        if (key := (self.scope(chain), condition)) not in self._meanings:
            found = _ONE_FORMULA.fullmatch(condition)
            formula = Formula(tokenize(found[1]), found[1]) if found else None
            parts = self.statements(chain, formula.tree) if formula and formula.is_parsed else []
            self._meanings[key] = all_of(*parts) if parts else None
        return self._meanings[key]

    def _names(self, chain: Chain, formulas: Iterable[Formula]) -> list[Sym | Call]:
        with suppress(DerivationsError):
            terms = [self.scope(chain).sides(formula.tree).terms[0] for formula in formulas]
            return [term for term in terms if isinstance(term, Sym | Call)]
        return []

    def _subjects(self, chain: Chain) -> list[Sym | Call]:
        return self._names(chain, (Formula(symbol, chain.whole.text) for symbol in subjects(chain)))

    def altered(self, chain: Chain) -> list[Sym | Call]:
        """The names to which something is done, as in "the rate of X is tripled"."""
        return self._subjects(chain) if self.declared[chain].is_altered else []

    def introduced(self, chain: Chain) -> list[Sym | Call]:
        """The names of which nothing earlier holds on.

        They are brought in afresh, or said to lack a property, or have a definition that cannot be read.
        """
        setting, said = chain.setting, self.declared[chain]
        if said.denied or (said.words and setting.status is Status.DENIED):
            return self._subjects(chain)
        if not setting.status.gives_facts:
            return []
        if chain.links and is_equality(first := chain.links[0]):
            is_fresh = (chain.is_premise or setting.introduces) and self.terms(chain, first) is None
            return self._names(chain, [first.left] if is_fresh else [])
        return self._subjects(chain) if setting.introduces else []

    def described(self, chain: Chain) -> list[Sym | Call]:
        """The lone letters that words give a meaning, as "let f be" and "f denotes" do."""
        is_said = self.declared[chain].is_described and not chain.links and chain.is_premise
        return self._subjects(chain) if is_said else []

    def unaccustomed(self, chain: Chain) -> list[Sym | Call]:
        """The letters that the words deny their customary meaning, as in "let x̄ be the median"."""
        said, is_accented = self.declared[chain], r"\bar" in chain.whole.source
        is_other = is_accented and said.is_described and "mean" not in chain.setting.mentions
        return self._subjects(chain) if is_other or "symmetric" in said.denied else []

    def _is_shaped_here(self, chain: Chain, letter: Node) -> bool:
        """Whether the declaration of the letter's shape is no mere memory of an earlier section."""
        shaping = self._stretches[chain].shaped.get(letter.text)
        home = shaping and not shaping.chain.is_assumed and shaping.chain.setting.place.part
        return not home or home in chain.setting.place.path

    def basis(self, chain: Chain) -> tuple[object, ...]:
        """All that an answer about `chain` depends on, besides the chain itself."""
        return self.scope(chain).source, self.declared[chain], self._stretches[chain].shaped

    def scope(self, chain: Chain) -> Scope:
        return self._scopes[chain]

    def sides(self, chain: Chain, left: Formula, right: Formula, picks: Picks | None = None) -> Reading:
        """Two sides of `chain`, read together, with the options `picks`."""
        if picks:
            return self.scope(chain).sides(left.tree, right.tree, picks=picks, hints=_hints(chain.setting))
        if (left, right) not in self._readings:
            try:
                self._readings[left, right] = self._read(chain, left, right)
            except DerivationsError as error:
                self._readings[left, right] = error
        if isinstance(reading := self._readings[left, right], DerivationsError):
            raise reading
        return reading

    def _read(self, chain: Chain, left: Formula, right: Formula) -> Reading:
        scope, hints = self.scope(chain), _hints(chain.setting)
        try:
            return scope.sides(left.tree, right.tree, hints=hints)
        except DerivationsError as error:
            if isinstance(error, ShapeError) or left is not chain.links[0].left or not left.tokens:
                raise
            reading, self._unread[left, right] = scope.sides(right.tree, hints=hints), error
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
                if _may_be_loose(first, second):
                    continue
                letters = [scripts(node)[0] for node in (first, second)]
                if all(node.kind == "letter" and self._is_shaped_here(chain, node) for node in letters):
                    with suppress(DerivationsError):
                        clash = self.scope(chain).sides(joined("product", [first, second], [""])).mismatch
                        if clash and not self._may_fit(chain, first, second):
                            return clash
        return ""

    def _may_fit(self, chain: Chain, first: Node, second: Node) -> bool:
        """Factors whose sizes share no letter, as m×n and d, may only have two names for one size."""
        ours, theirs = (sides(self.scope(chain).sides(factor).terms[0]) for factor in (first, second))
        are_named = free_symbols(ours[1]) and free_symbols(theirs[0])
        return bool(are_named) and free_symbols(add(*ours)).isdisjoint(free_symbols(add(*theirs)))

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

    def adopt(self, stand_in: Chain, home: "Readings", chain: Chain) -> None:
        """Answer for `stand_in` what `home` has found of `chain`, which is on another page."""
        self.declared[stand_in], self.quantifiers[stand_in] = home.declared[chain], home.quantifiers[chain]
        self._scopes[stand_in], self._stretches[stand_in] = home.scope(chain), home._stretches[chain]

    def give_up(self, link: Link, reason: str) -> None:
        """Never try again to read `link`."""
        self._readings[link.left, link.right] = DerivationsError(reason)

    def members(self, chain: Chain) -> list[Term | None]:
        pairs = [self.terms(chain, link) or (None, None) for link in chain.links]
        return [pairs[0][0], *(right for _, right in pairs)] if pairs else [None]
