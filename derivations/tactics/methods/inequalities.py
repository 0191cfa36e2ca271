"""An inequality is an identity plus a certificate: a combination of terms that cannot be negative."""

from typing import Any

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.polynomials import (
    UNIT,
    Poly,
    atoms_of,
    exact,
    product_term,
    term_of,
)
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.powers.inequalities import monotone
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.tactics.candidates import Candidate, candidates, evident
from derivations.tactics.methods.atoms import cleared, closed_parts
from derivations.tactics.simplex import nonnegative_combination
from derivations.terms.build import TRUE, ZERO, all_of, as_difference, inside, is_fn, mul, neg, num, power
from derivations.terms.nodes import Big, Fn, ForAll, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute, subterms

_MOST_RETRIES = 5
_STRICT = (("strict", 1),)
"""An extra coordinate, which a combination reaches only with the help of a strictly positive term."""


def is_inequality(goal: Goal) -> bool:
    return goal.op in (">=", ">") and not shape_of(goal.term)


@tactic(rank=1000)
def either_side(goal: Goal, search: Search) -> Proof | None:
    if goal.op != "!=" or shape_of(goal.term):
        return None
    sides = (Rel(op, goal.term, ZERO) for op in "><")
    return first(then(step(rules.have, goal, side), search.again, evident) for side in sides)


def _signed_monomials(goal: Goal, polys: list[Poly]) -> list[Candidate]:
    found = []
    for monomial in {monomial: None for poly in (UNIT, *polys) for monomial in poly}:
        known = signs.of_monomial(goal.scope, monomial)
        if not signs.is_mixed(known):
            term = neg(product_term(monomial)) if known & signs.NEGATIVE else product_term(monomial)
            found.append(Candidate(term, ">=" if known & signs.NIL else ">", evident))
    return found


def _weights(goal: Goal, pool: list[Candidate]) -> list[tuple[fmpq, Candidate]] | None:
    *vectors, residual = cleared(goal.scope, [*(goal.scope.normal(c.term) for c in pool), goal.residual])
    goal.workspace.meter.spend(len(pool) * len({monomial for vector in vectors for monomial in vector}) // 8)
    target: dict[Any, fmpq] = residual
    if goal.op == ">":  # t · goal = Σ weight · candidate, where the strict ones weigh 1 in all
        vectors = [{**v, _STRICT: fmpq(c.op == ">")} for v, c in zip(vectors, pool, strict=True)]  # type: ignore[dict-item]
        vectors.append({monomial: -c for monomial, c in residual.items()})
        target = {_STRICT: fmpq(1)}
    weights = nonnegative_combination(target, vectors)
    scale = weights and (weights[-1] if goal.op == ">" else 1)
    return [(w / scale, c) for w, c in zip(weights or (), pool, strict=False) if w] if scale else None


def _subtracted(goal: Goal, parts: list[tuple[fmpq, Candidate, Proof]]) -> Proof | None:
    """The proof that takes the parts off the goal, one by one."""
    if not parts:
        return plainly(goal)
    (weight, candidate, proof), *rest = parts

    def scaled(subgoal: Goal) -> Proof | None:
        reduction = step(rules.factors, subgoal, candidate.term, num(exact(weight)))
        return then(reduction, lambda _: proof, evident)

    prove = scaled if weight != 1 else lambda _: proof
    reduction = step(rules.split, goal, mul(candidate.term, num(exact(weight))), candidate.op)
    return then(reduction, prove, lambda remainder: _subtracted(remainder, rest))


def _is_usable(goal: Goal, candidate: Candidate) -> bool:
    try:
        return facts.is_defined(goal.scope, candidate.term) and bool(goal.scope.normal(candidate.term))
    except UnsupportedError:
        return False


@tactic(rank=1100)
def by_certificate(goal: Goal, search: Search) -> Proof | None:
    if not is_inequality(goal):
        return None
    if proof := evident(goal):
        return proof
    pool: list[Candidate] = []
    proofs: dict[Candidate, Proof | None] = {}
    for batch in candidates(goal, search):
        pool += [candidate for candidate in batch if _is_usable(goal, candidate)]
        slack = _signed_monomials(goal, [goal.residual, *(goal.scope.normal(c.term) for c in pool)])
        for _ in range(_MOST_RETRIES):
            chosen = _weights(goal, [c for c in slack + pool if proofs.get(c, True)])
            if chosen is None:
                break
            for _, candidate in chosen:
                if candidate not in proofs:
                    proofs[candidate] = candidate.prove(goal.about(candidate.term, candidate.op))
            parts = [(weight, c, proof) for weight, c in chosen if (proof := proofs[c])]
            if len(parts) == len(chosen):
                return _subtracted(goal, parts)
    return None


@tactic(rank=1200)
def by_bounded_terms(goal: Goal, search: Search) -> Proof | None:
    """A premise that fixes a sum of non-negative terms bounds each of them."""
    for statement, _ in goal.hypotheses if is_inequality(goal) else ():
        match statement:
            case Rel("=" | "<=", Big("sum", var, domain, where, body), bound) if (
                where is TRUE and not shape_of(body)
            ):
                i = next(goal.new_symbols())
                others = Big("sum", var, domain, Rel("!=", var, i), body)
                claim = ForAll((i,), inside(i, domain), Rel("<=", substitute(body, {var: i}), bound))

                def by_the_others(
                    subgoal: Goal, others: Term = others, i: Sym = i, bound: Term = bound
                ) -> Proof | None:
                    known = free_symbols(goal.term) | free_symbols(others) | free_symbols(bound)
                    (index,) = free_symbols(subgoal.term) - known or {i}
                    return then(step(rules.split, subgoal, substitute(others, {i: index}), ">="), evident)

                reduction = step(rules.have, goal, claim)
                if reduction and goal.assuming(claim).hypotheses[-1] not in goal.hypotheses:
                    if proof := then(reduction, by_the_others, search.without(by_bounded_terms)):
                        return proof
    return None


@tactic(rank=1300)
def by_maximum(goal: Goal, search: Search) -> Proof | None:
    """A maximum bounds all its terms, also inside other functions."""
    maxima = [p for p in closed_parts(term_of(goal.residual)) if isinstance(p, Big) and p.op == "max"]
    for maximum in maxima if goal.op == ">=" else ():
        i = next(goal.new_symbols())
        term, where = (substitute(part, {maximum.var: i}) for part in (maximum.body, maximum.where))
        claim = ForAll((i,), all_of(inside(i, maximum.domain), where), Rel("<=", term, maximum))
        if claim not in (hypothesis.statement for hypothesis in goal.hypotheses):

            def by_lemma(subgoal: Goal, maximum: Term = maximum) -> Proof | None:
                (index,) = free_symbols(subgoal.term) - free_symbols(maximum)
                return then(step(rules.lemma, subgoal, "a maximum bounds its terms", maximum, index), evident)

            return then(step(rules.have, goal, claim), by_lemma, search.again)
    return None


@tactic(rank=2200)
def by_factors(goal: Goal, search: Search) -> Proof | None:
    """Divide by the factors of known sign, denominators among them."""
    if not is_inequality(goal):
        return None
    scope = goal.scope
    scale, factors = arithmetic.factored(scope, goal.residual)
    known, unknown, side = [], [], 1 if scale > 0 else -1
    for base, exponent in factors:
        own = signs.of_monomial(scope, ((base, exponent),))
        if signs.is_mixed(own) or (own & signs.NIL and goal.op == ">"):
            unknown.append(power(base, max(exponent, -exponent)))
            if exponent < 0:  # 1/f is f over the positive f²
                known.append(power(base, 2 * exponent))
        else:
            known.append(neg(power(base, exponent)) if own & signs.NEGATIVE else power(base, exponent))
            side *= -1 if own & signs.NEGATIVE else 1
    size = mul(num(exact(abs(scale))), *known)
    if known:
        return then(step(rules.factors, goal, size, mul(num(side), *unknown)), evident, search.again)
    if len(unknown) < 2:
        return None
    splits = ((mul(num(s), size, unknown[0]), mul(num(s * side), *unknown[1:])) for s in (1, -1))
    return first(then(step(rules.factors, goal, *pair), search.again) for pair in splits)


def _sides(goal: Goal) -> list[tuple[Term, Term]]:
    """The goal as a difference: as it was written, and by the signs of its coefficients."""
    above = term_of({m: c for m, c in goal.residual.items() if c > 0})
    below = term_of({m: -c for m, c in goal.residual.items() if c < 0})
    written = as_difference(goal.term)
    return [written, (above, below)] if written else [(above, below)]


@tactic(rank=2300)
def by_monotone_function(goal: Goal, search: Search) -> Proof | None:
    """Remove roots by squaring, logarithms by exponentiating, and powers by taking logarithms."""
    if shape_of(goal.term) or goal.op == "!=":
        return None
    names = {atom.name for atom in atoms_of(goal.residual) if isinstance(atom, Fn)}
    if goal.op != "=" and any(is_fn(part, "abs") for part in subterms(term_of(goal.residual))):
        names.add("abs")
    functions = [f for f, name in (("square", "abs"), ("exp", "logabs"), ("log", "exp")) if name in names]
    prove = search.without(by_monotone_function)
    for function in functions:
        for left, right in _sides(goal)[: 1 if function == "exp" else 2]:
            if function != "log" or ZERO not in (left, right):
                last = search.again if function == "square" else prove
                if proof := then(step(monotone, goal, left, right, function), prove, last):
                    return proof
    return None
