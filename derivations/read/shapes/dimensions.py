"""The most general sizes under which some drafts fit together, found by unification."""

from collections.abc import Sequence

from derivations.errors import ShapeError, UnsupportedError
from derivations.read.drafts import is_unknown_size, unknown_size
from derivations.read.shapes import hooks
from derivations.read.shapes.hooks import sign_of
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import has_array_notation, passed_on
from derivations.terms.build import MINUS_ONE, ONE, ZERO, add, mul
from derivations.terms.fields.asymptotics import fits_any_shape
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

ONE_BY_ONE = (ONE, ONE)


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
        return any(self.of_family(key) == ONE_BY_ONE for key in self.kinds.certain)

    def check(self) -> None:
        if not self.fits or self.has_collapsed():
            clash = ShapeError("no shapes were found that fit")
            raise UnsupportedError(f"{clash}: declare the ones that are meant") from clash

    def same(self, first: Shape, second: Shape) -> Shape:
        self.unify(first[0], second[0])
        self.unify(first[1], second[1])
        return first

    def _common(self, terms: Sequence[Term]) -> Shape:
        first, *others = [self.shape(term) for term in terms if not fits_any_shape(term)] or [ONE_BY_ONE]
        for other in others:
            self.same(first, other)
        return first

    def square(self, term: Term) -> Shape:
        self.unify(*(shape := self.shape(term)))
        return shape

    def is_one(self, size: Term) -> bool:
        return self.resolved(size) is ONE

    def _product(self, factors: Sequence[Term]) -> Shape:
        runs: list[Shape] = []
        for rows, columns in [self.shape(factor) for factor in factors]:
            if self.is_one(rows) and self.is_one(columns):
                continue
            if runs and (self.is_one(runs[-1][1]) or not self.is_one(rows)):
                self.unify(runs[-1][1], rows)
                rows = runs.pop()[0]
            if not (self.is_one(rows) and self.is_one(columns)):
                runs.append((rows, columns))
        for run in runs[1:]:
            self.same(run, ONE_BY_ONE)
        return runs[0] if runs else ONE_BY_ONE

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
        shapes = [self.shape(arg) for arg in args]
        if name in ("max", "min"):
            return next((shape for shape in shapes if not all(map(self.is_one, shape))), ONE_BY_ONE)
        return shapes[0] if name in ELEMENTWISE else ONE_BY_ONE

    def _call(self, call: Call) -> Shape:
        shapes = [self.shape(arg) for arg in call.args]
        if self.kinds.follows_argument(call):
            return shapes[-1]
        if known := self.kinds.definitions.get(family(call)):
            for parameter, shape in zip(children(known.name), shapes, strict=True):
                self.same(self.shape(parameter), shape)
        return self.of_family(family(call))

    def _derivative(self, body: Term, by: Term) -> Shape:
        shapes = [shape for shape in (self.shape(body), self.shape(by)) if not all(map(self.is_one, shape))]
        return (mul(*shapes[0]), mul(*shapes[1])) if shapes[1:] else (*shapes, ONE_BY_ONE)[0]

    def shape(self, term: Term) -> Shape:
        """The shape of a draft, after unifying all that has to fit inside it."""
        if not has_array_notation(term) and families(term).isdisjoint(self.kinds.outlines):
            return ONE_BY_ONE
        if shape := hooks.sizes.first(sign_of(term), self, term):
            return shape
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
                self.same(self.shape(exponent), ONE_BY_ONE)
                return self.same(self.shape(base), ONE_BY_ONE) if exponent is MINUS_ONE else self.square(base)
            case Fn("inverse", (base,)):
                return self.square(base)
            case Fn(name, args) if name not in ("hadamard", "opaque"):
                return self._function(name, args)
            case Blocks(rows):
                return self._blocks(rows)
            case Derivative(body, by):
                return self._derivative(body, by)
            case Member(element, Fn("space", (rows, columns))):
                self.same(self.shape(element), (rows, columns))
            case Rel("=" | "!=", left, right) | Define(left, right):
                self._common((left, right))
            case Rel(_, left, right):
                self.same(self._common((left, right)), ONE_BY_ONE)
            case Entry(matrix):
                self.shape(matrix)
            case _:
                for child in children(term):
                    if child not in passed_on(term):
                        self.shape(child)
                return self._common(passed_on(term))
        return ONE_BY_ONE
