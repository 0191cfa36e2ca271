"""Sums and integrals in normal form.

A total runs over bound variables, under guards that are linear in them. Its summand is one monomial that
does not fall apart. Splitting a convergent series or integral into parts that diverge is harmless, since a
linear functional extends to all functions; shifting such a part is not, and is never done.
"""

from typing import NamedTuple, TypeGuard

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, signs
from derivations.kernel.core.domains import SERIES, is_unbounded
from derivations.kernel.core.extensions import reduces_product
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    is_guarded,
    matrix_shape,
    plus,
    product_term,
    scaled,
    without,
)
from derivations.kernel.core.randomness import applied
from derivations.kernel.core.record import Proviso, rewrite
from derivations.kernel.core.scope import Binders, Scope, lowers, remembered
from derivations.kernel.theories.matrices.letters import letters
from derivations.kernel.theories.sums import naming, ranges
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.terms.build import (
    FALSE,
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    TRUE,
    add,
    conjuncts,
    fn,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Add, Big, Call, Entry, Finite, Interval, Mul, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute, subterms

NOT_EMPTY = Proviso("the sets that are summed over are not empty", "defined")
_FUBINI = Proviso("the repeated integrals and series converge absolutely", "convergence")


class Total(NamedTuple):
    """One monomial, summed."""

    binders: Binders
    guards: tuple[Term, ...]
    summand: Monomial

    @property
    def vars(self) -> list[Sym]:
        return [var for var, _ in self.binders]

    @property
    def body(self) -> Term:
        return product_term(self.summand)

    @property
    def is_finite(self) -> bool:
        return not any(is_infinite(domain) for _, domain in self.binders)

    def involves(self, term: Term) -> bool:
        return not free_symbols(term).isdisjoint(self.vars)

    def under(self, scope: Scope, *guards: Term) -> Poly:
        """The same summand under other guards."""
        return total(scope, self.binders, guards, self.body)


def is_infinite(domain: Term) -> bool:
    return domain is not INTEGERS and not isinstance(domain, Sym)


def bound(scope: Scope, term: Term) -> Term:
    """A bound in normal form, which may be infinite."""
    if not is_unbounded(term):
        return scope.tidy(term)
    if term is INFINITY:
        return term
    infinite = [part for part in getattr(term, "args", ()) if is_unbounded(part)]
    if isinstance(term, Add | Mul) and len(infinite) == 1:
        inner = bound(scope, infinite[0])
        factor = scope.normal(mul(*(part for part in term.args if part is not infinite[0])))
        if isinstance(term, Add) or signs.has(scope, factor, signs.POSITIVE):
            return inner
        if signs.has(scope, factor, signs.NEGATIVE):
            return MINUS_INFINITY if inner is INFINITY else INFINITY
        scope.doubt_signs(factor)
    raise UnsupportedError("an infinite bound has no clear sign")


@lowers((Big, "sum"))
def _sum(scope: Scope, term: Big) -> Poly:
    var = scope.fresh_like(term.var)
    body = substitute(brackets.switched(tuple(conjuncts(term.where)), term.body), {term.var: var})
    match term.domain:
        case Finite(items):
            firsts = [tuple(Rel("!=", item, other) for other in items[:n]) for n, item in enumerate(items)]
            parts = [applied(scope.random, body, {var: item}) for item in items]
            return scope.normal(add(*map(brackets.switched, firsts, parts)))
        case Range(low, high):
            low, high = bound(scope, low), bound(scope, high)
            finite = [end for end in (low, high) if not is_unbounded(end)]
            if low is INFINITY or high is MINUS_INFINITY:
                return {}
            if not all(
                facts.is_integer(scope, scope.normal(end)) and not scope.is_random(end) for end in finite
            ):
                return naming.opaque(scope, Big("sum", var, Range(low, high), TRUE, body))
            index: Term = var
            if high is INFINITY and finite and scope.style.aligned:
                # The whole series moves, so this shift is sound.
                index, low = add(var, sub(low, num(scope.style.first))), num(scope.style.first)
            guards: list[Term] = [
                Rel(op, var, end) for op, end in ((">=", low), ("<=", high)) if not is_unbounded(end)
            ]
            guards += conjuncts(substitute(term.where, {term.var: index}))
            domain = INTEGERS if len(finite) == 2 else SERIES
            return total(scope, ((var, domain),), tuple(guards), substitute(term.body, {term.var: index}))
        case Sym():
            return total(scope, ((var, arithmetic.named_set(scope, term.domain)),), (), body)
    return naming.opaque(scope, Big("sum", var, term.domain, TRUE, body))


@lowers((Big, "integral"))
def _integral(scope: Scope, term: Big) -> Poly:
    var = scope.fresh_like(term.var)
    body = substitute(brackets.switched(tuple(conjuncts(term.where)), term.body), {term.var: var})
    if not isinstance(term.domain, Interval):
        return total(scope, ((var, fn("measure", arithmetic.named_set(scope, term.domain))),), (), body)
    path = Interval(bound(scope, term.domain.low), bound(scope, term.domain.high))
    if path.low is path.high:
        return {}
    if facts.is_forward(scope, path):
        return total(scope, ((var, path),), (), body)
    if facts.is_forward(scope, backwards := Interval(path.high, path.low)):
        return scaled(total(scope, ((var, backwards),), (), body), -1)
    scope.doubt(Rel("<", path.low, path.high), customary=True)
    return total(scope, ((var, path),), (), body)


@lowers((Big, "total"))
def _total(scope: Scope, term: Big) -> Poly:
    binders, guards, body = opened(scope, term)
    if isinstance(domain := binders[0][1], Interval) and len(binders) == 1 and not guards:
        return scope.normal(Big("integral", binders[0][0], domain, TRUE, body))
    return total(scope, tuple((var, _tidy_domain(scope, domain)) for var, domain in binders), guards, body)


def _tidy_domain(scope: Scope, domain: Term) -> Term:
    if isinstance(domain, Interval):
        return Interval(bound(scope, domain.low), bound(scope, domain.high))
    return domain


def is_total(term: Term) -> bool:
    return isinstance(term, Big) and term.op == "total"


def is_joint(term: Term) -> TypeGuard[Big]:
    """Whether it is a further binder of the total around it."""
    return isinstance(term, Big) and term.op == "joint"


def opened(scope: Scope, atom: Term, beside: Binders = ()) -> tuple[Binders, tuple[Term, ...], Term]:
    """The binders, guards and summand of a total, in variables that differ from those `beside` it."""
    binders: Binders = ()
    names: dict[Sym, Term] = {}
    where: Term = TRUE
    while isinstance(atom, Big) and atom.op == ("joint" if binders else "total"):
        names[atom.var] = var = scope.fresh_like(atom.var, beside + binders)
        binders, where, atom = (*binders, (var, atom.domain)), atom.where, atom.body
    return binders, tuple(conjuncts(substitute(where, names))), substitute(atom, names)


def is_guard(scope: Scope, condition: Term) -> bool:
    """Whether a tidied condition compares integers, and has a value wherever it stands."""
    side = brackets.side_of(condition)
    if not side or is_guarded(side) or scope.is_random(condition) or matrix_shape(side):
        return False
    if not scope.own.isdisjoint(free_symbols(condition)) and scope.own.isdisjoint(atoms_of(side)):
        return False  # such as x_k = 1, which bounds no dummy
    return facts.is_integer(scope, side) and facts.is_defined(scope, condition)


@remembered
def total(scope: Scope, binders: Binders, conditions: tuple[Term, ...], body: Term) -> Poly:
    """The sum of `body` over the values of `binders` that meet `conditions`."""
    bare = hypotheses.under(scope, binders, ())
    tidied = [c for c in dict.fromkeys(brackets.tidied(bare, c) for c in conditions) if c is not TRUE]
    guards = tuple(condition for condition in tidied if is_guard(bare, condition))
    if FALSE in tidied or ranges.empty(bare, guards) is not None:
        return {}
    body = brackets.switched(tuple(condition for condition in tidied if condition not in guards), body)
    if not binders:
        return scope.normal(brackets.switched(guards, body))
    if (point := ranges.one_point(scope, binders, guards, body)) is not None:
        return point
    guards = ranges.pruned(bare, guards)
    summands = hypotheses.under(scope, binders, guards).normal(body)
    return plus(*(scaled(_reduced(scope, Total(binders, guards, m)), c) for m, c in summands.items()))


@remembered
def _reduced(scope: Scope, piece: Total) -> Poly:
    for step in reduces_total.of():
        if (result := step(scope, piece)) is not None:
            return result
    return naming.named(scope, piece)


def _can_join(scope: Scope, piece: Total, atom: Term) -> bool:
    """Whether the order of an inner total and of the outer ones does not matter."""
    binders, guards, body = opened(scope, atom, piece.binders)
    if any(piece.involves(domain) for _, domain in binders):
        return False
    if piece.is_finite:
        return True
    if any(map(piece.involves, guards)):
        return False
    if not any(is_infinite(domain) for _, domain in binders):
        return True
    if not any(
        isinstance(part, Call | Entry) or (isinstance(part, Sym) and part.indices) for part in subterms(body)
    ):
        return False  # for an explicit integrand, convergence is a fact and not ours to assume
    scope.trail.append(_FUBINI)
    return True


def joined(scope: Scope, piece: Total, atoms: list[Term]) -> Poly:
    """The sum of `piece`, with the binders of the totals `atoms` among its factors moved outside."""
    binders, guards, bodies = piece.binders, piece.guards, []
    for atom, exponent in piece.summand:
        if atom not in atoms:
            bodies.append(power(atom, exponent))
            continue
        for _ in range(int(exponent)):
            word = list(letters(atom))
            at = next(
                n
                for n, letter in enumerate(word)
                if is_total(letter) and (piece.involves(letter) or len(word) == 1)
            )
            more, own, word[at] = opened(scope, word[at], binders)
            binders, guards = binders + more, guards + own
            bodies.append(mul(*word))
    return total(scope, binders, guards, mul(*bodies))


@reduces_total(rank=100)
@rewrite("sum of a sum")
def _absorbed(scope: Scope, piece: Total) -> Poly | None:
    """Brackets on indices become guards. Nested sums become one; infinite ones need absolute convergence."""
    bare = hypotheses.under(scope, piece.binders, ())
    if found := [condition for condition in brackets_of(piece.summand) if is_guard(bare, condition)]:
        rest = without(piece.summand, *map(brackets.when, found))
        return total(scope, piece.binders, (*piece.guards, *found), product_term(rest))
    inner = [
        atom
        for atom, exponent in piece.summand
        if exponent > 0 and not brackets_of(piece.summand)
        if (letter := next((x for x in letters(atom) if is_total(x) and piece.involves(x)), None))
        if _can_join(scope, piece, letter)
    ]
    return joined(scope, piece, inner) if inner else None


@reduces_product(rank=400)
@rewrite("product of sums")
def _flattened(scope: Scope, monomial: Monomial) -> Poly | None:
    """A product of finite sums over one axis is a single multiple sum."""
    if not scope.style.axes:
        return None
    axes: dict[Term | None, list[Term]] = {}
    for atom, exponent in monomial:
        if is_total(atom) and exponent > 0 and not shape_of(atom):
            binders, guards, _ = opened(scope, atom)
            bare = hypotheses.under(scope, binders, ())
            if all(domain is INTEGERS for _, domain in binders):
                for axis in dict.fromkeys(ranges.axis_of(bare, guards, var) for var, _ in binders):
                    axes.setdefault(axis, []).extend([atom] * int(exponent))
    shared = next((atoms for axis, atoms in axes.items() if axis and len(atoms) > 1), None)
    if shared is None or brackets_of(monomial):
        return None
    inside = tuple(factor for factor in monomial if factor[0] in shared)
    outside = arithmetic.settled(scope, {without(monomial, *shared): fmpq(1)})
    return arithmetic.times(scope, outside, joined(scope, Total((), (), inside), shared))


def has_value(scope: Scope, piece: Total, guards: tuple[Term, ...]) -> bool:
    """Whether the summand has a value wherever `guards` hold."""
    return facts.is_defined_under(scope, piece.binders, guards, piece.body)
