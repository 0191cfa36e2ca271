"""The meaning of a syntax tree, as a draft: a term without shapes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from itertools import count

from derivations.errors import UnsupportedError
from derivations.read import drafts
from derivations.read.applications import application
from derivations.read.ellipsis import alternating, folded
from derivations.read.letters import dummy_name
from derivations.read.notations import (
    arrangements,
    brackets,
    constants,
    derivatives,
    operators,
    products,
    relations,
    symbols,
)
from derivations.read.templates import Template, not_understood, spelled
from derivations.read.tex.syntax import (
    Node,
    factors,
    is_bracket,
    is_derivative,
    is_ellipsis,
    is_unknown_command,
    letters,
    scripts,
)
from derivations.read.usage import Survey, free_letters
from derivations.terms.build import HALF, INFINITY, ONE, div, fn, mul, neg, sub
from derivations.terms.nodes import Add, Big, Call, Derivative, Expect, Num, Pow, Sym, Table, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, sort_key

_AMBIGUOUS = "is ambiguous, and is read as"
_SIGNS = {r"\infty": INFINITY, r"\%": Num(Fraction(1, 100))}
_MOST_DIGITS = 1000
_STRUCTURE = ("list", "chain", "infix", "sign", "empty")


class Meaning:
    """Reads some trees together. `notes` collects the doubts, and `conditions` what is taken for granted.

    With `other_way`, each ambiguous notation gets its less usual reading.
    """

    def __init__(
        self,
        survey: Survey,
        trees: Iterable[Node],
        sizes: Iterator[int] | None = None,
        *,
        other_way: bool = False,
    ) -> None:
        self.survey, self._trees = survey, list(trees)
        self.other_way = other_way
        self.bound: list[str] = []
        self._variables: list[str] = []
        self.total_derivatives: list[Derivative] = []
        self.notes: list[str] = []
        self.conditions: list[str] = []
        self._atoms: dict[int, tuple[Node, Term]] = {}
        self._sizes = sizes or count()

    def of(self, trees: Iterable[Node]) -> "Meaning":
        """A reader of other trees, which adds to the same notes and conditions."""
        other = copy(self)
        other._trees = list(trees)
        return other

    def is_free(self, letter: str) -> bool:
        """Whether the letter is seen outside the sums that might bind it."""
        return any(letter in free_letters(tree) for tree in self._trees)

    def unknown_size(self) -> Term:
        return drafts.unknown_size(next(self._sizes))

    @contextmanager
    def binding(self, names: Sequence[Node]) -> Iterator[list[Sym]]:
        """Read under the dummies `names`."""
        for name in names:
            if any(map(self.survey.is_index, letters(scripts(name)[1]))):
                self.doubt(f"as a dummy, ${spelled(name)}$ is read as unrelated to the rest of its array")
        outer, self.bound = self.bound, [*self.bound, *map(dummy_name, names)]
        try:
            yield [Sym(dummy_name(name)) for name in names]
        finally:
            self.bound = outer

    def doubt(self, note: str) -> None:
        self.notes.append(note)

    @property
    def is_ambiguous(self) -> bool:
        return any(_AMBIGUOUS in note for note in self.notes)

    def read_as(self, node: Node, term: Term) -> Term:
        """Note that `node` could be read in another way."""
        self.doubt(f"${spelled(node)}$ {_AMBIGUOUS} ${latex(drafts.printable(term))}$")
        return term

    def value(self, node: Node) -> Term:
        """On a page, what is not understood becomes an atom. In a claim it is an error."""
        if id(node) in self._atoms:
            return self._atoms[id(node)][1]
        try:
            return _READERS.get(node.kind, _not_understood)(self, node)
        except UnsupportedError:
            if not self.survey.on_page:
                raise
        # An atom reads its parts again, so nested ones would otherwise double the work at each level.
        self._atoms[id(node)] = node, self.atom(node)
        return self._atoms[id(node)][1]

    def varying(self, node: Node, variables: Iterable[str]) -> Term:
        """The body of an integral or a limit."""
        outer, self._variables = self._variables, [*self._variables, *variables]
        try:
            return self.value(node)
        finally:
            self._variables = outer

    def moving(self, node: Node) -> list[str]:
        """The letters of a label or a law that a sum, an integral, a limit or a derivative moves."""
        moved = {*self.bound, *self._variables, *self.survey.differentiated_by}
        return [name for name in dict.fromkeys(letters(node)) if name in moved]

    def side(self, node: Node) -> Term:
        """A whole side of a relation, where (w_{ij}) is the matrix of the w_{ij}."""
        term = self.value(node)
        indices = [index for index in children(term) if isinstance(index, Sym) and index.name in "ijkl"]
        if is_bracket(node) and isinstance(term, Sym) and len(set(indices)) == len(term.indices) == 2:
            row, column = sorted(indices, key=sort_key)
            return Table(row, column, term, (self.unknown_size(), self.unknown_size()))
        return term

    def index(self, node: Node) -> Term:
        return Sym(node.text) if node.kind == "letter" else self.value(node)

    def template(self) -> Template:
        def understand(part: Node) -> Term | None:
            is_structure = part.kind in _STRUCTURE or (
                part.kind == "group" and part.parts[0].kind in _STRUCTURE
            )
            if is_structure and part.text not in _SIGNS:
                return None
            return self.value(part)

        return Template(understand)

    def atom(self, node: Node) -> Term:
        template = self.template()
        name = template.whole(node)
        if (
            node.kind in ("sum", "product", "operator", "table")
            or node.text == r"\lvert\rvert"
            or is_unknown_command(scripts(node)[0])
        ):
            self.doubt(f"${spelled(node)}$ is not understood")
        return application(name, template.args)

    def statement(self, node: Node) -> Term:
        return relations.statement(self, node)


def _not_understood(_: Meaning, node: Node) -> Term:
    raise not_understood(node)


def _number(_: Meaning, node: Node) -> Term:
    if len(node.text) > _MOST_DIGITS:
        raise UnsupportedError(f"a number has more than {_MOST_DIGITS} digits")
    return Num(Fraction(node.text) if "." in node.text else Fraction(int(node.text)))


def _sign(meaning: Meaning, node: Node) -> Term:
    return _SIGNS.get(node.text) or _not_understood(meaning, node)


def _infix(meaning: Meaning, node: Node) -> Term:
    if node.ops != (r"\bmod",) or any(part.kind == "sum" for part in node.parts):
        return _not_understood(meaning, node)
    value, modulus = map(meaning.value, node.parts)
    return sub(value, mul(modulus, fn("floor", div(value, modulus))))


def _sum(meaning: Meaning, node: Node) -> Term:
    signs = [sign or "+" for sign in node.ops]
    if is_ellipsis(node.parts[-1]) and len(signs) > 3 and {signs[-3], signs[-2]} == {"+", "-"}:
        return alternating([meaning.value(part) for part in node.parts[:-1]], signs[:-1])
    terms: list[Term | None] = []
    for sign, part in zip(node.ops, node.parts, strict=True):
        term = None if is_ellipsis(part) else meaning.value(part)
        if term and sign in (r"\pm", r"\mp"):
            meaning.doubt(r"each $\pm$ is read as the same sign")
            term = mul(drafts.EITHER_SIGN, term)
        terms.append(neg(term) if term and sign in ("-", r"\mp") else term)
    whole = folded(terms, lambda run: Big("sum", run.var, run.domain, run.where, run.body))
    return Add(tuple(whole)) if len(whole) > 1 else whole[0]


def _root(radicand: Term, degree: Term) -> Term:
    exponent = drafts.quotient(ONE, degree)
    if isinstance(degree, Num) and degree.value % 2 == 1:
        return mul(fn("sign", radicand), Pow(fn("abs", radicand), exponent))
    return Pow(radicand, exponent)


def _command(meaning: Meaning, node: Node) -> Term:
    if is_derivative(node):
        return derivatives.derivative(meaning, node)
    if node.text not in (r"\frac", r"\sqrt", r"\binom", "!") or node.parts[-1].kind == "list":
        return _not_understood(meaning, node)
    args = [meaning.value(part) for part in node.parts]
    match node.text:
        case r"\frac":
            return drafts.quotient(*args)
        case r"\sqrt":
            return _root(*args) if args[1:] else Pow(args[0], HALF)
    return fn("binom" if node.text == r"\binom" else "factorial", *args)


def _bra_ket(meaning: Meaning, node: Node) -> Term:
    """The operators of ⟨u|AB|v⟩ do not commute, so each letter is an argument of its own."""
    if not meaning.survey.on_page:
        raise not_understood(node)
    template = Template(lambda part: Sym(part.text) if part.kind == "letter" else None)
    meaning.doubt(f"${spelled(node)}$ is not understood")
    return Call(template.whole(node), tuple(template.args))


def _group(meaning: Meaning, node: Node) -> Term:
    (content,) = node.parts
    is_list = content.kind == "list"
    match node.text:
        case "()" | "[]" if is_list:
            return arrangements.row(meaning, content)
        case "[]" if content.kind == "chain":
            return constants.indicator(meaning, content)
        case "()" | "[]" | "{}" | r"\{\}" if content.kind not in ("list", "chain", "empty"):
            return meaning.value(content)
        case r"\langle\rangle" if content.ops in ((",",), ("|",)):
            return drafts.inner(*map(meaning.value, content.parts))
        case r"\langle\rangle" if any(part.text == r"\lvert\rvert" for part in factors(content)[1:-1]):
            return _bra_ket(meaning, node)
        case r"\langle\rangle" if not is_list:
            return Expect(meaning.value(content))
        case r"\lvert\rvert":
            return arrangements.bars(meaning, content)
        case r"\lVert\rVert":
            return drafts.norm(meaning.value(content), "")
        case r"\lfloor\rfloor" | r"\lceil\rceil":
            return fn("floor" if "floor" in node.text else "ceil", meaning.value(content))
    return _not_understood(meaning, node)


def _script(meaning: Meaning, node: Node) -> Term:
    read = symbols.symbol if scripts(node)[0].kind == "letter" else brackets.scripted
    return read(meaning, node)


_READERS: dict[str, Callable[[Meaning, Node], Term]] = {
    "number": _number,
    "letter": symbols.symbol,
    "sign": _sign,
    "sum": _sum,
    "infix": _infix,
    "product": products.product,
    "group": _group,
    "script": _script,
    "operator": operators.operator,
    "command": _command,
    "table": arrangements.table,
}
