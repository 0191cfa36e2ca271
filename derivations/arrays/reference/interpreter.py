"""Terms in index notation, evaluated on arrays. Each index in scope is an axis, counted from the right."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np

from derivations.arrays.layout.entries import entry
from derivations.arrays.layout.indices import new_index
from derivations.arrays.layout.quantities import Layout, Quantity
from derivations.arrays.reference.derivative import worked_out
from derivations.arrays.reference.functions import inverse_and_determinant, known
from derivations.arrays.reference.inexact import Arithmetic, Array, Inexact, choose, compare, is_short, whole
from derivations.errors import UnsupportedError
from derivations.terms import nodes
from derivations.terms.build import MINUS_ONE, ONE, TRUE, ZERO, add, any_of, factors_of, mul
from derivations.terms.nodes import Big, Call, Entry, Fn, Mul, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import Family, family, free_symbols, per_term, substitute

MOST_ENTRIES = 70_000
_UNDEFINED = Inexact(np.asarray(np.nan))
Axis = tuple[Sym, Range]


class TooLargeError(Exception):
    """At these sizes a part of the formula has more entries than is worth computing."""


class Frame(NamedTuple):
    """The values of the indices in scope, and the length of each axis from the right."""

    indices: Mapping[Sym, Inexact]
    lengths: tuple[int, ...]


class Table(NamedTuple):
    """An array with `rank` axes of a frame at the end. Its own lie before them, and begin at `starts`."""

    entries: Inexact
    rank: int
    starts: tuple[int, ...] = ()


class Program:
    """What all evaluations of one formula share. `functions` holds a callable for each unknown one."""

    def __init__(self, layout: Layout, functions: Mapping[Family, Callable[..., Array]]) -> None:
        self.layout, self.functions = layout, functions
        self._arrays = frozenset(k for k, it in layout.definitions.table.items() if isinstance(it.name, Sym))
        self.entries, self.general = cache(self._entries), cache(self._general)
        self.meaning, self.written_out = (
            cache(layout.definitions.meaning),
            cache(layout.definitions.written_out),
        )
        self.derivative = cache(partial(worked_out, definitions=layout.definitions))

    def _entries(self, term: Term) -> tuple[Term, tuple[Axis, ...]]:
        """The general entry of a matrix with its axes, or a number with none."""
        place = [ONE if side is ONE else new_index() for side in sides(term)]
        axes = [(at, Range(ONE, n)) for at, n in zip(place, sides(term), strict=True) if isinstance(at, Sym)]
        return entry(self.layout.definitions.written_out(term, self._arrays), *place), tuple(axes)

    def _general(self, quantity: Quantity) -> tuple[Sym, tuple[Axis, ...]]:
        """The quantity with an index of its own for each subscript."""
        indices = tuple(new_index() for _ in quantity.spans)
        return quantity.symbol.but(indices=indices), tuple(zip(indices, quantity.spans, strict=True))


class Interpreter:
    """One evaluation. `lengths` are those of the axes of a batch, along which the given arrays may vary."""

    def __init__(self, program: Program, arithmetic: Arithmetic, lengths: Sequence[int] = ()) -> None:
        self.program, self.arithmetic, self.layout = program, arithmetic, program.layout
        self.root = Frame({}, tuple(lengths))
        self._rank = len(lengths)
        self._given: dict[Family, Inexact] = {}
        self._tables: dict[Family, Table] = {}
        self._values: dict[tuple[object, ...], tuple[Inexact, Frame]] = {}

    def give(self, quantity: Quantity, array: Inexact) -> None:
        """`array` has all the axes of the batch, of length 1 where it does not vary, and then its own."""
        self._given[family(quantity.symbol)] = array.transposed

    def open(self, indices: Mapping[Sym, Range]) -> None:
        """Give each of these free indices an axis. It reaches into the definitions."""
        for index, span in indices.items():
            self.root = self._entered(self.root, index, span)[0]

    def count(self, term: Term) -> int:
        return int(self.value(term, self.root).value.flat[0])

    def array(self, term: Term, axes: Sequence[Axis] = ()) -> Inexact:
        """With the axes of the batch, of the open indices, the given ones, and those of a matrix.

        The first two kinds have length 1 where the value does not vary.
        """
        return self._tabulated(term, axes, self.root).plain.transposed

    def _tabulated(self, term: Term, axes: Sequence[Axis], frame: Frame) -> Inexact:
        body, own = self.program.entries(term)
        rank = len(frame.lengths)
        for index, span in (*axes, *own):
            frame = self._entered(frame, index, span)[0]
        return _spread(self.value(body, frame), frame, rank)

    def _entered(self, frame: Frame, index: Sym, span: Range) -> tuple[Frame, Inexact | None]:
        """The frame with one more axis and, if its ends vary, where it is in range."""
        low, high = self.value(span.low, frame).value, self.value(span.high, frame).value
        first, last = (low.min(), high.max()) if low.size and high.size else (1, 0)
        if not np.isfinite(last - first):
            raise UnsupportedError("a series is not computed on arrays")
        if last - first > MOST_ENTRIES:
            raise TooLargeError
        values = np.arange(math.ceil(first), math.floor(last) + 1.0).reshape(-1, *[1] * len(frame.lengths))
        inside = whole((low <= values) & (values <= high)) if max(low.size, high.size) > 1 else None
        return Frame({**frame.indices, index: whole(values)}, (*frame.lengths, len(values))), inside

    def value(self, term: Term, frame: Frame) -> Inexact:
        if (found := frame.indices.get(term)) is not None:  # type: ignore[call-overload]
            return found
        key = (term, *[id(frame.indices.get(symbol)) for symbol in free_symbols(term)])
        if key not in self._values:
            # The frame is kept, so that no other index takes the identity of one of its own.
            self._values[key] = self._value(term, frame), frame
        return self._values[key][0]

    def _operands(self, terms: Sequence[Term], frame: Frame) -> list[Inexact]:
        values = [self.value(term, frame) for term in terms]
        if math.prod(frame.lengths) > MOST_ENTRIES:
            _require_room(np.broadcast_shapes(*(np.shape(each.value) for each in values)))
        return values

    def _value(self, term: Term, frame: Frame) -> Inexact:
        arithmetic = self.arithmetic
        match term:
            case Num(value):
                number = np.asarray(float(value) if abs(value) < 10**308 else np.nan)
                return arithmetic.rounded(number, 0.0, value.denominator <= 256 and is_short(number))
            case nodes.Const("pi"):
                return arithmetic.rounded(np.asarray(np.pi), 0.0, False)
            case nodes.Const("infinity"):
                return Inexact(np.asarray(np.inf))
            case Sym():
                return self._picked(self._table(term), term.indices, frame)
            case nodes.Add(parts):
                return arithmetic.add(self._operands(parts, frame))
            case Mul(parts):
                others = [part for part in parts if part is not MINUS_ONE] or [ONE]
                product = reduce(arithmetic.multiply, self._operands(others, frame))
                return -product if parts.count(MINUS_ONE) % 2 else product
            case Pow():
                return self._power(term, frame)
            case Fn("det", (matrix,)):
                return self._inverted(matrix, frame)[1]
            case Fn(name, args) if not any(map(shape_of, args)):
                return known(arithmetic, name, self._operands(args, frame))
            case Entry(matrix, row, column):
                return self._entry(matrix, row, column, frame)
            case nodes.Derivative():
                return self.value(self.program.derivative(term, ONE, ONE), frame)
            case Call() if family(term) in self.program.functions and not any(term.orders):
                return self._called(term, frame)
            case Big():
                return self._reduction(term, frame)
            case nodes.Cases(branches):
                result = _UNDEFINED
                for branch, condition in reversed(branches):
                    holds, chosen = self._operands((condition, branch), frame)
                    result = chosen if condition is TRUE else choose(holds, chosen, result)
                return result
        return self._condition(term, frame)

    def _condition(self, term: Term, frame: Frame) -> Inexact:
        match term:
            case Rel(op, left, right):
                return compare(op, *self._operands((left, right), frame))
            case nodes.Logic("not", (inner,)):
                holds = self.value(inner, frame)
                return holds._replace(value=1 - holds.value)
            case nodes.Logic(op, args):
                result = whole(op == "and")
                for part in self._operands(args, frame):
                    result = choose(result, whole(1), part) if op == "or" else choose(result, part, whole(0))
                return result
            case nodes.Member(element, nodes.Finite(items)):
                return self.value(any_of(*(Rel("=", element, item) for item in items)), frame)
            case nodes.Member(element, nodes.Const("integers")):
                return self.value(Rel("=", element, Fn("floor", (element,))), frame)
            case nodes.Member(_, nodes.Const("reals")):
                return whole(1)
        raise UnsupportedError(f"${latex(term)}$ is not computed on arrays")

    def _power(self, term: Pow, frame: Frame) -> Inexact:
        base, exponent = self._operands((term.base, term.exponent), frame)
        if isinstance(term.exponent, Num) and (times := term.exponent.value) in (-2, -1, 1, 2, 3, 4):
            base = base if abs(times) == 1 else self.arithmetic.whole_power(base, int(abs(times)))
            return base if times > 0 else self.arithmetic.invert(base)
        return self.arithmetic.power(base, exponent, _keeps_sign(self.program.written_out(term.base)))

    def _table(self, symbol: Sym) -> Table:
        if (key := family(symbol)) not in self._tables:
            if (quantity := self.layout.quantities.get(key)) is None:
                raise UnsupportedError(f"${latex(symbol)}$ has no value")
            general, axes = self.program.general(quantity)
            if key in self._given:
                entries, rank = self._given[key], self._rank
            elif meaning := self.program.meaning(general):
                entries = self._tabulated(meaning, axes, self.root)
                rank = len(self.root.lengths)
            else:
                raise UnsupportedError(f"${latex(symbol)}$ has no value")
            self._tables[key] = Table(entries, rank, tuple(self.count(axis.low) for axis in quantity.axes))
        return self._tables[key]

    def _picked(self, table: Table, places: Sequence[Term], frame: Frame) -> Inexact:
        """The entries at `places`. One outside the table has no value."""
        if not places:
            return table.entries
        shape, picks, outside = np.shape(table.entries.value)[::-1], [], None
        for depth, length in enumerate(shape[: table.rank]):
            picks.append(np.arange(length).reshape(-1, *[1] * depth) if length != 1 else 0)
        for place, start, length in zip(
            self._operands(places, frame), table.starts, shape[table.rank :], strict=True
        ):
            at = place.value - start
            if not place.exact or (at.size and not 0 <= at.min() <= at.max() < length):
                misses = ~((at >= 0) & (at < length) & (at == np.rint(at)))
                at, outside = np.where(misses, 0, at), misses if outside is None else outside | misses
            picks.append(np.asarray(at, np.intp))
        if 0 in shape:
            return Inexact(np.full(np.broadcast_shapes(*map(np.shape, picks)), np.nan))
        where = tuple(picks[::-1])
        found = table.entries.rearranged(lambda part: part[where])
        return found if outside is None else found._replace(value=np.where(outside, np.nan, found.value))

    def _entry(self, matrix: Term, row: Term, column: Term, frame: Frame) -> Inexact:
        places = [at for at, side in zip((row, column), sides(matrix), strict=True) if side is not ONE]
        match matrix:
            case Sym():
                return self._picked(self._table(matrix), (*matrix.indices, *places), frame)
            case nodes.Derivative():
                return self.value(self.program.derivative(matrix, row, column), frame)
            case Pow(base, exponent) if exponent is MINUS_ONE:
                entries = self._inverted(base, frame)[0]
            case Call() if family(matrix) in self.program.functions and not any(matrix.orders):
                entries = self._called(matrix, frame)
            case _:
                raise UnsupportedError(f"${latex(matrix)}$ is not computed on arrays")
        return self._picked(Table(entries, len(frame.lengths), (1,) * len(places)), places, frame)

    def _inverted(self, matrix: Term, frame: Frame) -> tuple[Inexact, Inexact]:
        whole_matrix = self._tabulated(matrix, (), frame).plain.transposed
        inverse, determinant = inverse_and_determinant(self.arithmetic, whole_matrix)
        return inverse.transposed, determinant.rearranged(lambda part: part.T[0, 0])

    def _called(self, call: Call, frame: Frame) -> Inexact:
        """A function of numbers goes entry by entry. One of vectors or matrices gets them one at a time."""
        args = [self._tabulated(arg, (), frame).plain.transposed for arg in call.args]
        function = self.program.functions[family(call)]
        counts = [len(self.program.entries(it)[1]) for it in (*call.args, call)]
        cores = [f"({','.join(f'a{k}_{axis}' for axis in range(count))})" for k, count in enumerate(counts)]
        signature = f"{','.join(cores[:-1])}->{cores[-1]}" if any(counts) else None
        function = np.vectorize(function, otypes=[float], signature=signature)
        # Errors that are all of one sign would cancel in a function of differences.
        args = [arg._replace(error=arg.error * (-1.0) ** np.indices(arg.value.shape).sum(0)) for arg in args]
        return self.arithmetic.apply(function, args).transposed

    def _reduction(self, term: Big, frame: Frame) -> Inexact:
        if (simpler := _simpler(term)) is not None:
            return self.value(simpler, frame)
        if not isinstance(term.domain, Range) or term.op not in _NEUTRAL:
            raise UnsupportedError(f"${latex(term)}$ is not computed on arrays")
        inner, inside = self._entered(frame, term.var, term.domain)
        holds, body = self._operands((term.where, term.body), inner)
        for mask in (holds if term.where is not TRUE else None, inside):
            if mask is not None:
                _require_room(np.broadcast_shapes(np.shape(mask.value), np.shape(body.value)))
                body = choose(mask, body, whole(_NEUTRAL[term.op]))
        body = _spread(body, inner, len(frame.lengths))
        if term.op == "sum":
            result = self.arithmetic.total(body, 0)
        elif term.op == "product":
            result = self.arithmetic.product(body, 0)
        else:
            result = _extremum(term.op, body.plain, inner.indices[term.var].value)
        return result.rearranged(_without_leading_ones)


_NEUTRAL = {"sum": 0, "product": 1, "max": -np.inf, "min": np.inf, "argmax": -np.inf, "argmin": np.inf}


def _require_room(shape: Sequence[int]) -> None:
    if math.prod(shape) > MOST_ENTRIES:
        raise TooLargeError


def _without_leading_ones(array: Array) -> Array:
    while array.ndim and len(array) == 1:
        array = array.reshape(array.shape[1:])
    return array


def _spread(values: Inexact, frame: Frame, rank: int) -> Inexact:
    """With every axis of the frame, and those after the first `rank` at their full length."""
    shape = np.shape(values.value)
    shape = (1,) * (len(frame.lengths) - len(shape)) + shape
    full = (*frame.lengths[rank:][::-1], *shape[len(shape) - rank :])
    _require_room(full)
    return (
        values if full == np.shape(values.value) else values.rearranged(lambda it: np.broadcast_to(it, full))
    )


def _extremum(op: str, terms: Inexact, index: Array) -> Inexact:
    """Along the first axis. Where two may be the greatest, neither's place is the answer."""
    sign = 1 if op.endswith("max") else -1
    best = (sign * terms.value).max(0, keepdims=True, initial=-np.inf)
    best = np.where(np.isfinite(best), best, np.nan)
    lead = best - sign * terms.value
    error = np.maximum(terms.error - lead, 0).max(0, keepdims=True, initial=0)
    if not op.startswith("arg"):
        return Inexact(sign * best, error, exact=terms.exact)
    rivals = lead <= terms.error + error
    return whole(np.where(rivals.sum(0, keepdims=True) == 1, (rivals * index).sum(0, keepdims=True), np.nan))


@per_term
def _simpler(term: Term) -> Term | None:
    """A sum over a list as its terms, or a sum without the factors that do not move, which saves axes."""
    if not isinstance(term, Big) or term.op != "sum":
        return None
    if isinstance(term.domain, nodes.Finite):
        body = nodes.Cases(((term.body, term.where), (ZERO, TRUE)))
        return add(*(substitute(body, {term.var: item}) for item in dict.fromkeys(term.domain.items)))
    factors = factors_of(_simpler(term.body) or term.body)
    # A pole must stay inside, since the sum may be empty.
    still = [it for it in factors if isinstance(it, Sym | Entry) and term.var not in free_symbols(it)]
    moving = mul(*(factor for factor in factors if factor not in still))
    return mul(*still, term.but(body=moving)) if still and term.where is TRUE else None


@per_term
def _keeps_sign(term: Term) -> bool:
    """Whether nothing is subtracted in it, other than under a square or from a count."""
    match term:
        case Num(value):
            return value >= 0
        case Pow(_, Num(value)) if value % 2 == 0:
            return True
        case Pow(nodes.Add((Sym(), Num())), exponent) if exponent is MINUS_ONE:
            return True
        case Pow(inner) | Big(body=inner):
            return _keeps_sign(inner)
        case Fn("max", args):
            return any(map(_keeps_sign, args))
        case Fn(name):
            return name in ("abs", "exp", "norm")
        case nodes.Add(parts) | Mul(parts):
            return all(map(_keeps_sign, parts))
    return isinstance(term, Sym | Entry | nodes.Const)
