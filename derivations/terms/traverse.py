"""Walking terms, and substitution that never captures a variable."""

import sys
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Call,
    Const,
    Define,
    Derivative,
    Fn,
    ForAll,
    Identity,
    Limit,
    Mul,
    Num,
    Pow,
    Sort,
    Sym,
    Table,
    Term,
)
from derivations.terms.registry import binds

T = TypeVar("T")
_LISTS = (Sym, Add, Mul, Fn, Call)
"""The terms whose children are one tuple."""


class _Kept:
    """An attribute that is computed at its first reading, and after that is found on the term itself."""

    def __init__(self, slot: str, compute: Callable[[Term], Any]) -> None:
        self._slot, self._compute = slot, compute

    def __get__(self, term: Term | None, _: type) -> Any:
        if term is None:
            return self
        value = term.__dict__[self._slot] = self._compute(term)
        return value


def per_term(compute: Callable[[Term], T]) -> Callable[[Term], T]:
    """Keep a function's result on the term, so that it lives just as long. A second call runs no Python."""
    slot = sys.intern(f"_{compute.__module__.replace('.', '_')}_{compute.__name__}")
    setattr(Term, slot, _Kept(slot, compute))
    return attrgetter(slot)


def _terms_in(field: Any) -> Iterator[Term]:
    if isinstance(field, Term):
        yield field
    elif isinstance(field, tuple):
        for item in field:
            yield from _terms_in(item)


def _map_field(field: Any, change: Callable[[Term], Term]) -> Any:
    if isinstance(field, Term):
        return change(field)
    return tuple([_map_field(item, change) for item in field]) if isinstance(field, tuple) else field


@per_term
def children(term: Term) -> tuple[Term, ...]:
    """The direct subterms, bound variables included. Shapes are not subterms."""
    match term:
        case Sym(_, args) | Call(_, args) | Add(args) | Mul(args) | Fn(_, args):
            return args
        case Num() | Const() | Identity():
            return ()
        case Table(row, column, body):
            return row, column, body
    return tuple(_terms_in(term.fields))


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """Rebuild `term` from its changed children, without regard to scope."""
    old = children(term)
    if isinstance(term, _LISTS):
        new = tuple(map(change, old))
        if new == old:
            return term
        return (
            type(term)(new) if isinstance(term, (Add, Mul)) else type(term)(term.name, new, *term.fields[2:])
        )
    if isinstance(term, Pow):
        return Pow(change(term.base), change(term.exponent))
    if isinstance(term, Table):
        return Table(*map(change, old), term.shape)  # type: ignore[arg-type, call-arg]
    if not old:
        return term
    return type(term)(*_map_field(term.fields, change))


def subterms(term: Term) -> Iterator[Term]:
    """Each distinct subterm once, outermost and leftmost first."""
    return chain((term,), _proper_subterms(term))


@per_term
def _proper_subterms(term: Term) -> tuple[Term, ...]:
    seen: dict[Term, None] = {}
    pending = list(reversed(children(term)))
    while pending:
        if (current := pending.pop()) not in seen:
            seen[current] = None
            pending += children(current)[::-1]
    return tuple(seen)


@per_term
def bound_by(term: Term) -> tuple[Sym, ...]:
    """The variables that `term` itself binds."""
    match term:
        case Big(_, var) | Limit(var) | At(var):
            return (var,)
        case Table(row, column):
            return row, column
        case ForAll(variables):
            return variables
        case Define(name):
            return tuple(parameter for parameter in children(name) if isinstance(parameter, Sym))
    return own(term) if (own := binds.of(term)) else ()


def map_scopes(term: Term, outer: Callable[[Term], Term], inner: Callable[[Term], Term]) -> Term:
    """Rebuild a binder: `inner` changes the parts in its scope and the bound variables, `outer` the rest."""
    var = _map_field(bound_by(term), inner)
    match term:
        case Big(op, _, domain, where, body):
            return Big(op, var[0], outer(domain), inner(where), inner(body))
        case Limit(_, point, side, body):
            return Limit(var[0], outer(point), side, inner(body))
        case At(_, value, body):
            return At(var[0], outer(value), inner(body))
    return map_children(term, inner)


@per_term
def free_symbols(term: Term) -> frozenset[Sym]:
    """The symbols without indices that occur free."""
    if isinstance(term, Sym) and not term.indices:
        return frozenset((term,))
    free = frozenset[Sym]().union(*map(free_symbols, children(term))).difference(bound_by(term))
    match term:
        case Big(_, _, outside) | Limit(_, outside) | At(_, outside):
            return free | free_symbols(outside)
    return free


Family = tuple[str, int]


def family(term: Sym | Call) -> Family:
    """What `x_i` and `x_{j+1}` share, as do `f(x)` and `f(0)`: the name and the number of places."""
    return term.name, len(children(term))


@per_term
def families(term: Term) -> frozenset[Family]:
    """The variables, arrays and unknown functions that `term` depends on."""
    inner = frozenset[Family]().union(*map(families, children(term)))
    if isinstance(term, Sym | Call):
        return inner | {family(term)}
    return inner - {family(var) for var in bound_by(term) if var not in free_symbols(term)}


@per_term
def size(term: Term) -> int:
    return 1 + sum(map(size, children(term)))


def _spell(field: Any) -> str:
    if isinstance(field, Term):
        return sort_key(field)
    if isinstance(field, Fraction) and max(map(int.bit_length, field.as_integer_ratio())) > 10_000:
        return f"{field.numerator:x}/{field.denominator:x}"  # Python refuses so many decimal digits.
    return f"({','.join(map(_spell, field))})" if isinstance(field, tuple) else str(field)


@per_term
def sort_key(term: Term) -> str:
    """A spelling of the whole term, for an order that is the same on every run."""
    if isinstance(term, Sym | Call):
        # The spelling of a name settles what kind of call it is.
        kind, fields = ("Sym", term.fields[:3]) if isinstance(term, Sym) else ("Call", term.fields[:4])
        return kind + _spell(fields) + term.sort * (term.sort is not Sort.REAL)
    return type(term).__name__ + _spell(term.fields)


def plainness(term: Term) -> tuple[int, str]:
    """An order in which shorter terms come first."""
    return len(sort_key(term)), sort_key(term)


def fresh(like: Sym, taken: frozenset[Sym] | set[Sym]) -> Sym:
    """`like`, with as many primes as it takes to differ from all of `taken`."""
    while like in taken:
        like = like.but(name=like.name + "'", indices=())
    return like


def renamed(binder: Term, avoid: frozenset[Sym]) -> Term:
    """The same binder, with variables that are not among `avoid`."""
    names: dict[Sym, Term] = {}
    taken = set(avoid.union(bound_by(binder), *map(free_symbols, children(binder))))
    for var in bound_by(binder):
        if var in avoid:
            names[var] = new = fresh(var, taken)
            taken.add(new)
    return map_scopes(binder, lambda part: part, lambda part: substitute(part, names)) if names else binder


def substitute(term: Term, values: Mapping[Sym, Term]) -> Term:
    """Replace free symbols without indices, renaming the binders that would capture a variable."""
    if free_symbols(term).isdisjoint(values):
        return term
    if isinstance(term, Sym) and not term.indices:
        return values[term]
    return _substituted(term, *values.items())


@lru_cache(maxsize=16_384)  # the monomials of a sum share their factors, and each is renamed on its own
def _substituted(term: Term, *pairs: tuple[Sym, Term]) -> Term:
    values, bound = dict(pairs), bound_by(term)
    if not bound and not isinstance(term, Derivative):
        return map_children(term, lambda child: substitute(child, values))
    values = {var: value for var, value in values.items() if var in free_symbols(term)}
    entering = frozenset[Sym]().union(*map(free_symbols, values.values()))
    taken = set(entering.union(bound, *map(free_symbols, children(term))))
    if isinstance(term, Derivative):
        return _substitute_in_derivative(term, values, entering, taken)
    inner = {var: value for var, value in values.items() if var not in bound}
    for var in bound:
        if var in entering:
            inner[var] = new = fresh(var, taken)
            taken.add(new)
    return map_scopes(term, lambda part: substitute(part, values), lambda part: substitute(part, inner))


def _substitute_in_derivative(
    term: Derivative, values: Mapping[Sym, Term], entering: frozenset[Sym], taken: set[Sym]
) -> Term:
    by = term.by
    if isinstance(by, Sym) and not by.indices and (by in values or by in entering):
        var = fresh(by, taken)
        return At(var, values.get(by, by), Derivative(substitute(term.body, {**values, by: var}), var))
    return map_children(term, lambda child: substitute(child, values))


def replace(term: Term, old: Term, new: Term) -> Term:
    """Replace each occurrence of the subterm `old`, except under a binder of a variable of `old` or `new`."""
    involved = free_symbols(old) | free_symbols(new)

    def visit(part: Term) -> Term:
        if part is old:
            return new
        if size(part) <= size(old):
            return part
        if involved.isdisjoint(bound_by(part)):
            return map_children(part, visit)
        return map_scopes(part, visit, lambda scoped: scoped)

    return visit(term)
