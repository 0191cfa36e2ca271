"""From drafts to terms: each letter gets its shape, and each notation that waited for one its meaning."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain, count
from typing import cast

from derivations.errors import ShapeError, UnsupportedError
from derivations.read.drafts import unit_vector
from derivations.read.shapes import hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.entries import Link
from derivations.read.shapes.hooks import sign_of
from derivations.read.shapes.kinds import Kinds
from derivations.read.tex.syntax import is_bold
from derivations.terms.build import MINUS_ONE, ONE, TRUE, all_of, fn, mul
from derivations.terms.claim import Choice, Option
from derivations.terms.nodes import (
    Call,
    Define,
    Entry,
    Fn,
    ForAll,
    Identity,
    Logic,
    Member,
    Pow,
    Property,
    Shape,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import (
    Family,
    children,
    family,
    free_symbols,
    fresh,
    map_children,
    subterms,
)


def size_names(taken: Collection[str], letters: str = "nmpqrd") -> Callable[[], Sym]:
    """A supply of names for sizes that the text does not name."""
    names = chain(letters, (rf"\mathsf{{{letters[0]}}}_{{{number}}}" for number in count(1)))
    unused = (name for name in names if name not in taken)
    return lambda: Sym(next(unused))


def _spelled(shape: Shape) -> str:
    return "×".join(f"({latex(size)})" if children(size) else latex(size) for size in shape)


def _entry_by_entry(entry: Entry, value: Term) -> Define:
    """To define y_i is to define the vector y."""
    spare = fresh(Sym("j"), free_symbols(value) | free_symbols(entry))
    row, column = (index if isinstance(index, Sym) else spare for index in (entry.row, entry.column))
    return Define(cast(Sym, entry.matrix), Table(row, column, value, sides(entry.matrix)))


def _entrywise(call: Call) -> Term:
    if not (shape := shape_of(call.args[0])):
        return call
    row, column = (fresh(Sym(name), free_symbols(call)) for name in "ij")
    entry = Entry(call.args[0], ONE if shape[0] is ONE else row, ONE if shape[1] is ONE else column)
    return Table(row, column, call.but(args=(entry,), shape=None), shape)


class Shaper:
    """Finishes drafts, once `dimensions` has seen them."""

    def __init__(
        self, dimensions: Dimensions, entries: dict[Family, Link], new_size: Callable[[], Sym]
    ) -> None:
        self._dimensions, self._entries, self.new_size = dimensions, entries, new_size
        self.kinds: Kinds = dimensions.kinds
        self.context = dimensions.kinds.context
        self._done: dict[Term, Term] = {}
        self.invented: set[Term] = set()
        self.conditions: list[str] = []
        self.notes: list[str] = []
        self.choices: list[Choice] = []

    def choose(self, topic: str, *options: Option) -> str:
        return self.context.choose(self.choices, topic, *options)

    def finish(self, drafts: Sequence[Term]) -> list[Term]:
        """The terms, which may still be ill-shaped: see `check`."""
        return [self._term(draft) for draft in drafts]

    def check(self, drafts: Sequence[Term]) -> None:
        """Raise unless the shapes fit, and record what they take for granted."""
        for term in self.finish(drafts):
            shape_of(term)
        self._dimensions.check()
        named = {size for term in self._done.values() if isinstance(term, Sym | Call) for size in sides(term)}
        constants = [term for term in self._done.values() if isinstance(term, Identity | Table)]
        for constant in constants:
            if not (self.invented - named).isdisjoint(sides(constant)):
                self.notes.append(f"nothing tells the size of ${latex(constant)}$")
            elif constant is Identity(ONE):
                self.notes.append("$I$ is read as the number 1")
        if self.kinds.outlines or constants:
            names = [name for name in self.kinds.coefficients(drafts) if family(name) not in self._entries]
            self.conditions += [f"${latex(name)}$ is a scalar" for name in names]

    def size(self, size: Term) -> Term:
        for unknown in self._dimensions.unknowns(size):
            self._dimensions.bindings[unknown] = name = self.new_size()
            self.invented.add(name)
        size = self._dimensions.resolved(size)
        if any(isinstance(part, Sym) and part.indices for part in subterms(size)):
            raise UnsupportedError(f"a dimension such as ${latex(size)}$, with an index, is not handled")
        return size

    def _shape(self, name: Sym | Call) -> Shape | None:
        key = family(name)
        if key not in self.kinds.outlines:
            return None
        rows, columns = map(self.size, self._dimensions.of_family(key))
        is_assumed = key not in self.kinds.declared and key not in self.kinds.definitions
        if is_assumed and not self.kinds.outlines[key][1] and rows is not ONE and not is_bold(name.name):
            self.conditions.append(f"${latex(name)}$ is a vector")
        if (rows, columns) != (ONE, ONE):
            return rows, columns
        if is_assumed:
            self.conditions.append(f"${latex(name)}$ is a scalar")
        return None

    def _symbol(self, symbol: Sym) -> Term:
        indices = tuple(map(self._term, symbol.indices))
        if not (link := self._entries.get(family(symbol))):
            declared = self.kinds.declared
            if (
                declared.get((symbol.name, 0))
                and family(symbol) not in declared
                and not self.context.letters_are_reused
            ):
                self.notes.append(f"${latex(symbol)}$ is read as unrelated to ${symbol.name}$")
            return symbol.but(indices=indices, shape=self._shape(symbol))
        name, places = link.array
        base = Sym(name, (symbol.indices[1 - link.axis],) if places else ())
        array, index = self._term(base), indices[link.axis]
        is_declared = name == symbol.name and link.array in self.kinds.declared and not places
        if not is_declared and not (is_bold(name) and base.parts.letter == symbol.name and not places):
            part = Sym(symbol.name, (Sym("i"), Sym("j"))[: len(indices)])
            whole = Sym(name, (part.indices[1 - link.axis],) if places else ())
            self.conditions.append(f"the ${latex(part)}$ are the {link.parts} of ${latex(whole)}$")
        if link.parts != "entries":
            self.notes.append(f"${latex(symbol)}$ is read as one of the {link.parts} of ${name}$")
            columns = fn("transpose", array) if link.parts == "rows" else array
            return mul(columns, unit_vector(index, sides(columns)[1]))
        if len(indices) - places == 2:
            return Entry(array, *indices)
        return Entry(array, ONE, index) if sides(array)[0] is ONE else Entry(array, index, ONE)

    def _declaration(self, element: Term, rows: Term, columns: Term) -> Term:
        stated, found = (self.size(rows), self.size(columns)), sides(element)
        if stated == found:
            return TRUE
        raise ShapeError(
            f"the shapes do not match: ${latex(element)}$ is {_spelled(found)}, "
            f"but is declared {_spelled(stated)}"
        )

    def _term(self, draft: Term) -> Term:
        if draft not in self._done:
            self._done[draft] = self._finished(draft)
        return self._done[draft]

    def _finished(self, draft: Term) -> Term:
        match draft:
            case Sym():
                return self._symbol(draft)
            case Call(_, args):
                call = draft.but(args=tuple(map(self._term, args)), shape=self._shape(draft))
                if self.kinds.is_entrywise(draft):
                    return _entrywise(call)
                return call.but(shape=shape_of(call.args[-1])) if self.kinds.follows_argument(draft) else call
            case Identity(size):
                return Identity(self.size(size))
            case Table(row, column, body, (rows, columns)):
                return Table(row, column, self._term(body), (self.size(rows), self.size(columns)))
            case Fn(name, args):
                function = Fn(name, tuple(map(self._term, args)))
                return hooks.finish.first(name, self, function) or function
            case Member(element, Fn("space", (rows, columns))):
                return self._declaration(self._term(element), rows, columns)
            case Entry(matrix, _, column) if column is ONE and ONE not in sides(self._term(matrix)):
                self.notes.append("one index on a matrix is read as an entry of its first column")
            case Property("matrix" | "vector" | "scalar"):
                return TRUE
            case Logic("and", args):
                return all_of(*map(self._term, args))
            case Logic("or" | "not") if any(
                isinstance(part, Fn) and part.name == "space" for part in subterms(draft)
            ):
                raise UnsupportedError("a shape can only be declared")
        match term := map_children(draft, self._term):
            case ForAll(body=body) if body is TRUE:
                return TRUE
            case Pow(base, exponent) if exponent is MINUS_ONE and shape_of(base):
                raise UnsupportedError(f"division by the array ${latex(base)}$ is not handled")
            case Entry(matrix, place, second) if second is ONE and sides(matrix)[0] is ONE:
                return Entry(matrix, ONE, place)
            case Define() if isinstance(term.fields[0], Entry):
                return _entry_by_entry(*term.fields)
        return hooks.finish.first(sign_of(term), self, term) or term
