"""Which letters are scalars, vectors or matrices, judged from their declarations and their use."""

from collections.abc import Iterable, Sequence
from copy import copy

from derivations.read.context import Context
from derivations.read.drafts import is_unknown_size
from derivations.read.shapes import hooks
from derivations.read.shapes.hooks import sign_of
from derivations.read.shapes.outlines import (
    COLUMN,
    MATRIX,
    ROW,
    SCALAR,
    Outline,
    has_array_notation,
    is_of_arrays,
    is_zero,
    outline_of,
    passed_on,
)
from derivations.read.tex.syntax import is_bold, is_capital
from derivations.terms.build import MINUS_ONE, ONE, ZERO
from derivations.terms.fields.asymptotics import fits_any_shape
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    Blocks,
    Call,
    Const,
    Define,
    Derivative,
    Entry,
    Fn,
    Identity,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Shape,
    Sym,
    Table,
    Term,
)
from derivations.terms.traverse import Family, children, families, family, per_term, subterms

_WORDS = {"matrix": MATRIX, "vector": COLUMN}


def _is_density(term: Term) -> bool:
    return isinstance(term, Call) and term.name.startswith(("p(", "q(", "P(", r"\mathcal{N}("))


class Kinds:
    """`outlines` holds the letters that may be arrays. Those in `certain` cannot be 1×1.

    A lower-case array is a column, unless `lower_case` says otherwise.
    """

    def __init__(self, context: Context, lower_case: Outline = COLUMN) -> None:
        self.context, self._lower_case = context, lower_case
        self.declared: dict[Family, Shape | None] = {}
        self.outlines: dict[Family, Outline] = {}
        self.certain: set[Family] = set()
        self.scalars: set[Family] = set()
        self.definitions: dict[Family, Define] = {}

    def extended(self, drafts: Sequence[Term], context: Context | None = None) -> "Kinds":
        """What is known once `drafts` are taken into account as well, perhaps under other options."""
        kinds = copy(self)
        kinds.context = context or self.context
        for name in ("declared", "outlines", "certain", "scalars", "definitions"):
            setattr(kinds, name, copy(getattr(self, name)))
        kinds._learn(drafts)
        return kinds

    def declare(self, key: Family, shape: Shape | None) -> None:
        if key not in self.declared:
            self.scalars.discard(key)
            self.declared[key] = shape
            if outline_of(shape) == SCALAR:
                self.scalars.add(key)
            else:
                self.outlines[key] = outline_of(shape)
                self.certain.add(key)

    def _learn(self, drafts: Sequence[Term]) -> None:
        parts = list(dict.fromkeys(part for draft in drafts for part in subterms(draft)))
        for step in (self._note_indices, self._note_declaration, self._note_array, self._note_scalars):
            for part in parts:
                step(part)
        count = -1
        while count < len(self.outlines):
            count = len(self.outlines)
            for draft in drafts:
                self.outline(draft)

    def _note_indices(self, term: Term) -> None:
        match term:
            case Sym(_, args) | Fn("space", args):
                for arg in args:
                    self._settle(arg, capitals=True)
            case Identity(size) | Member(size, Const("integers")):
                self._settle(size, capitals=True)

    def _note_declaration(self, term: Term) -> None:
        match term:
            case Member(Sym() | Call() as name, Fn("space", (rows, columns))) if not is_unknown_size(rows):
                self.declare(family(name), (rows, columns))
            case Member(Sym() | Call() as name, Fn("space")):
                self.insist(name, MATRIX)
            case Property("scalar", (Sym() | Call() as name,)):
                self.declare(family(name), None)
            case Property(word, (Sym() | Call() as name,)) if word in _WORDS:
                self.insist(name, _WORDS[word])
            case Define(name):
                self.definitions.setdefault(family(name), term)

    def insist(self, name: Sym | Call, outline: Outline | None = None) -> None:
        """`name` is an array, unless it is known to be a scalar."""
        if (key := family(name)) not in self.scalars:
            self.outlines.setdefault(key, outline or self._usual(name))
            self.certain.add(key)

    def _usual(self, name: Sym | Call) -> Outline:
        return MATRIX if is_capital(name.name) else self._lower_case

    def _note_array(self, term: Term) -> None:
        hooks.evidence.each(sign_of(term), self, term)
        if isinstance(term, Sym) and is_bold(term.name.partition("_")[0]):
            axes = sum(outline_of(self.declared.get((term.name, 0))))
            if self.context.letters_are_reused or not term.indices or axes != len(term.indices):
                self.insist(term)

    def _note_scalars(self, term: Term) -> None:
        match term:
            case Pow(base, exponent):
                self._settle(exponent, capitals=True)
                self._settle(base, capitals=exponent is MINUS_ONE)
            case Fn(name, args) if name in ELEMENTWISE or name in ("binom", "beta", "delta"):
                for arg in args:
                    self._settle(arg, capitals=name not in ("exp", "abs"))
            case Rel("=", Mul((Sym() as energy, state)), Mul((Sym() as level, same))) if state is same:
                if energy.parts.letter == "H" and level.parts.letter == "E" and not level.parts.accents:
                    self._settle(level, capitals=True)
            case Mul((*_, Derivative(Sym() | Call() as potential, Sym(axis)), Sym() as direction)):
                if direction.parts.accents == ("hat",) and direction.parts.letter in (axis, *"ijk"):
                    self._settle(potential, capitals=True)
            case Add() | Rel() if any(isinstance(arg, Num) and arg is not ZERO for arg in children(term)):
                for arg in children(term):
                    self._settle(arg, capitals=True)
            case Rel("<" | "<=" | ">" | ">=", left, right) | Range(left, right):
                self._settle(left, capitals=True)
                self._settle(right, capitals=True)
            case Call() if _is_density(term):
                self._settle(term, capitals=True)

    def _mentions_array(self, term: Term) -> bool:
        return has_array_notation(term) or not families(term).isdisjoint(self.outlines)

    def _settle(self, term: Term, *, capitals: bool) -> None:
        """`term` is a scalar, and so are its letters if none of them is known to be an array."""
        if isinstance(term, Sym | Call):
            known = self.definitions.get(family(term))
            is_array = family(term) in self.outlines or is_bold(term.name.partition("(")[0])
            is_array = is_array or bool(known and self._mentions_array(known.value))
            if not is_array and (capitals or not is_capital(term.name)):
                self.scalars.add(family(term))
        elif not self._mentions_array(term):
            for part in term.args if isinstance(term, Mul) else passed_on(term):
                self._settle(part, capitals=capitals)

    def _letters(self, term: Term) -> list[Sym | Call]:
        """The letters, any of which would make `term` an array by being one."""
        match term:
            case Sym() | Call():
                return [] if family(term) in self.scalars else [term]
            case Mul(args):
                return [letter for arg in args for letter in self._letters(arg)]
            case Pow(base, exponent) if exponent is not MINUS_ONE:
                return [letter for letter in self._letters(base) if is_capital(letter.name)]
            case Fn("transpose", (inner,)):
                return self._letters(inner)
            case Derivative(body, by):
                return self._letters(by) or self._letters(body)
        found = [self._letters(part) for part in passed_on(term) if part is not ZERO]
        return [letter for part in found for letter in part] if all(found) else []

    def demand(self, term: Term, outline: Outline | None = None) -> None:
        """`term` looks like a scalar so far, but stands where an array does."""
        match term:
            case Call(_, args) if self.follows_argument(term):
                self.demand(args[-1], outline)
            case Sym() | Call() if family(term) not in self.scalars:
                is_free = outline is not None and not is_capital(term.name)
                self.outlines.setdefault(family(term), outline if outline and is_free else self._usual(term))
            case Mul(args):
                possible = [arg for arg in args if self._letters(arg)]
                capitals = [arg for arg in possible if self._has_capital(arg)]
                if any(self.outline(arg) != SCALAR for arg in args):
                    return
                for arg in capitals or possible[-1:]:
                    self.demand(arg, outline if len(possible) == 1 or not capitals else None)
            case Pow(base) if self._letters(term):
                self.demand(base)
            case Derivative(body, by):
                self.demand(by if self._letters(by) else body)
            case _:
                for part in passed_on(term):
                    self.demand(part, outline)

    def _has_capital(self, term: Term) -> bool:
        def counts(letter: Sym | Call) -> bool:
            known = self.definitions.get(family(letter))
            return is_capital(letter.name) and not (known and not self._letters(known.value))

        return any(map(counts, self._letters(term)))

    def _alike(self, terms: Sequence[Term]) -> Outline:
        terms = [term for term in terms if not is_zero(term) and not fits_any_shape(term)]
        outlines = [self.outline(term) for term in terms]
        found = next((outline for outline in outlines if outline != SCALAR), SCALAR)
        if found != SCALAR:
            plain = [term for term, own in zip(terms, outlines, strict=True) if own == SCALAR]
            if not all(map(self._letters, plain)):
                return SCALAR
            for term in plain:
                self.demand(term, found)
        return found

    def as_array(self, term: Term, outline: Outline | None = None) -> Outline:
        """The outline of `term`, which stands where an array does."""
        if (own := self.outline(term)) == SCALAR:
            self.demand(term, outline)
        return own

    def _product(self, factors: Sequence[Term]) -> Outline:
        outlines = [self.outline(factor) for factor in factors]
        if all(outline == SCALAR for outline in outlines):
            capitals = [factor for factor in factors if self._has_capital(factor)]
            if len(capitals) > 1 and any(
                isinstance(part, Fn) and part.name == "inverse" for part in capitals
            ):
                for factor in capitals:
                    self.demand(factor)
            return SCALAR
        runs: list[Outline] = []
        takes_column, count = False, len(self.outlines)
        for place, (factor, own) in enumerate(zip(factors, outlines, strict=True)):
            if own == SCALAR and self._has_capital(factor):
                self.demand(factor)
                takes_column = False
            elif own == SCALAR:
                later = next((outline for outline in outlines[place:] if outline != SCALAR), SCALAR)
                is_last = not any(map(self._has_capital, factors[place:]))
                if takes_column and not later[0] and is_last and self._letters(factor):
                    self.demand(factor)
                    takes_column = False
            else:
                joined = (runs.pop()[0], own[1]) if runs and (own[0] or not runs[-1][1]) else own
                runs += [joined] if joined != SCALAR else []
                takes_column = own[1] and (joined, own) != (MATRIX, ROW) and not isinstance(factor, Identity)
        if len(self.outlines) > count:  # With β a column, xᵀβ is no row, and must not make its equals rows.
            return self._product(factors)
        return runs[0] if runs else SCALAR

    def _function(self, name: str, args: Sequence[Term]) -> Outline:
        if is_of_arrays(name):
            for arg in args:
                self.as_array(arg)
            return SCALAR
        own = max([self.outline(arg) for arg in args], default=SCALAR)
        # In exp(XᵀAX), X is a random vector and not a matrix.
        is_entrywise = own != MATRIX or any(
            key in self.declared or is_bold(key[0]) for key in families(args[0])
        )
        return own if (name in ELEMENTWISE or name in ("max", "min")) and is_entrywise else SCALAR

    def is_entrywise(self, call: Call) -> bool:
        """A function that is defined on scalars acts on each entry of an array."""
        known = self.definitions.get(family(call))
        if not known or family(call) in self.outlines or self._mentions_array(known.value):
            return False
        parameters = children(known.name)
        return len(parameters) == 1 and families(parameters[0]) <= self.scalars

    def follows_argument(self, call: Call) -> bool:
        """The gradient of a scalar function has the shape of its point, and a mean that of its variable."""
        is_gradient = call.orders[-1:] == (1,) and family(call) not in self.outlines
        is_mean = call.name.startswith(r"\mathbb{E}") and call.name.endswith("]")
        return is_gradient or is_mean or self.is_entrywise(call)

    def _call(self, call: Call) -> Outline:
        if self.follows_argument(call):
            return self.outline(call.args[-1])
        known = self.definitions.get(family(call))
        if known and known.name is not call:
            for parameter, arg in zip(children(known.name), call.args, strict=True):
                self._alike((parameter, arg))
        else:
            for arg in call.args:
                self.outline(arg)
        return self.outlines.get(family(call), SCALAR)

    def outline(self, term: Term) -> Outline:
        """The outline of `term`. On the way, each letter that has to be an array is marked."""
        if not self._mentions_array(term) and not _has_inverse(term):
            return SCALAR
        if outline := hooks.outline.first(sign_of(term), self, term):
            return outline
        match term:
            case Sym():
                return self.outlines.get(family(term), SCALAR)
            case Call():
                return self._call(term)
            case Identity():
                return MATRIX
            case Table(shape=shape):
                return outline_of(shape)
            case Mul(args):
                return self._product(args)
            case Fn("space"):
                return SCALAR
            case Fn(name, args) if name not in ("inverse", "opaque"):
                return self._function(name, args)
            case Rel(_, left, right) | Define(left, right):
                self._alike((left, right))
                return SCALAR
            case Entry(matrix, _, column):
                self.as_array(matrix, COLUMN if column is ONE else MATRIX)
                return SCALAR
            case Derivative(body, by):
                outlines = [
                    outline for outline in (self.outline(body), self.outline(by)) if outline != SCALAR
                ]
                return MATRIX if outlines[1:] else (*outlines, SCALAR)[0]
            case Blocks(rows):
                return self._blocks(rows)
        inner = [self.outline(child) for child in children(term) if child not in passed_on(term)]
        if isinstance(term, Pow):
            return inner[0] if term.exponent is not MINUS_ONE else SCALAR
        return self._alike(passed_on(term))

    def _blocks(self, rows: Sequence[Sequence[Term]]) -> Outline:
        cells = [cell for row in rows for cell in row]
        outlines = [self.outline(cell) for cell in cells]
        if any(outline != SCALAR for outline in outlines):
            for cell in filter(self._has_capital, cells):
                self.as_array(cell)
        return len(rows) > 1 or any(own[0] for own in outlines), len(rows[0]) > 1 or any(
            own[1] for own in outlines
        )

    def is_array(self, term: Term) -> bool:
        return self.outline(term) != SCALAR

    def is_column(self, term: Term) -> bool:
        return self.outline(term) == COLUMN

    def coefficients(self, drafts: Iterable[Term]) -> list[Sym | Call]:
        """The letters that multiply an array, and that nothing but their place shows to be scalars."""
        found: list[Sym | Call] = []
        for part in (part for draft in drafts for part in subterms(draft) if isinstance(part, Mul)):
            outlines = [self.outline(factor) for factor in part.args]
            if any(outline != SCALAR for outline in outlines):
                plain = (factor for factor, own in zip(part.args, outlines, strict=True) if own == SCALAR)
                found += [letter for factor in plain for letter in self._letters(factor)]
        return [
            x for x in dict.fromkeys(found) if family(x) not in self.outlines.keys() | self.definitions.keys()
        ]


@per_term
def _has_inverse(term: Term) -> bool:
    return (isinstance(term, Fn) and term.name == "inverse") or any(map(_has_inverse, children(term)))
