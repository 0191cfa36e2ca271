"""The expression tree. Terms are immutable and interned, so equal terms are the same object."""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import dataclass
from dataclasses import fields as dataclass_fields
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform
from weakref import ref

from derivations.terms.names import Name, parts_of

_lock = threading.RLock()
_latest: deque[Term] = deque(maxlen=60_000)
"""Neighbouring steps build the same terms, and find on them what was worked out before."""


class _Entry(ref[Any]):
    """`weakref.KeyedRef` without its two calls of Python."""

    __slots__ = ("fields",)
    fields: tuple[Any, ...]


@dataclass_transform(frozen_default=True, eq_default=False)
class Term:
    """A value, a set or a statement. Fields are given by position, and `fields` holds them all.

    Terms hash by identity, so the order of a set of terms differs between runs: sort by `sort_key`.
    Each class keeps its living terms by their fields. A metaclass would double the cost of `isinstance`.
    """

    if TYPE_CHECKING:
        fields: ClassVar[tuple[Any, ...]]
        _names: ClassVar[tuple[str, ...]]
        _defaults: ClassVar[tuple[Any, ...]]
        _living: ClassVar[dict[tuple[Any, ...], _Entry]]
        _forget: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, init=False)(cls)
        cls._names = tuple(field.name for field in dataclass_fields(cls))  # type: ignore[arg-type]
        cls._defaults = tuple(getattr(cls, name, None) for name in cls._names)
        cls._living = {}

        def forget(dead: _Entry, living: dict[Any, Any] = cls._living, lock: Any = _lock) -> None:
            with lock:
                if living.get(dead.fields) is dead:
                    del living[dead.fields]

        cls._forget = staticmethod(forget)

    def __new__(cls, *fields: Any) -> Self:
        fields += cls._defaults[len(fields) :]
        if (known := cls._living.get(fields)) is not None and (term := known()) is not None:
            return term
        with _lock:
            if (known := cls._living.get(fields)) is None or (term := known()) is None:
                term = object.__new__(cls)
                term.__dict__.update(zip(cls._names, fields, strict=True), fields=fields)
                known = cls._living[fields] = _Entry(term, cls._forget)
                known.fields = fields
                _latest.append(term)
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields

    def but(self, **changes: Any) -> Self:
        """This term with some fields changed. Its class and its other fields, such as a sort, are kept."""
        kind = type(self)
        return kind(*map(changes.get, kind._names, self.fields))


Shape = tuple[Term, Term]
"""Rows and columns. A vector is a column. A scalar has the shape None, and 1×1 counts as a scalar."""


class Sort(StrEnum):
    """What a symbol is by itself. A matrix has a shape, and premises say what is an integer or random."""

    REAL = "real"
    COMPLEX = "complex"
    EVENT = "event"
    FUNCTION = "function"
    UNKNOWN = "not understood"


class Num(Term):
    value: Fraction


class Const(Term):
    """`pi`, `infinity`, or one of the sets `integers` and `reals`."""

    name: str


class Sym(Term):
    r"""A variable or an entry of an unknown array, such as `s_{ij}`. `name` is LaTeX, such as `\bar{x}`.

    A name with another number of indices is another variable. With a shape it is a matrix or, with indices
    too, one of a family of matrices. The entries of a matrix are `Entry` terms. A set is a bare `Sym` as
    well. A name that holds `#1`, `#2` shows where the indices are printed: `x^{(#1)}`. `sort` is that of its
    value, or of its entries.
    """

    name: str
    indices: tuple[Term, ...] = ()
    shape: Shape | None = None
    sort: Sort = Sort.REAL

    @property
    def parts(self) -> Name:
        return parts_of(self.name)

    @property
    def places_its_indices(self) -> bool:
        """Whether the indices are printed inside the name, and not as a plain subscript."""
        return "#" in self.name


class Call(Term):
    """An unknown or defined function, or notation that is not understood and depends on its arguments.

    `name` tells one function from another, and is how it is printed: `f(#1,#2)`. `orders` is empty, or counts
    the derivatives by each argument. `sort` is that of its value. The calls whose arguments have a meaning
    are in `terms.applications`.
    """

    name: str
    args: tuple[Term, ...]
    orders: tuple[int, ...] = ()
    shape: Shape | None = None
    sort: Sort = Sort.REAL

    @property
    def parts(self) -> Name:
        return parts_of(self.name)

    @property
    def head(self) -> str:
        """Its name without the brackets: what f(x) and f(x, y) share."""
        return self.name.partition("(")[0]

    @property
    def is_implicit(self) -> bool:
        """Whether it is written without its arguments, as the y of dy/dx is."""
        return "#" not in self.name

    @property
    def is_mark(self) -> bool:
        """Whether it is a sign on or around its arguments, such as A†, and no name before brackets."""
        return not self.is_implicit and not self.parts.rest.startswith(("(", "["))

    @property
    def subscripts(self) -> tuple[Term, ...]:
        """The arguments before its brackets: the j of p_j(x)."""
        return self.args[: self.head.count("#")] if "_" in self.head and "(" in self.name else ()

    @property
    def leading(self) -> tuple[Term, ...]:
        """The arguments in its brackets, up to a bar or a semicolon: the θ of L(θ; y)."""
        inside = self.parts.rest.partition("(")[2].replace(";", "|").partition("|")[0]
        start = self.head.count("#")
        return self.args[start : start + inside.count("#")]


class Add(Term):
    """A sum. Subtraction is a factor -1. The literal 0 fits every shape; no other scalar is broadcast."""

    args: tuple[Term, ...]


class Mul(Term):
    """A product in the order written. Division is a power -1."""

    args: tuple[Term, ...]


class Pow(Term):
    """0^0 is 1, a negative base needs an integer exponent, and the power -1 of a matrix is its inverse."""

    base: Term
    exponent: Term


class Fn(Term):
    """A known function: one of `ELEMENTWISE`, or one of these.

    - Of scalars: `max`, `min`, `beta`, `binom` and Kronecker's `delta`. At an integer k, `binom(n, k)` is the
      falling product over k!, and 0 for k < 0.
    - Of matrices: `transpose`, `tr`, `det`, `hadamard`, `kron`, `vec` and `norm`, which is Euclid's or
      Frobenius's. `diag` makes a matrix of a vector, and `diagonal` does the reverse.
    - `size` counts a set. `Var` and `Cov` of column vectors are matrices.
    """

    name: str
    args: tuple[Term, ...]


class Entry(Term):
    """An entry of a matrix, counted from 1 and undefined outside its shape. A vector's column is 1."""

    matrix: Term
    row: Term
    column: Term


class Identity(Term):
    size: Term


class Table(Term):
    """The matrix whose entry at (`row`, `column`), counted from 1, is `body`."""

    row: Sym
    column: Sym
    body: Term
    shape: Shape


class Blocks(Term):
    """An explicit matrix of scalars or blocks."""

    rows: tuple[tuple[Term, ...], ...]


class Cases(Term):
    """The value of the first (value, condition) pair whose condition holds. Undefined if none does."""

    branches: tuple[tuple[Term, Term], ...]


class Range(Term):
    """The integers from `low` to `high`, both included. Either may be infinite."""

    low: Term
    high: Term


class Interval(Term):
    """The oriented path of an integral from `low` to `high`."""

    low: Term
    high: Term


class Finite(Term):
    """The set of the listed values."""

    items: tuple[Term, ...]


class Big(Term):
    """A `sum`, `product`, `max`, `min` or `integral` of `body`, for each `var` in `domain` at which `where`
    holds.

    The domain is a `Range`, an `Interval`, a `Finite` set or an unknown set. An unknown set is finite, unless
    it is integrated over.
    """

    op: str
    var: Sym
    domain: Term
    where: Term
    body: Term


class Limit(Term):
    """The limit from `side`: `+`, `-`, or the empty string for both."""

    var: Sym
    point: Term
    side: str
    body: Term


class At(Term):
    """`body` evaluated at `var` = `value`, after its derivatives are taken."""

    var: Sym
    value: Term
    body: Term


class Derivative(Term):
    """The derivative by a `Sym` or by an `Entry` of one.

    A scalar's gradient has the shape of the variable. A vector's Jacobian has a row for each of its entries.
    """

    body: Term
    by: Term


class Measure(Term):
    """One of several laws for the same random variables, such as the π of E_π."""

    name: str


class Expect(Term):
    """An expectation, under the one law of the claim unless it names another."""

    body: Term
    law: Measure | None = None


class Rel(Term):
    """A relation: `=`, `!=`, `<`, `<=`, `>` or `>=`. Only the first two hold between matrices."""

    op: str
    left: Term
    right: Term


class Logic(Term):
    """`and`, `or` or `not`."""

    op: str
    args: tuple[Term, ...]


class Member(Term):
    element: Term
    set: Term


class ForAll(Term):
    """`body` holds at all values of `vars` that satisfy `where`.

    A variable is an integer if `where` makes it a member of the integers, and otherwise real.
    """

    vars: tuple[Sym, ...]
    where: Term
    body: Term


class Define(Term):
    """A definition. The indices or arguments of `name` are distinct bare symbols: its parameters.

    The variable of a derivative, limit, integral or `At` reaches into the definitions used under it.
    The dummy of a sum, product, maximum or table does not.
    """

    name: Sym | Call
    value: Term


class Property(Term):
    """A statement in words. Under `ForAll`, an argument with a bound index stands for its whole family.

    - `random`: each argument is a random variable. Every other symbol is a constant.
    - `independent`: the arguments are mutually independent.
    - `independent entries`, `pairwise independent entries`: of the one family or vector that is the argument.
    - `positive definite`, `positive semidefinite` (both imply symmetric), `invertible`.
    """

    name: str
    args: tuple[Term, ...]

    @property
    def is_of_entries(self) -> bool:
        return self.name in ("independent entries", "pairwise independent entries")

    @property
    def is_pairwise(self) -> bool:
        return self.name == "pairwise independent entries"

    @property
    def is_independence(self) -> bool:
        return self.is_of_entries or self.name.endswith("independent")

    @property
    def makes_random(self) -> bool:
        return self.name == "random" or self.is_independence


# A function of one scalar acts on a matrix entry by entry.
ELEMENTWISE = frozenset(
    {"exp", "log", "abs", "sign", "floor", "ceil", "gamma", "digamma", "factorial", "erf"}
    | {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"}
)
