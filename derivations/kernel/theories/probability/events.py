"""Events as polynomials in indicators, and the sum over the values that a variable can take."""

from itertools import permutations

from derivations.kernel.core import brackets, facts, hypotheses
from derivations.kernel.core.domains import SERIES
from derivations.kernel.core.elaboration import Elaborator, elaborates
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    product_term,
    term_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.probability.comparisons import same_event
from derivations.kernel.theories.sums import totals
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import INTEGERS, ONE, add, div, factors_of, is_fn, mul, negation, power, sub
from derivations.terms.fields.probability import SET_OPERATIONS, is_moment
from derivations.terms.nodes import Big, Expect, Finite, Fn, Member, Num, Rel, Sym, Term
from derivations.terms.traverse import (
    Family,
    families,
    family,
    replace,
    sort_key,
    substitute,
    subterms,
)

BY_COMPLEMENTS = "each comparison by its complement"
"""A switch of the style."""
_MOST_VALUES = 4


@elaborates(*SET_OPERATIONS)
def _as_polynomial(elaborator: Elaborator, term: Fn, held: frozenset[Family]) -> Term:
    """The complement of A is 1 - A, an intersection is a product, and a union is the complement of one."""
    members = [elaborator.written_out(member, held) for member in term.args]
    if term.name == "intersection":
        return mul(*members)
    return sub(ONE, mul(*(sub(ONE, m) for m in members)) if term.name == "union" else members[0])


def _has_moment(term: Term) -> bool:
    return any(map(is_moment, subterms(term)))


def _pinned(scope: Scope, variable: Term, condition: Term) -> Term | None:
    """The value that an equation gives to `variable`."""
    side, own = brackets.side_of(condition), ((variable, 1),)
    if not isinstance(condition, Rel) or condition.op != "=" or own not in side:
        return None
    value = term_of({monomial: -c / side[own] for monomial, c in side.items() if monomial != own})
    return value if variable not in subterms(value) and facts.is_defined(scope, value) else None


def _with_value(scope: Scope, condition: Rel, rest: Monomial) -> Term | None:
    """Beside [X = c], an X that stands under no moment is c."""
    for variable in (atom for atom in atoms_of(brackets.side_of(condition)) if isinstance(atom, Sym)):
        value = _pinned(scope, variable, condition) if scope.is_random(variable) else None
        if value and not scope.is_random(value):
            factors = [power(a if _has_moment(a) else replace(a, variable, value), e) for a, e in rest]
            if factors != [power(*factor) for factor in rest]:
                return brackets.switched((condition,), mul(*factors))
    return None


def _interpolated(scope: Scope, condition: Rel) -> Term | None:
    """The polynomial that is the bracket at each of the few numbers that its one variable can be."""
    for fact in scope.statements if not _has_moment(condition) else ():
        match fact.content:
            case Member(Sym() as member, Finite(items) as listed):
                alike = (p for p in subterms(condition) if isinstance(p, Sym) and family(p) == family(member))
                variable = next(alike, member)
                values = [*dict.fromkeys(items)]
                is_few = len(values) <= _MOST_VALUES and all(isinstance(value, Num) for value in values)
                at = {value: replace(condition, variable, value) for value in values}
                is_alone = variable in subterms(condition) and not any(map(families, at.values()))
                if is_few and is_alone and facts.holds(scope, Member(variable, listed)):
                    units = ([div(sub(variable, b), sub(a, b)) for b in at if b is not a] for a in at)
                    return add(*(mul(brackets.when(c), *u) for c, u in zip(at.values(), units, strict=True)))
    return None


def _by_complement(scope: Scope, condition: Rel) -> Term | None:
    """The bracket in terms of [d ≤ 0] and [d = 0], where the first random term of d has the sign +."""
    side = brackets.side_of(condition)
    random = (monomial for monomial in side if scope.is_random(product_term(monomial)))
    leading = min(random, key=lambda monomial: sort_key(product_term(monomial)))
    if condition.op == "!=" or (condition.op in (">", ">=") and side[leading] > 0):
        return sub(ONE, brackets.when(negation(condition)))
    if condition.op == ">":
        return sub(brackets.when(condition.but(op=">=")), brackets.when(condition.but(op="=")))
    return None


@rewrite("complement")
def with_plainer_brackets(scope: Scope, monomial: Monomial) -> Term | None:
    """[c] = 1 - [not c], [d > 0] = [d ≥ 0] - [d = 0], and a bracket that another implies is 1. An equation
    may be used beside its bracket.

    The conditions and the other factors must have a value at every outcome.
    """
    own = [c for c in brackets_of(monomial) if isinstance(c, Rel) and scope.is_random(c)]
    bare = product_term(without(monomial, *map(brackets.when, own)))
    if BY_COMPLEMENTS not in scope.style.switches or not all(
        facts.is_defined(scope, t) for t in (bare, *own)
    ):
        return None
    for condition in own:
        rest = without(monomial, brackets.when(condition))
        ways = (_interpolated, same_event, _by_complement)
        if value := next(filter(None, (way(scope, condition) for way in ways)), None):
            return mul(value, product_term(rest))
        if value := _with_value(scope, condition, rest):
            return value
    for condition, other in permutations(own, 2):
        if brackets.implied(scope, (other,), condition):
            return product_term(without(monomial, brackets.when(condition)))
    return None


def _as_one_mean(scope: Scope, piece: Total) -> Expect | None:
    """The summand as one expectation, in which the dummy stands under no other moment."""
    means = [
        atom for atom, e in piece.summand if isinstance(atom, Expect) and e == 1 and piece.involves(atom)
    ]
    rest = product_term(without(piece.summand, *means))
    if not means or len(piece.binders) > 1 or scope.is_random(rest) or piece.vars[0].shape:
        return None
    mean = means[0].but(body=mul(rest, *(each.body for each in means)))
    if any(is_moment(part) and piece.involves(part) for part in subterms(mean.body)):
        return None
    inner = hypotheses.under(scope, piece.binders, piece.guards)
    return mean if len(means) == 1 or inner.normal(mean) == inner.normal(piece.body) else None


@reduces_total(rank=450)
@rewrite("total probability")
def _over_values(scope: Scope, piece: Total) -> Poly | None:
    """Σ E[g(k); X = k] = E[g(X); X is in the range], for an integer X or a member of the set.

    A finite sum also moves into an expectation where a premise knows it there, as it does of a partition.
    """
    if not (mean := _as_one_mean(scope, piece)):
        return None
    (var, domain), factors = piece.binders[0], factors_of(mean.body)
    for condition in (factor.args[0] for factor in factors if is_fn(factor, "when")):
        value = _pinned(scope, var, condition) if piece.is_finite or domain is SERIES else None
        if value and facts.holds(scope, Member(value, domain if isinstance(domain, Sym) else INTEGERS)):
            body = substitute(brackets.switched(piece.guards, mean.body), {var: value})
            return scope.normal(mean.but(body=body))
    if Big in scope.atom_rules and piece.is_finite and facts.is_defined(scope, mean.body):
        inside = totals.total(scope, piece.binders, piece.guards, mean.body)
        if not any(isinstance(part, Big) for part in subterms(term_of(inside))):
            return scope.normal(mean.but(body=term_of(inside)))
    return None
