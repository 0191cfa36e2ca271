"""Terms as Python closures over one `Point`."""

import math
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import repeat
from typing import Any

from flint import arb

from derivations.refute import matrices, special
from derivations.refute.cells import Cells
from derivations.refute.chance import Chance
from derivations.refute.functions import Functions
from derivations.refute.jets import Value
from derivations.refute.matrices import Matrix, each, pairwise, rows_of
from derivations.refute.point import Closure, Point
from derivations.refute.rules import offset_variable
from derivations.refute.scalars import integer, power, rational, tamed, whole_power
from derivations.refute.signals import GiveUpError, OutsideError, UndefinedError
from derivations.refute.survey import Survey, is_average
from derivations.refute.unknowns import Key, Rule, Unknown
from derivations.terms.build import MINUS_INFINITY, TRUE, TWO, ZERO
from derivations.terms.nodes import (
    Add,
    Blocks,
    Call,
    Const,
    Entry,
    Finite,
    Fn,
    Identity,
    Interval,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import block_sizes, shape_of
from derivations.terms.traverse import children, free_symbols, size, substitute, subterms

Scope = Mapping[Term, int]
"""The slot of each bound variable."""

Extension = Callable[["Compiler", Any, Scope], Closure]
_CONSTANTS: dict[str, Closure] = {
    "pi": arb.pi,
    "infinity": lambda: math.inf,
    "integers": lambda: slice(-math.inf, math.inf),
    "reals": lambda: slice(-math.inf, math.inf),
}
_HAS_THRESHOLD = {"abs", "sign", "max", "min"}


def _blaming(culprit: Term, function: Callable[..., Value], *args: Closure) -> Closure:
    """Apply a partial function, and name the term at fault where it has no value."""
    first, second = args[0], args[-1]

    def apply() -> Value:
        x = first()
        y = second() if len(args) > 1 else None
        try:
            return function(x) if y is None else function(x, y)
        except UndefinedError as error:
            error.culprit = culprit
            raise

    return apply


class Compiler:
    """`extensions` compile the nodes that bind a variable or state a condition, by type or function name."""

    def __init__(self, survey: Survey, point: Point, extensions: Mapping[Any, Extension]) -> None:
        self.survey, self.point, self._extensions = survey, point, extensions
        self.chance = Chance(survey, point)
        self.cells = Cells(point, self.chance, self._rule, self.size)
        self.functions = Functions(point, self.cells.maker)
        self.massed: set[Any] = set()  # the integrals to take over point masses
        self.counters: set[int] = set()  # the slots that only ever hold ints
        self._compiled: dict[Term, Closure] = {}
        self._remembering = False
        self._bodies: dict[Unknown, Callable[[list[Value]], Value]] = {}

    def bind(self, scope: Scope, *variables: Term, counting: bool = False) -> tuple[Scope, list[int]]:
        slots = [*range(len(self.point.slots), len(self.point.slots) + len(variables))]
        self.point.slots += [0] * len(slots)
        self.counters.update(slots if counting else ())
        return {**scope, **dict(zip(variables, slots, strict=True))}, slots

    def size(self, term: Term) -> Closure:
        return self.compile(term, {})

    def compile(self, term: Term, scope: Scope) -> Closure:
        if term in scope:
            return partial(self.point.slots.__getitem__, scope[term])
        if scope and not free_symbols(term).isdisjoint(scope):
            return self._node(term, scope)
        if term not in self._compiled:
            self._compiled[term] = self._node(term, {})
        # Under a binder, a part that does not mention its variable is the same each time round.
        if (scope or self._remembering) and size(term) > 3 and not isinstance(term, Sym):
            return partial(self._remembered, term, self._compiled[term])
        return self._compiled[term]

    def remember_all(self) -> None:
        """Keep the value of every closed term, for the sake of other terms that share it."""
        self._remembering = True
        self._compiled.clear()

    def _remembered(self, term: Term, compute: Closure) -> Value:
        cache: dict[Any, Value] = self.point.cache
        if (value := cache.get(term)) is None:
            value = cache[term] = compute()
        return value

    def _node(self, term: Term, scope: Scope) -> Closure:
        if extension := self._extensions.get(term.name if isinstance(term, Fn) else type(term)):
            return extension(self, term, scope)
        match term:
            case Num(value):
                return repeat(rational(value)).__next__
            case Sym():
                return self._symbol(term, scope)
            case Add(args):
                return _sum([self.compile(arg, scope) for arg in args])
            case Mul() if term is MINUS_INFINITY:
                return lambda: -math.inf
            case Mul(args):
                factors, spend = [self.compile(arg, scope) for arg in args], self.point.spend
                if any(map(shape_of, args)):
                    return lambda: matrices.product([factor() for factor in factors], spend)
                return _product(factors)
            case Pow():
                return self._power(term, scope)
            case Fn():
                return self._function(term, scope)
            case Call():
                return self._call(term, scope)
            case Entry():
                return self._entry(term, scope)
            case Const(name):
                return _CONSTANTS[name]
            case Identity(order):
                count = self.compile(order, scope)
                return lambda: self.table(count(), count(), lambda r, c: int(r == c))
            case Blocks():
                return self._blocks(term, scope)
            case Range(low, high) | Interval(low, high):
                first, last = self.compile(low, scope), self.compile(high, scope)
                return lambda: slice(first(), last())
            case Finite(items):
                members = [self.compile(item, scope) for item in items]
                return lambda: _distinct([member() for member in members])
        return partial(_unsupported, term)

    def table(self, height: Value, width: Value, entry_at: Callable[[int, int], Value]) -> Value:
        self.point.spend(2 * max(integer(height), 0) * max(integer(width), 0))
        return matrices.tabulate(integer(height), integer(width), entry_at)

    def place(self, term: Term, scope: Scope) -> Closure:
        value, place = self.compile(term, scope), self.point.place
        return value if scope.get(term) in self.counters else lambda: place(value())

    def key(self, atom: Sym, scope: Scope) -> Callable[[], Key]:
        unknown, places = self.ready(atom), [self.place(index, scope) for index in atom.indices]
        return lambda: (unknown, *[place() for place in places])

    def ready(self, atom: Sym | Call) -> Unknown:
        unknown = self.survey.unknown(atom)
        if unknown.make is None:
            unknown.make = self._defined if unknown.definition else self.cells.maker(unknown)
        return unknown

    def _symbol(self, atom: Sym, scope: Scope) -> Closure:
        point, slots, unknown = self.point, self.point.slots, self.ready(atom)
        counters = [scope[index] for index in atom.indices if scope.get(index) in self.counters]
        if not atom.indices:
            return partial(point.get, (unknown,))
        if len(counters) == len(atom.indices) == 1:
            (i,) = counters
            return lambda: point.get((unknown, slots[i]))
        if len(counters) == len(atom.indices) == 2:
            i, j = counters
            return lambda: point.get((unknown, slots[i], slots[j]))
        key = self.key(atom, scope)
        return lambda: point.get(key())

    def _defined(self, key: Key) -> Value:
        return self._unfold(key[0], [*map(self.point.argument, key[1:])])

    def _unfold(self, unknown: Unknown, args: list[Value]) -> Value:
        if unknown not in self._bodies:
            self._bodies[unknown] = self._body(unknown)
        return self._bodies[unknown](args)

    def _body(self, unknown: Unknown) -> Callable[[list[Value]], Value]:
        point, meaning = self.point, unknown.meaning or ZERO
        scope, slots = self.bind({}, *unknown.parameters)
        value, cost = self.compile(meaning, scope), size(meaning)
        where = self.compile(unknown.formula.where if unknown.formula else TRUE, scope)

        def body(args: list[Value]) -> Value:
            point.spend(cost)
            for slot, arg in zip(slots, args, strict=True):
                point.slots[slot] = arg
            return each(tamed, value()) if where() else self.functions.value(unknown, args)

        return body

    def _call(self, call: Call, scope: Scope) -> Closure:
        point, unknown = self.point, self.ready(call)
        if (
            unknown.definition
            and any(map(is_average, subterms(unknown.definition.value)))
            and not any(call.orders)
        ):
            # An argument may be random, so it cannot be evaluated before the expectation.
            values = {
                p: arg for p, arg in zip(unknown.parameters, call.args, strict=True) if isinstance(p, Sym)
            }
            return self.compile(substitute(unknown.definition.value, values), scope)
        args = [self._argument(arg, scope) for arg in call.args]

        def apply(values: list[Value]) -> Value:
            if (
                (unknown.meaning or unknown.continuous)
                and "watched" in unknown.traits
                and not point.overrides
            ):
                point.touched[unknown, *map(point.steady_place, values)] = None
            if unknown.formula:
                return point.undisturbed(lambda: self._unfold(unknown, values))
            return (
                self._unfold(unknown, values) if unknown.definition else self.functions.value(unknown, values)
            )

        function = reduce(
            _derivative, (k for k, order in enumerate(call.orders) for _ in range(order)), apply
        )
        return lambda: function([arg() for arg in args])

    def _argument(self, term: Term, scope: Scope) -> Closure:
        """An opaque notation such as P(X = x) depends on the values inside its statements and sets."""
        if not isinstance(term, Rel | Logic | Member | Range | Interval | Finite | Const) or term is Const(
            "pi"
        ):
            return self.compile(term, scope)
        name = sum(map(ord, str(getattr(term, "op", getattr(term, "name", "")))))
        parts = [self._argument(child, scope) for child in children(term)]
        return lambda: matrices.column_of([name, *(item for part in parts for item in _items(part()))])

    def _entry(self, term: Entry, scope: Scope) -> Closure:
        point, atom = self.point, term.matrix
        row, column, whole = (self.compile(part, scope) for part in (term.row, term.column, atom))

        def from_whole() -> Value:
            value = whole()
            return 0 if type(value) is int and shape_of(atom) and not value else _entry_of(value, row, column)

        if not isinstance(atom, Sym) or not atom.shape or atom in scope:
            return from_whole
        unknown, key = self.ready(atom), self.key(atom, scope)
        if unknown.definition or unknown.rules:
            return from_whole
        table, (height, width) = unknown.part("entries"), map(self.size, atom.shape)

        def from_table() -> Value:
            if (place := key()) in point.cache or not self.cells.structure(unknown) <= {"symmetric"}:
                return _entry_of(whole(), row, column)
            r, c = integer(row()), integer(column())
            if not (1 <= r <= height() and 1 <= c <= width()):
                raise OutsideError
            return point.get(
                (table, *place[1:], *(sorted((r, c)) if "symmetric" in unknown.traits else (r, c)))
            )

        return from_table

    def _power(self, term: Pow, scope: Scope) -> Closure:
        point, base, exponent = self.point, self.compile(term.base, scope), self.compile(term.exponent, scope)
        match term.base:
            case Fn("norm", (inner,)) if term.exponent is TWO:
                vector = self.compile(inner, scope)
                return lambda: matrices.squared_norm(vector())

        def of_matrix(value: Value, count: Value) -> Value:
            if type(value) is not Matrix:
                return power(value, count)
            if type(count) is not int and count != int(float(count)):
                raise GiveUpError("a root of a matrix is not evaluated")
            point.spend(len(value.rows) ** 3 * (2 + integer(count).bit_length()))
            return matrices.matrix_power(value, integer(count))

        if shape_of(term.base):
            return _blaming(term, of_matrix, base, exponent)
        if isinstance(term.exponent, Num) and (count := term.exponent.value).denominator == 1:
            return _blaming(term, partial(whole_power, count=int(count)), base)
        return _blaming(term, power, base, exponent)

    def _function(self, term: Fn, scope: Scope) -> Closure:
        point, name, args = self.point, term.name, [self.compile(arg, scope) for arg in term.args]
        if name in matrices.OF_MATRICES:

            def charged(*values: Value) -> Value:
                count = math.prod(len(matrices.entries(value)) for value in values[: 1 + (name == "kron")])
                point.spend(count * (len(rows_of(values[0])) if name == "det" else 1))
                return matrices.OF_MATRICES[name](*values)

            return _blaming(term, charged, *args)
        function: Callable[..., Value] | None = special.UNARY.get(name) or special.BINARY.get(name)
        if function is None:
            return partial(_unsupported, term)
        if name in _HAS_THRESHOLD:
            function = partial(self._noting_gap, function)
        if any(map(shape_of, term.args)):
            function = partial(each if name in special.UNARY else pairwise, function)
        if name in special.UNARY:
            return _blaming(term, function, args[0])
        return reduce(partial(_blaming, term, function), args)

    def _noting_gap(self, function: Callable[..., Value], *values: Value) -> Value:
        self.point.gaps.append(values[0] - sum(values[1:]))
        return function(*values)

    def _blocks(self, term: Blocks, scope: Scope) -> Closure:
        heights, widths = ([self.compile(side, scope) for side in sides] for sides in block_sizes(term))
        blocks = [[self.compile(block, scope) for block in row] for row in term.rows]

        def filled(block: Closure, height: Closure, width: Closure) -> list[list[Value]]:
            return rows_of(self.table(height(), width(), lambda r, c: 0) + block())

        def assemble() -> Value:
            rows = []
            for row, height in zip(blocks, heights, strict=True):
                parts = [filled(block, height, width) for block, width in zip(row, widths, strict=True)]
                rows += [[item for piece in pieces for item in piece] for pieces in zip(*parts, strict=True)]
            return matrices.matrix(rows)

        return assemble

    def matcher(
        self, places: tuple[Term, ...], scope: Scope
    ) -> Callable[[tuple[Any, ...]], dict[int, Value] | None]:
        """The values of the slots at which the terms `places` are the given places, if there are any."""
        point, variables = self.point, tuple(term for term in scope if isinstance(term, Sym))
        told = [(k, found) for k, place in enumerate(places) if (found := offset_variable(place, variables))]
        solved = [(k, scope[variable], offset) for k, (variable, offset) in told]
        fixed = [(k, self.place(p, {})) for k, p in enumerate(places) if free_symbols(p).isdisjoint(scope)]

        def match(given: tuple[Any, ...]) -> dict[int, Value] | None:
            found: dict[int, Any] = {}
            for k, slot, offset in solved:
                if type(place := given[k]) is not int and (offset or slot in self.counters):
                    if slot in self.counters:
                        return None
                    place = point.place(point.argument(place) - offset)
                elif offset:
                    place -= offset
                if found.setdefault(slot, place) != place:
                    return None
            for k, expected in fixed:
                if expected() != given[k]:
                    return None
            return found

        return match

    def _rule(self, rule: Rule) -> Callable[[tuple[Any, ...]], Value]:
        point = self.point
        scope, _ = self.bind({}, *rule.variables)
        match = self.matcher(rule.places, scope)
        where, value = self.compile(rule.where, scope), self.compile(rule.value, scope)

        def apply(places: tuple[Any, ...]) -> Value:
            if (found := match(places)) is None:
                return None
            for slot, place in found.items():
                point.slots[slot] = point.argument(place)
            return value() if where() else None

        return apply


def _unsupported(term: Term) -> Value:
    raise GiveUpError(f"{getattr(term, 'name', type(term).__name__)} cannot be evaluated here")


def _derivative(function: Callable[[list[Value]], Value], k: int) -> Callable[[list[Value]], Value]:
    return lambda args: matrices.differentiate(lambda x: function([*args[:k], x, *args[k + 1 :]]), args[k])


def _entry_of(value: Value, row: Closure, column: Closure) -> Value:
    return matrices.entry(value, integer(row()), integer(column()))


def _items(value: Value) -> list[Value]:
    return [*value] if type(value) is tuple else matrices.entries(value)


def _distinct(values: list[Value]) -> tuple[Value, ...]:
    return tuple(value for k, value in enumerate(values) if value not in values[:k])


def _sum(parts: list[Closure]) -> Closure:
    if len(parts) > 3:
        return lambda: sum([part() for part in parts])
    if len(parts) == 3:
        a, b, c = parts
        return lambda: a() + b() + c()
    if len(parts) == 2:
        a, b = parts
        return lambda: a() + b()
    return parts[0] if parts else lambda: 0


def _product(parts: list[Closure]) -> Closure:
    if len(parts) > 3:
        return lambda: math.prod([part() for part in parts])
    if len(parts) == 3:
        a, b, c = parts
        return lambda: a() * b() * c()
    if len(parts) == 2:
        a, b = parts
        return lambda: a() * b()
    return parts[0] if parts else lambda: 1
