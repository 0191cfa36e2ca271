"""Reads a syntax tree as a draft, a term without shapes, by asking the notations that are registered."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from itertools import count

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.applications import application
from derivations.read.context import Context
from derivations.read.survey import Survey
from derivations.read.templates import NoAtomError, Template, not_understood, spelled
from derivations.read.tex.syntax import Node, is_unknown_command, letters, scripts, walk
from derivations.read.tex.vocabulary import NO_NUMBERS
from derivations.read.usage import dummy_name, free_letters, said
from derivations.terms.claim import Choice, Option, Weight
from derivations.terms.nodes import Call, Derivative, Sort, Sym, Term
from derivations.terms.printing import latex

_STRUCTURE = ("list", "chain", "infix", "sign", "empty")
_HOOKS = {
    "number": hooks.number,
    "letter": hooks.letter,
    "sign": hooks.sign,
    "sum": hooks.addition,
    "infix": hooks.infix,
    "product": hooks.product,
    "group": hooks.group,
    "operator": hooks.operator,
    "command": hooks.command,
    "table": hooks.table,
}
_free_letters = lru_cache(maxsize=64)(free_letters)  # each e and each i of a long formula asks


def _notations_for(node: Node) -> Sequence[Callable[["Reader", Node], Term | None]]:
    if node.kind == "script":
        base = node.parts[0]
        return (hooks.letter if base.kind == "letter" else hooks.scripted).handlers(base.text)
    return _HOOKS[node.kind].handlers(node.ops or node.text) if node.kind in _HOOKS else ()


class Reader:
    """Reads some trees together, and collects the `notes`, `conditions` and `choices` of a `Claim`."""

    def __init__(
        self, survey: Survey, trees: Iterable[Node], context: Context, sizes: Iterator[int] | None = None
    ) -> None:
        self.survey, self.trees = survey, list(trees)
        self.context = context
        self.bound: list[str] = []
        self._variables: list[str] = []
        self.total_derivatives: list[Derivative] = []
        self.notes: list[str] = []
        self.conditions: list[str] = []
        self.choices: list[Choice] = []
        self._atoms: dict[int, tuple[Node, Term]] = {}
        self._sizes = sizes or count()

    def of(self, trees: Iterable[Node]) -> "Reader":
        """A reader of other trees, which adds to the same notes and conditions."""
        other = copy(self)
        other.trees = list(trees)
        return other

    def aside(self) -> "Reader":
        """A reader of the same trees, whose notes, conditions and choices are not kept."""
        other = Reader(self.survey, self.trees, self.context, self._sizes)
        other.bound = self.bound
        return other

    def is_free(self, letter: str, without: Node | None = None) -> bool:
        """Whether the letter is seen outside the sums that might bind it, and outside the part `without`."""
        return any(letter in _free_letters(tree, without) for tree in self.trees)

    def nodes(self) -> Iterator[Node]:
        """The parts of the formulas that show what a letter is here: a claim's all, and a page's nearest."""
        trees = self.trees if self.context.letters_are_reused else self.survey.trees
        return (node for tree in trees for node in walk(tree))

    @property
    def variables(self) -> list[str]:
        """Those of the integrals and limits that are being read."""
        return self._variables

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
        """The term says less than the author may mean, so that a counterexample refutes nothing."""
        self.notes.append(note)

    def choose(self, topic: str, *options: Option) -> str:
        """The name of the option to read by. One that cannot be read may raise `UnsupportedError`."""
        return self.context.choose(self.choices, topic, *options)

    def either(
        self, topic: str, node: Node, *ways: Callable[[], Term], rivals: Weight = Weight.PLAUSIBLE
    ) -> Term:
        """`node`, read in one of the `ways` in which its brackets may be meant. The usual one is first."""
        names = [str(place) for place in range(len(ways))]
        term = ways[int(self.context.picks.get(topic, 0)) % len(ways)]()
        words = f"${spelled(node)}$ is read as ${latex(drafts.printable(term))}$"
        self.choose(topic, Option(names[0], words), *(Option(name, words, rivals) for name in names[1:]))
        return term

    def value(self, node: Node) -> Term:
        """The draft of an expression. What no notation reads is an atom or an error, as the context says."""
        if id(node) in self._atoms:
            return self._atoms[id(node)][1]
        try:
            for read in _notations_for(node):
                if (term := read(self, node)) is not None:
                    return term
            raise not_understood(node)
        except UnsupportedError as error:
            if not self.context.unknown_becomes_atom or isinstance(error, NoAtomError):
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
        """A whole side of a relation."""
        return hooks.side.first(node.ops or node.text, self, node) or self.value(node)

    def index(self, node: Node) -> Term:
        return Sym(node.text) if node.kind == "letter" else self.value(node)

    def template(self) -> Template:
        def understand(part: Node) -> Term | None:
            is_structure = part.kind in _STRUCTURE or (
                part.kind == "group" and part.parts[0].kind in _STRUCTURE
            )
            if is_structure and part.ops != (r"\bmod",) and part.text not in hooks.sign.signs:
                return None
            return self.value(part)

        return Template(understand)

    def atom(self, node: Node) -> Term:
        template = self.template()
        term = application(template.whole(node), template.args)
        command = scripts(node)[0]
        if is_unknown_command(command):
            return self._macro(node, command.text, term)
        if scripts(node)[2].text == r"\dagger" or not {r"\land", r"\lor"}.isdisjoint(node.ops):
            return self.unknown(node, term)
        if node.kind in ("sum", "product", "operator", "table") or node.text == r"\lvert\rvert":
            self.doubt(f"${spelled(node)}$ is not understood")
        return term

    def _macro(self, node: Node, name: str, term: Call) -> Term:
        marked = self.unknown(node, term)
        if name in NO_NUMBERS:
            return marked
        number = Option("number", f"${name}$ stands for a real number")
        anything = Option("anything", f"${name}$ may stand for anything", is_wider=True)
        return term if self.choose("unknown commands", number, anything) == "number" else marked

    def unknown(self, node: Node, term: Sym | Call) -> Term:
        """`term`, marked as a thing to which no law of the reals applies: see `unknowns`."""
        if not self.context.unknown_becomes_atom:
            raise not_understood(node)
        self.doubt(f"${spelled(node)}$ is not understood")
        return term.but(sort=Sort.UNKNOWN)

    def statement(self, node: Node) -> Term:
        if term := hooks.statement.first(tuple(map(said, node.ops)) or node.text, self, node):
            return term
        raise not_understood(node)
