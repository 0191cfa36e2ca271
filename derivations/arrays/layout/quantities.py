"""How a formula's symbols lie in arrays. `to_numpy` and `assert_implements` both follow this layout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from derivations.arrays.layout.bounds import Scope, at_most, coefficients, never_negative, reach, union
from derivations.arrays.layout.indices import new_index, with_new_dummies
from derivations.errors import UnsupportedError
from derivations.read.conventions.sorting import complex_unknowns
from derivations.read.inputs import read_expression
from derivations.terms.build import (
    INFINITY,
    ONE,
    ZERO,
    add,
    all_of,
    conjuncts,
    inside,
    is_integer,
    sub,
    unquantified,
)
from derivations.terms.claim import Claim, Premise
from derivations.terms.definitions import DefinitionTable
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.identifiers import python_name
from derivations.terms.nodes import (
    Big,
    Call,
    Define,
    Derivative,
    Entry,
    Fn,
    ForAll,
    Identity,
    Logic,
    Member,
    Property,
    Range,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of, sides
from derivations.terms.traverse import Family, bound_by, children, family, free_symbols, fresh, subterms

_INDEX_LETTERS = ("i", "j", "k", "l", "t")


@dataclass(frozen=True)
class Quantity:
    """A symbol as a Python value. `spans` holds the range of each subscript; a matrix's axes come after."""

    name: str
    symbol: Sym
    spans: tuple[Range, ...]
    is_defined: bool

    @property
    def axes(self) -> tuple[Range, ...]:
        return self.spans + matrix_axes(self.symbol)


def matrix_axes(term: Term) -> tuple[Range, ...]:
    """A row or a column is an array of one dimension."""
    return tuple(Range(ONE, side) for side in sides(term) if side is not ONE)


def _plain(term: Term) -> list[Sym]:
    return sorted(free_symbols(term), key=lambda symbol: symbol.name)


def _compared(term: Term) -> list[Sym]:
    """The two letters of j ≠ i or δ_ij."""
    is_comparison = isinstance(term, Rel) or (isinstance(term, Fn) and term.name == "delta")
    letters = [side for side in children(term) if isinstance(side, Sym) and not side.indices]
    return letters if is_comparison and len(letters) == 2 else []


def _places(terms: Iterable[Term], index: Sym) -> set[tuple[Family, int]]:
    """The arrays among `terms` that have `index` for a subscript, with its place."""
    arrays = [term for term in terms if isinstance(term, Sym)]
    return {
        (family(array), at) for array in arrays for at, place in enumerate(array.indices) if place is index
    }


def _at_places(term: Term, places: set[tuple[Family, int]]) -> list[Term]:
    if not isinstance(term, Sym):
        return []
    return [index for at, index in enumerate(term.indices) if (family(term), at) in places]


def _definitions(premises: Iterable[Premise]) -> DefinitionTable:
    table = DefinitionTable()
    for body in (unquantified(premise.statement) for premise in premises):
        if isinstance(body, Define) and not table.enter(body) and table.is_recursive(body):
            raise UnsupportedError(f"${latex(body.name)}$ is defined in terms of itself")
    return table


class Layout:
    """Of an expression, or of the right side of an equation or a definition.

    - `quantities`: each symbol that the value depends on.
    - `indices`: the range of each free index. Those of the left side come first, the others alphabetically.
    - `sizes`: the symbols in bounds and shapes.
    - `labels`: the range of each array that serves as a subscript, as y does in `z_{i, y_i}`.
    - `claim`: the premises, with a range for each index that had none.
    """

    def __init__(self, formula: Term, premises: tuple[Premise, ...]) -> None:
        self.left = children(formula)[0] if isinstance(formula, Rel | Define) else None
        self.value = children(formula)[1] if self.left else formula
        self.definitions = _definitions(premises)
        self._premises = list(premises)
        self._uses = list(self._walk(self.value, {}, frozenset(), set()))
        subscripts, bounds = self._free_integers()
        self.named = self._left_indices(subscripts)
        self.sizes = [symbol for symbol in bounds if not self._runs(symbol)]
        self.indices: dict[Sym, Range] = {}
        for symbol in [*self.named, *_plain(add(*subscripts, *bounds))]:
            if symbol not in self.sizes and symbol not in self.indices:
                self.indices[symbol] = self._range_of(symbol)
        self.labels = self._labels()
        self.quantities = self._quantities()
        for statement in dict.fromkeys(self._room_for_subscripts()):
            self._assume(statement)
        self.claim = Claim(Rel("=", self.value, self.value), tuple(self._premises))

    @property
    def inputs(self) -> list[Quantity]:
        return [quantity for quantity in self.quantities.values() if not quantity.is_defined]

    def is_integer(self, symbol: Sym) -> bool:
        return symbol in self.sizes or symbol in self.indices

    def described(self, quantity: Quantity) -> str:
        """Such as `x holds the entries 1..n`, in Python names alone, so that it is safe in source code."""
        if quantity.symbol in self.indices:
            return f"{quantity.name} is an index that counts from 0"
        spans = ", ".join(f"{_spelled(axis.low)}..{_spelled(axis.high)}" for axis in quantity.axes)
        return f"{quantity.name} holds the entries {spans}" if spans else f"{quantity.name} is a number"

    def notes(self, quantities: Iterable[Quantity]) -> list[str]:
        """How the arrays and the indices among `quantities` are counted."""
        return [self.described(each) for each in quantities if each.axes or each.symbol in self.indices]

    def origin(self, index: Sym) -> Term:
        """The value of `index` that Python calls 0: where the arrays start that it points into."""
        starts = (
            self.quantities[family(use)].spans[use.indices.index(index)].low
            for use, _, _ in self._uses
            if isinstance(use, Sym) and index in use.indices
        )
        return next(starts, _from_one(self.indices[index]).low)

    def _walk(
        self, term: Term, scope: Scope, bound: frozenset[Sym], seen: set[object]
    ) -> Iterator[tuple[Term, Scope, frozenset[Sym]]]:
        """Each subterm, through definitions, with the ranges and the bound variables around it."""
        if (key := (term, *scope.items())) in seen:
            return
        seen.add(key)
        yield term, scope, bound
        term = with_new_dummies(term)
        unprimed = term.but(orders=()) if isinstance(term, Call) else term
        if term not in bound and (value := self.definitions.meaning(unprimed)):
            yield from self._walk(value, scope, bound, seen)
        match term:
            case Big(var=var, domain=Range() as span):
                scope = {**scope, var: span}
            case Table(row, column, _, (rows, columns)):
                scope = {**scope, row: Range(ONE, rows), column: Range(ONE, columns)}
        for child in children(term):
            yield from self._walk(child, scope, bound.union(bound_by(term)), seen)

    def _free_integers(self) -> tuple[list[Sym], list[Sym]]:
        """The free symbols in subscripts, and the other free integers, such as bounds and dimensions."""
        subscripts, bounds = set[Sym](), set[Sym]()
        for term, scope, bound in self._uses:
            match term:
                case Sym(_, places) | Fn("delta", places):
                    subscripts |= {s for place in places for s in free_symbols(place)} - bound
                case Entry(_, row, column):
                    subscripts |= (free_symbols(row) | free_symbols(column)) - bound
                case Rel() if not scope.keys().isdisjoint(_compared(term)):
                    subscripts |= set(_compared(term)) - bound
                case Range():
                    bounds |= free_symbols(term) - bound
            if isinstance(term, Sym | Call | Table | Identity) and shape_of(term):
                bounds |= free_symbols(add(*sides(term))) - bound
        facts = [premise.statement for premise in self._premises]
        declared = {use for use, _, bound in self._uses if use not in bound and is_integer(use) in facts}
        return _plain(add(*subscripts)), _plain(add(*bounds, *declared - subscripts))

    def _left_indices(self, subscripts: list[Sym]) -> list[Sym]:
        def places(term: Term | None) -> tuple[Term, ...]:
            match term:
                case Fn("", names):
                    return tuple(place for name in names for place in places(name))
                case Sym(_, indices):
                    return indices
                case Entry(matrix, row, column):
                    return *places(matrix), row, column
                case Call(_, args):
                    return tuple(arg for arg in args if arg in subscripts)
                case Derivative(body, by):
                    return places(body) + places(by)
            return ()

        return list(dict.fromkeys(symbol for place in places(self.left) for symbol in _plain(place)))

    def _runs(self, bound: Sym) -> bool:
        """Whether the bound of a sum is an index, as in a running total, rather than a size."""
        if bound in self.named and self._stated(bound, upper=True):
            return True
        return bound.name in _INDEX_LETTERS and (bound in self.named or bool(self._stated(bound, upper=True)))

    def _stated(self, index: Sym, upper: bool) -> Term | None:
        """The tightest bound on `index` among the premises that holds no other index."""
        found = None
        for statement in (part for premise in self._premises for part in conjuncts(premise.statement)):
            if not isinstance(statement, Rel) or statement.op in ("=", "!="):
                continue
            small, large = children(statement) if "<" in statement.op else reversed(children(statement))
            gap = sub(small if "=" in statement.op else add(small, ONE), large)
            end = dimension(sub(index, gap) if upper else add(index, gap))
            usable = {symbol.name for symbol in free_symbols(end)}.isdisjoint((index.name, *_INDEX_LETTERS))
            if usable and (found is None or at_most(end, found) == upper):
                found = end
        return found

    def _range_of(self, index: Sym) -> Range:
        low, high = self._stated(index, upper=False) or ONE, self._stated(index, upper=True)
        span = Range(low, high or self._shared_end(index) or self._last_start(index) or self._new_size())
        self._assume(inside(index, span))
        self.sizes += [size for size in _plain(span) if size not in self.sizes]
        return span

    def _shared_end(self, index: Sym) -> Term | None:
        """Where another index ends that it is compared with, or that stands in its place: `x_i - x_j`."""
        for use, scope, _ in self._uses:
            for letter in _compared(use) if index in _compared(use) else ():
                if letter in scope or letter in self.indices:
                    return reach(letter, {**self.indices, **scope}).high
        places = _places([use for use, _, _ in self._uses], index)
        # A premise such as s_ij = s_ji makes two places one.
        for parts in (list(subterms(premise.statement)) for premise in self._premises):
            shared = (_places(parts, letter) for letter in parts if isinstance(letter, Sym))
            places = places.union(*[others for others in shared if others & places])
        for use, scope, _ in self._uses:
            for other in _at_places(use, places):
                if other in scope or other in self.indices:
                    return reach(other, {**self.indices, **scope}).high
        return None

    def _last_start(self, index: Sym) -> Term | None:
        """A sum from t to T, or from 0 to T - t, runs out at t = T."""
        for use, scope, _ in self._uses:
            if isinstance(use, Range) and coefficients(sub(use.high, use.low)).get(index) == -1:
                end = dimension(add(use.high, index)) if index in free_symbols(use.high) else use.high
                letters = free_symbols(end)
                if letters and letters.isdisjoint([index, *scope]) and letters <= {*self.sizes}:
                    return end
        return None

    def _new_size(self) -> Sym:
        taken = {Sym(use.name) for use, _, _ in self._uses if isinstance(use, Sym)}.union(
            self.sizes, *(free_symbols(premise.statement) for premise in self._premises)
        )
        size = next((Sym(name) for name in "nmpq" if Sym(name) not in taken), None) or fresh(Sym("n"), taken)
        self._assume(inside(size, Range(ONE, INFINITY)))
        return size

    def _assume(self, statement: Term) -> None:
        self._premises += [Premise(part, latex(part), implicit=True) for part in conjuncts(statement)]

    def _room_for_subscripts(self) -> Iterator[Term]:
        """A formula that reads x_2 beside x_1 to x_n is meant for n ≥ 2."""
        for use, scope, _ in self._uses:
            if isinstance(use, Sym) and use.indices:
                for place, span in zip(use.indices, self.quantities[family(use)].spans, strict=True):
                    if free_symbols(place).isdisjoint(scope) and not _is_label(place):
                        reached = reach(place, self.indices)
                        ends = (span.low, reached.low), (reached.high, span.high)
                        yield from (Rel("<=", a, b) for a, b in ends if not never_negative(sub(b, a), {}))

    def _labels(self) -> dict[Family, Range]:
        places: dict[Family, set[tuple[Family, int]]] = {}
        labels: dict[Family, Sym] = {}
        for use in (use for use, _, _ in self._uses if isinstance(use, Sym)):
            for at, label in enumerate(use.indices):
                if _is_label(label):
                    labels[family(label)] = label
                    places.setdefault(family(label), set()).add((family(use), at))
        found: dict[Family, Range] = {}
        for key, label in labels.items():
            span = found[key] = self._label_range(label, places[key])
            indices = tuple(new_index() for _ in label.indices)
            for part in conjuncts(inside(label.but(indices=indices), span)):
                self._assume(ForAll(indices, all_of(*map(is_integer, indices)), part))
            self.sizes += [size for size in _plain(span) if size not in self.sizes]
        return found

    def _label_range(self, label: Sym, places: set[tuple[Family, int]]) -> Range:
        """As the premises bound it, or else as far as a sum runs in its place."""
        low: Term = ONE
        high = None
        for part in (part for each in self._premises for part in conjuncts(unquantified(each.statement))):
            if isinstance(part, Rel) and part.op not in ("=", "!="):
                small, large = children(part) if "<" in part.op else reversed(children(part))
                gap = ZERO if "=" in part.op else ONE
                if isinstance(small, Sym) and family(small) == family(label):
                    high = dimension(sub(large, gap))
                elif isinstance(large, Sym) and family(large) == family(label):
                    low = dimension(add(small, gap))
        if high:
            return Range(low, high)
        beside = (
            span
            for use, scope, _ in self._uses
            for at, span in scope.items()
            if at in _at_places(use, places)
        )
        return next(beside, None) or Range(low, self._new_size())

    def _reach(self, place: Term, scope: Scope) -> Range:
        return self.labels[family(place)] if _is_label(place) else reach(place, {**self.indices, **scope})

    def _quantities(self) -> dict[Family, Quantity]:
        symbols = {family(symbol): symbol for symbol in [*self.indices, *self.sizes]}
        spans: dict[Family, tuple[Range, ...]] = {}
        for use, scope, bound in self._uses:
            if isinstance(use, Sym) and use not in bound:
                symbols.setdefault(family(use), use)
                reached = [_from_one(self._reach(place, scope)) for place in use.indices]
                spans[family(use)] = tuple(map(union, spans.get(family(use), reached), reached))
        quantities: dict[Family, Quantity] = {}
        for key, symbol in sorted(symbols.items(), key=lambda item: (item[0][0], -item[0][1])):
            name = python_name(symbol.name, {quantity.name for quantity in quantities.values()})
            quantities[key] = Quantity(
                name, symbol, spans.get(key, ()), bool(self.definitions.meaning(symbol))
            )
        return dict(sorted(quantities.items(), key=lambda item: (item[1].name.lower(), item[1].name)))


def _is_label(place: Term) -> TypeGuard[Sym]:
    return isinstance(place, Sym) and bool(place.indices)


def _from_one(span: Range) -> Range:
    """An array starts at subscript 1, unless the formula reads it lower down."""
    return union(span, Range(ONE, ONE)) if at_most(ONE, span.low) else span


def _spelled(size: Term) -> str:
    if isinstance(size, Fn):
        return f"{size.name}({', '.join(map(_spelled, size.args))})"
    text = ""
    for atom, count in coefficients(size).items():
        name = "" if atom is ONE else _spelled(atom) if isinstance(atom, Fn) else python_name(latex(atom))
        text += f"{'-' if count < 0 else '+'}{abs(count) if abs(count) != 1 or not name else ''}{name}"
    return text.removeprefix("+")


def read_layout(formula: Any, assume: Sequence[Any]) -> Layout:
    term, claim = read_expression(formula, assume)
    _require_value(term)
    layout = Layout(term, claim.premises)
    if layout.labels:
        raise UnsupportedError("to_numpy cannot take an array as a subscript")
    return layout


def _require_value(term: Term) -> None:
    if isinstance(term, Logic | Member | Property | ForAll):
        raise UnsupportedError("a formula must be an expression, one equation or a definition")


def require_real_value(term: Term, premises: Sequence[Premise]) -> None:
    _require_value(term)
    facts = [premise.statement for premise in premises]
    defined = {family(fact.name) for fact in facts if isinstance(fact, Define)}
    for unknown in complex_unknowns([term]):
        if family(unknown) not in defined:
            raise UnsupportedError(f"arrays are real, but ${latex(unknown)}$ is complex")
    if is_complex(term):
        raise UnsupportedError(f"arrays are real, but ${latex(term)}$ is complex: test its Re and its Im")
