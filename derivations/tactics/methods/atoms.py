"""Finding that atoms which are spelled differently are related."""

from collections.abc import Iterator
from itertools import combinations
from math import lcm

from flint import fmpq_mat

from derivations.kernel.core import arithmetic, equations, matching
from derivations.kernel.core.dummies import is_closed
from derivations.kernel.core.polynomials import (
    UNIT,
    Poly,
    atoms_of,
    exact,
    formal_product,
    is_guarded,
    offset_of,
    poly_of,
    term_of,
)
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.terms.build import ONE, ZERO, add, all_of, fn, is_fn, mul, num, sub
from derivations.terms.nodes import Add, Big, Call, Expect, Fn, ForAll, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, families, family, free_symbols, size, substitute, subterms

_MOST_PAIRS = 4
_MOST_INSTANCES = 6


def closed_parts(term: Term) -> list[Term]:
    return list(filter(is_closed, subterms(term)))


def simplified(goal: Goal, prove: Prover) -> Proof | None:
    """Continue with the goal in normal form, so that its atoms can be named."""
    return prove(goal) if goal.term is term_of(goal.residual) else then(step(rules.simplify, goal), prove)


def _instances(goal: Goal, general: ForAll) -> Iterator[tuple[Term, ...]]:
    """The values at which the left side of a recurrence is a term of the goal, the highest first."""
    if not isinstance(general.body, Rel):
        return
    pattern = general.body.left
    patterns = [p for p in subterms(pattern) if isinstance(p, Sym | Call) and children(p)]
    for own in patterns[:1] if general.body.op == "=" else patterns:
        found = [
            p
            for p in closed_parts(term_of(goal.residual))
            if isinstance(p, type(own)) and family(p) == family(own)
        ]
        stated = (h.statement for h in goal.hypotheses if h.sources and isinstance(h.statement, Rel))
        is_lone = len(found) == 1 and free_symbols(found[0]) and family(own) not in families(all_of(*stated))
        if is_lone and goal.op != "=" and family(own) in families(general.body.right):
            continue  # unrolling the only member would lead away from what is known of it
        for target in sorted(found, key=lambda p: [-offset_of(poly_of(c)) for c in children(p)]):
            values = {}
            for index, wanted in zip(children(own), children(target), strict=True):
                variables = free_symbols(index).intersection(general.vars)
                for var in variables if len(variables) == 1 else ():
                    start = substitute(index, {var: ZERO})
                    slope = goal.scope.tidy(sub(substitute(index, {var: ONE}), start))
                    values[var] = goal.scope.tidy(mul(slope, sub(wanted, start)))
            if len(values) == len(general.vars):
                yield tuple(values[var] for var in general.vars)


def _is_recurrence(statement: Term) -> bool:
    if not (isinstance(statement, ForAll) and isinstance(statement.body, Rel)):
        return False
    named = [part for part in subterms(statement.body) if isinstance(part, Sym | Call) and children(part)]
    shifted = any(isinstance(index, Add | Mul) for part in named for index in children(part))
    return shifted and not free_symbols(statement.body).isdisjoint(statement.vars)


@tactic(rank=200)
def instances(goal: Goal, search: Search) -> Proof | None:
    """A recurrence is no rewrite rule, so it is applied at the indices that the goal mentions."""
    recurrences = [h.statement for h in goal.hypotheses if h.sources and _is_recurrence(h.statement)]

    def applied(goal: Goal, left: int) -> Proof | None:
        if left < _MOST_INSTANCES and (proof := plainly(goal)):
            return proof
        known = {hypothesis.statement for hypothesis in goal.hypotheses}
        for general in recurrences if left else ():
            for values in _instances(goal, general):  # type: ignore[arg-type]
                reduction = step(rules.instantiate, goal, general, values)
                if reduction and reduction.subgoals[0].hypotheses[-1].statement not in known:
                    proof = then(reduction, lambda subgoal: applied(subgoal, left - 1))
                    return proof or (search.onward(goal) if left < _MOST_INSTANCES else None)
        return search.onward(goal) if left < _MOST_INSTANCES else None

    return applied(goal, _MOST_INSTANCES) if recurrences else None


@tactic(rank=900)
def other_direction(goal: Goal, search: Search) -> Proof | None:
    if goal.style.descending or not equations.has_cyclic_rule(goal.scope):
        return None
    return then(step(rules.restyle, goal, goal.style._replace(descending=True)), search.onward)


@tactic(rank=400)
def finer_angles(goal: Goal, search: Search) -> Proof | None:
    angles = [part.args[0] for part in subterms(term_of(goal.residual)) if is_fn(part, "sin", "cos")]
    parts = lcm(*(int(c.q) for angle in angles for c in poly_of(angle).values()))
    if parts == 1 or goal.style.angle_parts != 1:
        return None
    return then(step(rules.restyle, goal, goal.style._replace(angle_parts=parts)), search.onward)


def cleared(scope: Scope, polys: list[Poly]) -> list[Poly]:
    """The polynomials times the sums that are their denominators, so that linear relations show."""
    below = arithmetic.denominators({monomial: UNIT[()] for poly in polys for monomial in poly})
    if not any(isinstance(base, Add) for base, _ in below):
        return polys
    return [arithmetic.settled(scope, formal_product(poly, {below: UNIT[()]})) for poly in polys]


def _dependence(goal: Goal, arguments: list[Term]) -> tuple[Term, Term] | None:
    """One of the arguments as a rational combination of the others."""
    polys = cleared(goal.scope, [goal.scope.normal(argument) for argument in arguments])
    monomials = list({monomial: None for poly in polys for monomial in poly})
    if not monomials:
        return None
    goal.workspace.meter.spend(len(polys) * len(monomials) // 16)
    reduced, rank = fmpq_mat([[poly.get(monomial, 0) for poly in polys] for monomial in monomials]).rref()
    pivots = [next(j for j in range(len(polys)) if reduced[i, j]) for i in range(rank)]
    for place, argument in enumerate(arguments):
        if place not in pivots:
            return argument, add(
                *(mul(num(exact(reduced[i, place])), arguments[j]) for i, j in enumerate(pivots))
            )
    return None


@tactic(rank=500)
def related_exponentials(goal: Goal, search: Search) -> Proof | None:
    """Exponents with denominators can add up to others, as 1/(x + 1) and x/(x + 1) do to 1."""
    written = (part.args[0] for part in closed_parts(term_of(goal.residual)) if is_fn(part, "exp"))
    exponents = sorted((own for own in written if not is_guarded(poly_of(own))), key=size)
    has_denominator = any(isinstance(atom, Add) for own in exponents for atom in atoms_of(poly_of(own)))
    if len(exponents) < 2 or not has_denominator or (found := _dependence(goal, exponents)) is None:
        return None
    old, new = (fn("exp", exponent) for exponent in found)
    return simplified(goal, lambda goal: then(step(rules.congruence, goal, old, new), search.case))


def _is_function(term: Term) -> bool:
    if isinstance(term, Fn):
        return term.name not in ("when", "tr", "transpose")
    return isinstance(term, Call) or (
        isinstance(term, Pow) and (shape_of(term) is not None or not isinstance(term.exponent, Num))
    )


@tactic(rank=800)
def equal_arguments(goal: Goal, search: Search) -> Proof | None:
    """Merge two atoms of one function whose arguments can be proved equal."""
    found = [part for part in closed_parts(term_of(goal.residual)) if _is_function(part)]
    pairs = [
        (old, new)
        for new, old in combinations(sorted(found, key=size), 2)
        if type(old) is type(new)
        and matching.label(old) == matching.label(new)
        and shape_of(old) == shape_of(new)
        if _may_agree(old, new)
    ]

    def merged(goal: Goal) -> Proof | None:
        for old, new in pairs[:_MOST_PAIRS]:
            reduction = step(rules.congruence, goal, old, new)
            equal = [search.again(subgoal) for subgoal in reduction.subgoals[:-1]] if reduction else [None]
            if reduction and all(equal):
                rest = search.case(reduction.subgoals[-1])
                return rest and Proof(reduction, (*filter(None, equal), rest))
        return None

    return simplified(goal, merged) if pairs else None


def _may_agree(old: Term, new: Term) -> bool:
    """Arguments that are rational functions of plain unknowns are already in one form."""
    differing = [
        side for a, b in zip(children(old), children(new), strict=False) if a is not b for side in (a, b)
    ]
    deep = any(
        isinstance(part, Big | Fn | Expect) or shape_of(part) for side in differing for part in subterms(side)
    )
    return deep and families(old) == families(new)
