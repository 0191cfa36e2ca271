"""Terms as Python closures over one `Point`."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

from derivations.evaluate import hooks
from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import each, rows_of
from derivations.evaluate.numbers.scalars import integer, tamed
from derivations.evaluate.numbers.signals import GiveUpError, OutsideError
from derivations.evaluate.points.cells import Cells
from derivations.evaluate.points.chance import Chance
from derivations.evaluate.points.functions import Functions
from derivations.evaluate.points.point import Closure, Maker, Point
from derivations.evaluate.points.rules import offset_variable
from derivations.evaluate.points.survey import Survey, is_average
from derivations.evaluate.points.unknowns import Key, Rule, Unknown
from derivations.terms.build import PI, TRUE, ZERO, conjuncts, is_integer
from derivations.terms.nodes import (
    Call,
    Const,
    Entry,
    Finite,
    ForAll,
    Interval,
    Logic,
    Member,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, size, subterms

Scope = Mapping[Term, int]
"""The slot of each bound variable."""

Matcher = Callable[[tuple[Any, ...]], dict[int, Any] | None]


def out_of_reach(reason: str) -> Closure:
    """Giving up only when evaluated leaves the premises and the other side to be checked."""

    def give_up() -> Value:
        raise GiveUpError(reason)

    return give_up


def always() -> bool:
    """The closure of a condition that needs no test."""
    return True


class Compiler:
    """Compiles the unknowns itself. The twins compile the rest."""

    def __init__(self, survey: Survey, point: Point) -> None:
        self.survey, self.point = survey, point
        self.chance = Chance(survey, point, self.ready)
        self.cells = Cells(point, self.chance, self._rule, self.size, self._refined)
        self.functions = Functions(point, self.cells.maker)
        self.counters: set[int] = set()  # the slots that only ever hold ints
        self._compiled: dict[Term, Closure] = {}
        self._remembering = False
        self._bodies: dict[Unknown, Callable[[list[Value]], Value]] = {}

    def bind(self, scope: Scope, *variables: Term, counting: bool = False) -> tuple[Scope, list[int]]:
        slots = [*range(len(self.point.slots), len(self.point.slots) + len(variables))]
        self.point.slots += [0] * len(slots)
        self.counters.update(slots if counting else ())
        return {**scope, **dict(zip(variables, slots, strict=True))}, slots

    def bind_all(self, variables: tuple[Sym, ...], where: Term) -> tuple[Scope, list[int]]:
        """The scope of a premise for all values, and the slots of its real variables."""
        integers = [variable for variable in variables if is_integer(variable) in conjuncts(where)]
        scope, _ = self.bind({}, *integers, counting=True)
        return self.bind(scope, *(variable for variable in variables if variable not in integers))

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
        return hooks.refines.first(term, self, term, scope) or self.plain(term, scope)

    def plain(self, term: Term, scope: Scope) -> Closure:
        """The closure of `term` as if no twin refined it. Its parts are compiled as usual."""
        if closure := hooks.evaluates.first(term, self, term, scope):
            return closure
        match term:
            case Sym():
                return self._symbol(term, scope)
            case Call():
                return self._call(term, scope)
            case Entry():
                return self._entry(term, scope)
            case ForAll():
                return out_of_reach("a statement for all values is not evaluated inside another")
        return out_of_reach(f"${latex(term)}$ is not evaluated")

    def _refined(self, unknown: Unknown, make: Maker) -> Maker:
        for handler in hooks.draws.all():
            make = handler(self, unknown, make) or make
        return make

    def rows(self, value: Value, height: Value, width: Value) -> list[list[Value]]:
        """The rows of a matrix of this shape, which may be given as the scalar 0."""
        return rows_of(self.table(height, width, lambda r, c: 0) + value)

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
            unknown.model = hooks.models.first(atom, self, unknown)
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
        unknown = self.ready(call)
        stated = unknown.definition
        if stated and not any(call.orders) and any(map(is_average, subterms(stated.value))):
            # An argument may be random, so it cannot be evaluated before the expectation.
            return self.compile(unknown.applied_to(call.args), scope)
        args = [self._argument(arg, scope) for arg in call.args]
        function: Callable[[list[Value]], Value] = partial(self._apply, unknown)
        for position, order in enumerate(call.orders):
            function = reduce(self._derivative, [position] * order, function)
        return lambda: function([arg() for arg in args])

    def _derivative(self, function: Callable[[list[Value]], Value], k: int) -> Callable[[list[Value]], Value]:
        def slope(args: list[Value]) -> Value:
            along = partial(self.point.differentiating, lambda x: function([*args[:k], x, *args[k + 1 :]]))
            return matrices.differentiate(along, args[k])

        return slope

    def _apply(self, unknown: Unknown, args: list[Value]) -> Value:
        point = self.point
        if (
            (unknown.meaning or unknown.continuous or unknown.model)
            and "watched" in unknown.traits
            and not point.overrides
        ):
            point.touch((unknown, *map(point.steady_place, args)))
        if unknown.formula:
            return point.undisturbed(lambda: self._unfold(unknown, args))
        return self._unfold(unknown, args) if unknown.definition else self.functions.value(unknown, args)

    def _argument(self, term: Term, scope: Scope) -> Closure:
        """An opaque notation such as P(X = x) depends on the values inside its statements and sets."""
        if not isinstance(term, Rel | Logic | Member | Range | Interval | Finite | Const) or term is PI:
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
            position = sorted((r, c)) if "symmetric" in unknown.traits else (r, c)
            return point.get((table, *place[1:], *position))

        return from_table

    def matcher(
        self, places: tuple[Term, ...], scope: Scope, dummies: frozenset[Sym] = frozenset()
    ) -> Matcher:
        """Finds the values of the slots at which the terms `places` are the given places, if there are any.

        A place that mentions one of the `dummies` matches anything.
        """
        point, variables = self.point, tuple(term for term in scope if isinstance(term, Sym))
        told = [(k, found) for k, place in enumerate(places) if (found := offset_variable(place, variables))]
        solved = [(k, scope[variable], offset) for k, (variable, offset) in told]
        varying = dummies.union(variables)
        fixed = [(k, self.place(p, {})) for k, p in enumerate(places) if varying.isdisjoint(free_symbols(p))]

        def match(given: tuple[Any, ...]) -> dict[int, Any] | None:
            found: dict[int, Any] = {}
            for k, slot, offset in solved:
                if type(place := given[k]) is not int and slot in self.counters:
                    return None
                if offset:
                    place = point.place(point.argument(place) - offset)
                if found.setdefault(slot, place) != place:
                    return None
            return None if fixed and any(expected() != given[k] for k, expected in fixed) else found

        return match

    def _rule(self, rule: Rule) -> Callable[[tuple[Any, ...]], Value]:
        point = self.point
        scope, _ = self.bind_all(rule.variables, rule.where)
        match = self.matcher(rule.places, scope)
        where, value = self.compile(rule.where, scope), self.compile(rule.value, scope)

        def evaluate(found: dict[int, Any]) -> Value:
            for slot, place in found.items():
                point.slots[slot] = point.argument(place)
            return value() if where() else None

        def apply(places: tuple[Any, ...]) -> Value:
            if (found := match(places)) is None:
                return None
            return point.undisturbed(partial(evaluate, found))

        return apply


def _entry_of(value: Value, row: Closure, column: Closure) -> Value:
    return matrices.entry(value, integer(row()), integer(column()))


def _items(value: Value) -> list[Value]:
    return [*value] if type(value) is tuple else matrices.entries(value)
