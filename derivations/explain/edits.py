"""The single edits of a statement that undo the slips people make, the likeliest first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from itertools import combinations

from derivations.errors import ShapeError
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    ZERO,
    add,
    all_of,
    conjuncts,
    divisor_of,
    factors_of,
    mul,
    num,
    summands_of,
)
from derivations.terms.fields.asymptotics import Growth
from derivations.terms.fields.probability import Conditional, Information
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Derivative,
    Entry,
    Expect,
    Fn,
    Interval,
    Logic,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, map_children, size

_MIX_UPS = (("sin", "cos"), ("sinh", "cosh"), ("max", "min"), ("floor", "ceil"), ("gamma", "factorial"))
_OTHER_RELATIONS = {"<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="), "!=": ("<",)}


class Slip(IntEnum):
    """What an edit undoes. The order is that of the search."""

    RELATION, SIGN, BOUND, TRANSPOSE, INDEX, ORDER, EXPONENT, FACTOR, SYMBOL, EXTRA, MISSING = range(11)


Change = tuple[Slip, Term]


@dataclass(frozen=True, eq=False)
class Place:
    """One occurrence of a subterm. `side` is `left`, `right`, or empty for a relation itself."""

    term: Term
    parent: "Place | None" = None
    position: int = 0
    side: str = ""
    dummies: tuple[Sym, ...] = ()

    def up(self, new: Term) -> Term:
        """The parent, with `new` in this place."""
        parent = self.parent.term if self.parent else self.term
        parts = [*children(parent)]
        parts[self.position] = new
        if isinstance(parent, Mul | Add):
            return product_of(parts) if isinstance(parent, Mul) else add(*parts)
        return raised(*parts) if isinstance(parent, Pow) else with_children(parent, parts)

    def put(self, new: Term) -> Term:
        """The whole statement, with `new` in this place."""
        return self.parent.put(self.up(new)) if self.parent else new

    @property
    def around(self) -> Term | None:
        return self.parent.term if self.parent else None

    @property
    def enclosing(self) -> tuple[Term, ...]:
        """The terms that it lies in, the innermost first."""
        return (self.parent.term, *self.parent.enclosing) if self.parent else ()

    @property
    def is_side(self) -> bool:
        """Whether it is a whole side of the statement."""
        return isinstance(self.around, Rel) and not (self.parent and self.parent.side)

    @property
    def is_summand(self) -> bool:
        """Whether it is a term of a sum, or a whole side or argument that is not a sum."""
        parent = self.around
        if isinstance(self.term, Rel | Logic | Add) and not isinstance(parent, Add):
            return False
        return not isinstance(parent, Mul | Logic) and not (isinstance(parent, Pow) and not self.position)


class Everywhere(Place):
    """All the occurrences of a subterm in one side, as a slip is copied along with its bracket."""

    def put(self, new: Term) -> Term:
        def changed(term: Term) -> Term:
            return new if term is self.term else map_children(term, changed)

        side: Place = self
        while side.parent and not side.is_side:
            side = side.parent
        return Place.put(side, changed(side.term))


Edit = tuple[Slip, Place, Term]


def fits(term: Term) -> bool:
    try:
        shape_of(term)
    except ShapeError:
        return False
    return True


def is_matrix(term: Term) -> bool:
    return not fits(term) or bool(shape_of(term))


def is_rare(old: Term, new: Term) -> bool:
    """Whether `new` is a power of `old` that is seldom forgotten: any but the square and a matrix inverse."""
    if not isinstance(new, Pow) or new.base is not old:
        return False
    return new.exponent is not TWO and not (new.exponent is MINUS_ONE and is_matrix(old))


def places(place: Place) -> Iterator[Place]:
    """Right sides come first, since a derivation's new line is the one to doubt."""
    if isinstance(term := place.term, Growth):  # a larger remainder mends anything
        return
    yield place
    if isinstance(term, Sym):
        return
    parts = [*enumerate(children(term))]
    if isinstance(term, Big | Entry | Derivative):
        parts = parts[-1:] if isinstance(term, Big) else parts[:1]
    elif isinstance(term, Expect | Conditional | Information):  # a law or a condition is no number
        parts = parts[: len(term.args) if isinstance(term, Conditional) else isinstance(term, Expect)]
    for position, child in reversed(parts) if isinstance(term, Rel) else parts:
        if child not in bound_by(term) or position >= len(bound_by(term)):
            side = place.side or (("left", "right")[position] if isinstance(term, Rel) else "")
            yield from places(Place(child, place, position, side, place.dummies + bound_by(term)))


def product_of(parts: list[Term]) -> Term:
    """With its numbers gathered in front."""
    number, others = ONE, []
    for factor in (factor for part in parts for factor in factors_of(part)):
        if type(factor) is Num:
            number = factor if number is ONE else num(number.value * factor.value)
        elif isinstance(divisor := divisor_of(factor), Num) and divisor is not ZERO:
            number = num(number.value / divisor.value)
        else:
            others.append(factor)
    return ZERO if number is ZERO else mul(number, *others)


def scaled(term: Term, factor: Fraction | int) -> Term:
    return product_of([num(factor), term])


def shifted(term: Term, step: int) -> Term:
    match term:
        case Num(value):
            return num(value + step)
        case Add((*others, Num(value))):
            return add(*others, num(value + step))
    return add(*summands_of(term), num(step))


def raised(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else ONE if exponent is ZERO else Pow(base, exponent)


def _replaced(parts: tuple[Term, ...], position: int, new: Term) -> tuple[Term, ...]:
    return (*parts[:position], new, *parts[position + 1 :])


def _swaps(parts: tuple[Term, ...]) -> Iterator[tuple[Term, ...]]:
    for a, b in combinations(range(len(parts)), 2):
        yield _replaced(_replaced(parts, a, parts[b]), b, parts[a])


def _with_a_run_negated(term: Term) -> Iterator[Term]:
    """A difference is turned round, a minus before a bracket is lost, or two neighbours swap their signs."""
    parts = term.args if isinstance(term, Add) else ()
    runs = {(start, end) for start in range(len(parts) - 1) for end in (start + 2, len(parts))}
    for start, end in sorted(runs):
        yield add(*parts[:start], *(scaled(part, -1) for part in parts[start:end]), *parts[end:])


class Editor:
    """`atoms` are the claim's symbols, and `indices` and `sizes` its free integers."""

    def __init__(self, atoms: list[Term], indices: list[Term], sizes: list[Term]) -> None:
        self.atoms, self.indices, self.sizes = atoms, indices, sizes

    def changes(self, place: Place) -> Iterator[Change]:
        term = place.term
        if isinstance(term, Rel) and term.op != "!=":
            yield from (
                (Slip.RELATION, Rel(op, term.left, term.right)) for op in _OTHER_RELATIONS.get(term.op, ())
            )
        if isinstance(term, Rel | Logic) or term is INFINITY:
            return
        if place.is_summand or place.is_side:
            negated = scaled(term, -1)
            # Negating a whole side makes many an inequality true, and mends none.
            if not place.is_side or getattr(place.around, "op", "") == "=" or size(negated) < size(term):
                yield Slip.SIGN, negated
            yield from ((Slip.FACTOR, scaled(term, factor)) for factor in (2, HALF.value))
        yield from self._of_its_kind(place)
        if not place.is_side or getattr(place.around, "op", "") == "=":
            yield from ((Slip.SIGN, changed) for changed in _with_a_run_negated(term))
        yield from self._powers(place)
        if isinstance(place.around, Add | Mul):
            yield Slip.EXTRA, ZERO if isinstance(place.around, Add) else ONE

    def _of_its_kind(self, place: Place) -> Iterator[Change]:
        match term := place.term:
            case Num(value):
                yield from (
                    (Slip.FACTOR, num(other))
                    for other in (value + 1, value - 1, 2 * value, value / 2)
                    if other
                )
            case Sym(_, indices):
                for slip, changed in self._index_changes(indices, place):
                    yield slip, term.but(indices=changed)
                yield from self._other_symbols(term, place)
            case Entry(matrix, row, column):
                for slip, changed in self._index_changes((row, column), place):
                    yield slip, Entry(matrix, *changed)
            case Call(_, args):
                yield from ((Slip.ORDER, term.but(args=changed)) for changed in _swaps(args))
                yield from self._other_symbols(term, place)
            case Derivative(body, by):
                others = self._of_its_kind(Place(by, dummies=place.dummies))
                yield from (
                    (slip, Derivative(body, new)) for slip, new in others if isinstance(new, Sym | Entry)
                )
            case Fn():
                yield from self._function_changes(term)
            case Mul():
                yield from self._reorderings(term)
            case Add((first, second)):
                yield from ((Slip.MISSING, product_of([first, scaled(second, sign)])) for sign in (1, -1))
            case Big():
                yield from ((Slip.BOUND, changed) for changed in self._bound_changes(term, place))

    def _index_changes(
        self, indices: tuple[Term, ...], place: Place
    ) -> Iterator[tuple[Slip, tuple[Term, ...]]]:
        yield from ((Slip.INDEX, swapped) for swapped in _swaps(indices))
        for position, index in enumerate(indices):
            others = (*place.dummies, *self.indices, shifted(index, 1), shifted(index, -1), *self.sizes)
            yield from ((Slip.INDEX, _replaced(indices, position, other)) for other in others)

    def _other_symbols(self, atom: Sym | Call, place: Place) -> Iterator[Change]:
        for other in (*place.dummies, *self.atoms):
            if type(other) is type(atom) and len(children(other)) == len(children(atom)):
                yield Slip.SYMBOL, with_children(other, children(atom))
            elif isinstance(other, Sym) and isinstance(atom, Sym) and not other.indices:
                yield Slip.SYMBOL, other
            elif isinstance(other, Sym) and len(other.indices) == 1 and not children(atom) and place.dummies:
                yield Slip.SYMBOL, with_children(other, place.dummies[-1:])
        if atom in (*self.sizes, *self.indices, *place.dummies):
            yield from ((Slip.FACTOR, shifted(atom, step)) for step in (1, -1))

    def _function_changes(self, term: Fn) -> Iterator[Change]:
        if len(term.args) == 1:
            yield Slip.TRANSPOSE if term.name == "transpose" else Slip.EXTRA, term.args[0]
        for pair in _MIX_UPS:
            if term.name in pair:
                yield from ((Slip.SYMBOL, Fn(other, term.args)) for other in pair if other != term.name)
        if term.name in ("binom", "Cov", "kron"):
            yield Slip.ORDER, Fn(term.name, term.args[::-1])

    def _reorderings(self, product: Mul) -> Iterator[Change]:
        factors = tuple(factors_of(product))
        matrices = [k for k, factor in enumerate(factors) if is_matrix(factor)]
        for a, b in combinations(matrices, 2):
            yield Slip.ORDER, Mul(_replaced(_replaced(factors, a, factors[b]), b, factors[a]))
        if len(matrices) > 2:
            yield from ((Slip.ORDER, Mul(turned)) for turned in (factors[::-1], factors[1:] + factors[:1]))
        if not matrices and any(isinstance(factor, Pow) for factor in factors):
            yield Slip.ORDER, product_of([_inverted(factor) for factor in factors])

    def _powers(self, place: Place) -> Iterator[Change]:
        term, is_base = place.term, isinstance(place.around, Pow) and not place.position
        if isinstance(term, Pow):
            exponents = [scaled(term.exponent, -1), *(shifted(term.exponent, step) for step in (-1, 1))]
            exponents += [ONE, scaled(term.exponent, 2), scaled(term.exponent, HALF.value)]
            yield from ((Slip.EXPONENT, raised(term.base, exponent)) for exponent in exponents)
        elif not isinstance(term, Num) and not is_base:
            for exponent in (TWO, MINUS_ONE, HALF, *self.sizes):
                yield Slip.EXPONENT, Pow(term, exponent)
            if not is_matrix(term):
                yield Slip.MISSING, Fn("abs", (term,))
        if is_matrix(term) and not (isinstance(term, Fn) and term.name == "transpose"):
            yield Slip.TRANSPOSE, Fn("transpose", (term,))

    def _bound_changes(self, term: Big, place: Place) -> Iterator[Term]:
        op, var, domain, where, body = term.fields
        near = (*place.dummies, *self.indices)
        if isinstance(domain, Range | Interval):
            ends = (domain.low, domain.high)
            for position, end in enumerate(ends):
                steps = () if end in (INFINITY, MINUS_INFINITY) else (shifted(end, -1), shifted(end, 1))
                # A sum up to -n is empty, which mends any equation with 0.
                is_count = isinstance(domain, Range) and position and end in self.sizes
                negated = () if is_count else (scaled(end, -1),)
                for other in (*steps, *near, *(self.sizes if position else (ZERO, ONE)), *negated):
                    moved = type(domain)(*_replaced(ends, position, other))
                    yield from (Big(op, var, moved, where, body), _over(term, moved))
        guards = tuple(conjuncts(where))
        for position, guard in enumerate(guards):
            others = [Rel(o, *children(guard)) for o in _OTHER_RELATIONS.get(getattr(guard, "op", ""), ())]
            for other in (TRUE, *others):
                yield Big(op, var, domain, all_of(*_replaced(guards, position, other)), body)
        if op != "integral":
            yield from (Big(op, var, domain, all_of(where, Rel("!=", var, other)), body) for other in near)


def with_children(term: Term, new: Iterable[Term]) -> Term:
    remaining = iter(new)
    return map_children(term, lambda _: next(remaining))


def _over(term: Big, domain: Term) -> Big:
    """With another domain for all the variables that share one, as in a sum over i, j = 1 to n."""
    body = term.body
    if isinstance(body, Big) and body.domain is term.domain:
        body = _over(body, domain)
    return Big(term.op, term.var, domain, term.where, body)


def _inverted(factor: Term) -> Term:
    if isinstance(factor, Pow) and isinstance(factor.exponent, Num):
        return raised(factor.base, num(-factor.exponent.value))
    return factor if factor is MINUS_ONE else Pow(factor, MINUS_ONE)
