"""The most general sizes under which some drafts fit together, found by unification."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read.drafts import is_unknown_size, unknown_size
from derivations.read.shapes.kinds import Kinds, has_array_notation, passed_on
from derivations.terms.build import MINUS_ONE, ONE, ZERO, add, mul, num
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    Blocks,
    Call,
    Define,
    Derivative,
    Entry,
    Fn,
    Identity,
    Member,
    Mul,
    Pow,
    Rel,
    Shape,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import dimension
from derivations.terms.traverse import Family, children, families, family, map_children, subterms

_SCALAR = (ONE, ONE)


class Dimensions:
    """Sizes that cannot be made equal set `fits` to False. The check of the finished terms then says why."""

    def __init__(self, kinds: Kinds, bindings: dict[Term, Term] | None = None) -> None:
        self.kinds, self.bindings = kinds, dict(bindings or {})
        self.fits = True

    def resolved(self, size: Term) -> Term:
        while size in self.bindings:
            size = self.bindings[size]
        return dimension(map_children(size, self.resolved)) if children(size) else size

    def unknowns(self, size: Term) -> list[Term]:
        return [part for part in subterms(self.resolved(size)) if is_unknown_size(part)]

    def unify(self, first: Term, second: Term) -> None:
        if isinstance(first, Add) and isinstance(second, Add) and len(first.args) == len(second.args):
            # Two block matrices are taken to be split alike.
            for one, other in zip(first.args, second.args, strict=True):
                if self.unknowns(one) or self.unknowns(other):
                    self.unify(one, other)
        first, second = self.resolved(first), self.resolved(second)
        if first is second:
            return
        for unknown, value in ((first, second), (second, first)):
            if is_unknown_size(unknown) and unknown not in self.unknowns(value):
                self.bindings[unknown] = value
                return
        # Sums of unknown sizes may still turn out equal.
        self.fits &= bool(self.unknowns(first) or self.unknowns(second))

    def of_family(self, key: Family) -> Shape:
        if declared := self.kinds.declared.get(key):
            rows, columns = declared
        else:
            outline = self.kinds.outlines.get(key, (False, False))
            rows, columns = (
                unknown_size(f"{axis}{key}") if many else ONE for axis, many in enumerate(outline)
            )
        return self.resolved(rows), self.resolved(columns)

    def has_collapsed(self) -> bool:
        """Whether a letter that must be an array fits only as a scalar."""
        return any(self.of_family(key) == _SCALAR for key in self.kinds.certain)

    def check(self) -> None:
        if not self.fits or self.has_collapsed():
            raise UnsupportedError("no shapes were found that fit: declare the ones that are meant")

    def _same(self, first: Shape, second: Shape) -> Shape:
        self.unify(first[0], second[0])
        self.unify(first[1], second[1])
        return first

    def _common(self, terms: Sequence[Term]) -> Shape:
        first, *others = [self.shape(term) for term in terms if term is not ZERO] or [_SCALAR]
        for other in others:
            self._same(first, other)
        return first

    def _square(self, term: Term) -> Shape:
        self.unify(*(shape := self.shape(term)))
        return shape

    def _is_one(self, size: Term) -> bool:
        return self.resolved(size) is ONE

    def _product(self, factors: Sequence[Term]) -> Shape:
        runs: list[Shape] = []
        for rows, columns in [self.shape(factor) for factor in factors]:
            if self._is_one(rows) and self._is_one(columns):
                continue
            if runs and (self._is_one(runs[-1][1]) or not self._is_one(rows)):
                self.unify(runs[-1][1], rows)
                rows = runs.pop()[0]
            if not (self._is_one(rows) and self._is_one(columns)):
                runs.append((rows, columns))
        for run in runs[1:]:
            self._same(run, _SCALAR)
        return runs[0] if runs else _SCALAR

    def _blocks(self, rows: Sequence[Sequence[Term]]) -> Shape:
        shapes = [[None if cell is ZERO else self.shape(cell) for cell in row] for row in rows]

        def extent(line: Sequence[Shape | None], axis: int) -> Term:
            first, *others = [shape[axis] for shape in line if shape] or [ONE]
            for other in others:
                self.unify(first, other)
            return first

        return add(*(extent(row, 0) for row in shapes)), add(
            *(extent(line, 1) for line in zip(*shapes, strict=True))
        )

    def _function(self, name: str, args: Sequence[Term]) -> Shape:
        if name in ("tr", "det", "diagonal"):
            size, _ = self._square(args[0])
            return (size, ONE) if name == "diagonal" else _SCALAR
        shapes = [self.shape(arg) for arg in args]
        (rows, columns), (last_rows, last_columns) = shapes[0], shapes[-1]
        match name:
            case "transpose":
                return columns, rows
            case "inner":
                self._same(shapes[0], shapes[-1])
            case "diag" if self._is_one(rows) or self._is_one(columns):
                return mul(rows, columns), mul(rows, columns)
            case "diag":
                self.unify(rows, columns)
                return rows, ONE
            case "cross":
                return self._same(self._same(shapes[0], shapes[1]), (num(3), ONE))
            case "kron":
                return mul(rows, last_rows), mul(columns, last_columns)
            case "vec":
                return mul(rows, columns), ONE
            case "Var" | "Cov":
                self.unify(columns, ONE)
                self.unify(last_columns, ONE)
                return rows, last_rows
            case "max" | "min":
                return next((shape for shape in shapes if not all(map(self._is_one, shape))), _SCALAR)
        return shapes[0] if name in ELEMENTWISE else _SCALAR

    def _call(self, call: Call) -> Shape:
        shapes = [self.shape(arg) for arg in call.args]
        if self.kinds.follows_argument(call):
            return shapes[-1]
        if known := self.kinds.definitions.get(family(call)):
            for parameter, shape in zip(children(known.name), shapes, strict=True):
                self._same(self.shape(parameter), shape)
        return self.of_family(family(call))

    def _derivative(self, body: Term, by: Term) -> Shape:
        shapes = [shape for shape in (self.shape(body), self.shape(by)) if not all(map(self._is_one, shape))]
        return (mul(*shapes[0]), mul(*shapes[1])) if shapes[1:] else (*shapes, _SCALAR)[0]

    def shape(self, term: Term) -> Shape:
        """The shape of a draft, after unifying all that has to fit inside it."""
        if not has_array_notation(term) and families(term).isdisjoint(self.kinds.outlines):
            return _SCALAR
        match term:
            case Sym():
                return self.of_family(family(term))
            case Call():
                return self._call(term)
            case Identity(size):
                return size, size
            case Table(shape=shape):
                return shape
            case Mul(args):
                return self._product(args)
            case Pow(base, exponent):
                self._same(self.shape(exponent), _SCALAR)
                return self._same(self.shape(base), _SCALAR) if exponent is MINUS_ONE else self._square(base)
            case Fn("inverse", (base,)):
                return self._square(base)
            case Fn("bars", (inside,)):
                if not any(map(self._is_one, shape := self.shape(inside))):
                    self.unify(*shape)
            case Fn(name, args) if name not in ("hadamard", "opaque"):
                return self._function(name, args)
            case Blocks(rows):
                return self._blocks(rows)
            case Derivative(body, by):
                return self._derivative(body, by)
            case Member(element, Fn("space", (rows, columns))):
                self._same(self.shape(element), (rows, columns))
            case Rel("=" | "!=", left, right) | Define(left, right):
                self._common((left, right))
            case Rel(_, left, right):
                self._same(self._common((left, right)), _SCALAR)
            case Entry(matrix):
                self.shape(matrix)
            case _:
                for child in children(term):
                    if child not in passed_on(term):
                        self.shape(child)
                return self._common(passed_on(term))
        return _SCALAR
