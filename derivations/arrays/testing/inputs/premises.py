"""The premises of a test: those that a draw is made to satisfy, and the check of all the others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from derivations.arrays.layout.bounds import difference
from derivations.arrays.layout.quantities import Layout, Quantity
from derivations.arrays.reference.interpreter import Axis, Interpreter
from derivations.arrays.testing.inputs.domains import STRUCTURES, Domain
from derivations.errors import UnsupportedError
from derivations.terms.build import (
    INTEGERS,
    ONE,
    REALS,
    TRUE,
    ZERO,
    all_of,
    conjuncts,
    is_fn,
    is_integer,
    neg,
    sub,
)
from derivations.terms.nodes import (
    Big,
    Cases,
    Define,
    Entry,
    Finite,
    ForAll,
    Member,
    Num,
    Property,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, families, family, free_symbols, subterms

Repair = Callable[[np.ndarray, Callable[[], Interpreter]], np.ndarray]
"""Few repairs need an interpreter, so it is made on demand."""
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Fact(NamedTuple):
    """One conjunct of a premise. `where` lacks the words that make its `variables` integers."""

    body: Term
    variables: tuple[Sym, ...] = ()
    where: Term = TRUE


def _facts(statement: Term, variables: tuple[Sym, ...] = (), where: Term = TRUE) -> Iterator[Fact]:
    for part in conjuncts(statement):
        if isinstance(part, ForAll):
            guards = [guard for guard in conjuncts(part.where) if guard not in [*map(is_integer, part.vars)]]
            yield from _facts(part.body, variables + part.vars, all_of(where, *guards))
        elif not isinstance(part, Define):
            yield Fact(part, variables, where)


def _places(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """An array, and the subscript for each of its axes."""
    if isinstance(term, Entry):
        own = [
            at
            for at, side in zip((term.row, term.column), sides(term.matrix), strict=True)
            if side is not ONE
        ]
        return term.matrix, (*children(term.matrix), *own)
    return term, children(term)


class Premises:
    """`needs_solver` if a draw will hardly satisfy them, and not `are_checkable` if one cannot tell."""

    def __init__(self, layout: Layout, open_indices: Collection[Sym]) -> None:
        self._layout = layout
        self.domains: dict[str, Domain] = defaultdict(Domain)
        self.repairs: dict[str, list[Repair]] = defaultdict(list)
        self._checks: list[tuple[Term, Fact, list[Axis]]] = []
        self.needs_solver, self.are_checkable = False, True
        for quantity in layout.inputs:
            self.domains[quantity.name].is_integer = layout.is_integer(quantity.symbol)
        for fact in dict.fromkeys(fact for each in layout.claim.premises for fact in _facts(each.statement)):
            free = free_symbols(fact.body).difference(fact.variables)
            if free.isdisjoint(open_indices):
                self._take(fact)
            elif isinstance(fact.body, Rel) and len(free.intersection(layout.indices)) > 1:
                raise UnsupportedError(
                    f"${latex(fact.body)}$ leaves holes in the result: let the function take these indices"
                )

    def _take(self, fact: Fact) -> None:
        layout = self._layout
        held = frozenset(layout.quantities)
        fact = fact._replace(body=layout.definitions.written_out(fact.body, held))
        about = families(fact.body) - set(map(family, fact.variables))
        if about.isdisjoint(held) and about:
            return
        if not about <= held:
            self.needs_solver, self.are_checkable = True, False
        elif not self._restricts(fact):
            if isinstance(fact.body, Rel) and fact.body.op == "=":
                self.needs_solver |= not self._solves(fact)
                for key in families(layout.definitions.written_out(fact.body)) & held:
                    self.domains[layout.quantities[key].name].is_tied = True
            elif isinstance(fact.body, Rel):
                self._sorts(fact.body, fact)
            self._check(fact)

    def _whole(self, term: Term, fact: Fact, guarded: bool = False) -> Quantity | None:
        """The input, if the fact speaks of all its entries through `term`."""
        array, places = _places(term)
        quantity = self._layout.quantities.get(family(array)) if isinstance(array, Sym) else None
        if not quantity or quantity.is_defined or len({*places} & {*fact.variables}) < len(places):
            return None
        ends = [((at, axis.high), (axis.low, at)) for at, axis in zip(places, quantity.axes, strict=False)]
        extents = {Rel("<=", *pair) for both in ends for pair in both}
        return quantity if guarded or extents.issuperset(conjuncts(fact.where)) else None

    def _restricts(self, fact: Fact) -> bool:
        """Enter what the fact says of one input's domain. False if it must be checked as well."""
        match fact.body:
            case Member(element, space) if quantity := self._whole(element, fact):
                domain = self.domains[quantity.name]
                if isinstance(space, Finite) and all(isinstance(item, Num) for item in space.items):
                    domain.choices = tuple(float(item.fields[0]) for item in space.items)
                    return True
                domain.is_integer |= space is INTEGERS
                return space in (INTEGERS, REALS)
            case Property(name, (matrix,)) if name in STRUCTURES and (quantity := self._whole(matrix, fact)):
                self.domains[quantity.name].structure.add(name)
                return True
            case Rel("=", left, right):
                return self._mirrors(left, right, fact) or self._mirrors(right, left, fact)
            case Rel(op, left, right) if op in _MIRRORED:
                if not self._bounds(op, left, right, fact) and not self._bounds(
                    _MIRRORED[op], right, left, fact
                ):
                    return False
                return any(isinstance(side, Num) for side in (left, right))
        return False

    def _bounds(self, op: str, bounded: Term, bound: Term, fact: Fact) -> bool:
        """A size is not bounded by what is drawn within it."""
        quantity = self._whole(bounded, fact)
        if not quantity or not free_symbols(bound).isdisjoint(fact.variables) or shape_of(bound):
            return False
        is_size = quantity.symbol in self._layout.sizes
        if family(quantity.symbol) in families(bound) or (
            is_size and not free_symbols(bound) <= {*self._layout.sizes}
        ):
            return False
        domain = self.domains[quantity.name]
        (domain.highs if "<" in op else domain.lows).append((bound, "=" not in op))
        return True

    def _mirrors(self, left: Term, right: Term, fact: Fact) -> bool:
        if is_fn(left, "transpose") and right in (left.args[0], neg(left.args[0])):
            quantity, is_plain = self._whole(left.args[0], fact), right is left.args[0]
        else:
            (first, places), (second, others) = _places(left), _places(right)
            is_alike = isinstance(first, Sym) and isinstance(second, Sym) and family(first) == family(second)
            is_swapped = is_alike and len(places) == 2 and places == others[::-1]
            quantity, is_plain = self._whole(left, fact) if is_swapped else None, True
        if quantity:
            self.domains[quantity.name].structure.add("symmetric" if is_plain else "antisymmetric")
        return quantity is not None

    def _sorts(self, order: Rel, fact: Fact) -> None:
        """Enter a repair for x_i ≤ x_{i+1}."""
        small, large = children(order) if "<" in order.op else reversed(children(order))
        for lower, upper, sign in ((small, large, 1), (large, small, -1)):
            if isinstance(lower, Sym) and isinstance(upper, Sym) and family(lower) == family(upper):
                gaps = [difference(*pair) for pair in zip(upper.indices, lower.indices, strict=True)]
                if gaps and gaps[-1] is ONE and all(gap is ZERO for gap in gaps[:-1]) and fact.variables:
                    name = self._layout.quantities[family(lower)].name
                    self.repairs[name].append(partial(_sorted, sign))

    def _solves(self, fact: Fact) -> bool:
        """Enter a repair for Σ p_i = 1, s_ii = 0 or P = I."""
        left, right = children(fact.body)
        if isinstance(left, Big) and left.op == "sum" and left.where is TRUE and isinstance(right, Num):
            quantity = self._whole(left.body, fact._replace(variables=(*fact.variables, left.var)))
            if quantity and left.var in (places := _places(left.body)[1]):
                axis = places.index(left.var) - len(places)
                self.repairs[quantity.name].append(lambda raw, _: _with_total(raw, axis, right.value))
                return True
        array, places = _places(left)
        quantity = self._layout.quantities.get(family(array)) if isinstance(array, Sym) else None
        if not quantity or quantity.is_defined or family(quantity.symbol) in families(right):
            return False
        others = [right, *(place for place in places if place not in fact.variables)]
        if any(not free_symbols(term).isdisjoint(fact.variables) for term in others):
            return False
        self.repairs[quantity.name].append(partial(_assigned, quantity, places, fact.variables, right))
        return fact.where is TRUE

    def _check(self, fact: Fact) -> None:
        spans: dict[Term, Range] = {}
        for array, places in map(_places, subterms(fact.body)):
            if isinstance(array, Sym) and (quantity := self._layout.quantities.get(family(array))):
                spans = dict(zip(places, quantity.axes, strict=False)) | spans
        if not spans.keys() >= {*fact.variables}:
            self.needs_solver, self.are_checkable = True, False
            return
        body = sub(*children(fact.body)) if _is_equation(fact) else fact.body
        term = body if fact.where is TRUE else Cases(((body, fact.where),))
        self._checks.append((term, fact, [(variable, spans[variable]) for variable in fact.variables]))

    def hold(self, at: Interpreter) -> bool:
        """An equation holds up to rounding. An instance that reaches beyond an array says nothing."""
        for term, fact, axes in self._checks:
            found = at.array(term, axes)
            holds = (
                abs(found.value) <= found.error
                if _is_equation(fact)
                else (found.value == 1) & (found.error == 0)
            )
            if not (holds | (np.isnan(found.value) & bool(axes))).all():
                return False
        return True


def _is_equation(fact: Fact) -> bool:
    return isinstance(fact.body, Rel) and fact.body.op == "="


def _sorted(direction: int, raw: np.ndarray, _: object) -> np.ndarray:
    return np.sort(raw)[..., ::direction]


def _with_total(raw: np.ndarray, axis: int, total: Fraction) -> np.ndarray:
    if not total:
        return raw - raw.mean(axis, keepdims=True)
    found = raw.sum(axis, keepdims=True)
    return np.where(found == 0, 1 / max(raw.shape[axis], 1), raw / found) * float(total)


def _assigned(
    quantity: Quantity,
    places: Sequence[Term],
    free: Sequence[Sym],
    term: Term,
    raw: np.ndarray,
    interpreter: Callable[[], Interpreter],
) -> np.ndarray:
    """`raw` with the value of `term` at the `places`, in which the `free` indices take all values."""
    if isinstance(term, Num) and not places:
        return np.full(raw.shape, float(term.value))
    at = interpreter()
    value, rank = at.array(term).value, len(at.root.lengths)
    value = np.expand_dims(value, tuple(range(rank, rank + raw.ndim - value.ndim)))
    holds, seen = np.ones(raw.shape[rank:], bool), dict[Term, Any]()
    for place, axis, along in zip(places, quantity.axes, np.indices(raw.shape[rank:]), strict=False):
        along = along + at.count(axis.low)
        holds = holds & (along == (seen.setdefault(place, along) if place in free else at.count(place)))
    return np.where(holds, value, raw)
