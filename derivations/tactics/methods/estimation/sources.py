"""Where the known inequalities that bear on a goal are registered, and what their sources share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from derivations.errors import IllegalRuleError, ShapeError, UnsupportedError
from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.hooks import Hook
from derivations.kernel.core.polynomials import Poly, atoms_of, scaled, term_of, without
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.tactics.attempt import Search, plainly, step, then
from derivations.tactics.candidates import Candidate, evident, product_of
from derivations.tactics.methods.atoms import closed_parts
from derivations.terms.build import ONE, ZERO, add, div, is_fn, sub
from derivations.terms.nodes import Big, Call, Entry, Expect, Fn, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, per_term, subterms

estimates: Hook[Callable[[Goal, Search], Iterable[Candidate]]] = Hook()
"""Registers a source. Those under no kind start a chain, and are also tried on the terms of a sum."""
OF_MEANS, ROUTINE = "of sums and expectations", "routine"
"""The kinds of the sources that are not tried inside a sum, and of those that only go on with a chain."""


def found(goal: Goal, search: Search, *kinds: str | None) -> list[Candidate]:
    """The estimates that have a value and say something."""
    usable: dict[Term, Candidate] = {}
    for source in (source for kind in kinds for source in estimates.of(kind)):
        with suppress(UnsupportedError, ShapeError, IllegalRuleError):
            for estimate in source(goal, search):
                with suppress(UnsupportedError, ShapeError):
                    if facts.is_defined(goal.scope, estimate.term) and (
                        poly := goal.scope.normal(estimate.term)
                    ):
                        usable.setdefault(term_of(poly), estimate)
    return list(usable.values())


def limited(prove: Prover, work: int) -> Prover:
    def attempt(goal: Goal) -> Proof | None:
        with goal.workspace.meter.allowing(work), suppress(UnsupportedError):
            return prove(goal)
        return None

    return attempt


@per_term
def written_parts(term: Term) -> tuple[Term, ...]:
    """The subterms that use no variable that `term` binds."""
    own = free_symbols(term)
    return tuple(part for part in closed_parts(term) if free_symbols(part) <= own)


def parts_in_view(goal: Goal) -> list[Term]:
    """Those of the goal, as written and in normal form."""
    return list(dict.fromkeys([*written_parts(goal.term), *written_parts(term_of(goal.residual))]))


def comparisons(goal: Goal) -> Iterator[Rel]:
    """The hypotheses that compare two particular values."""
    return (h.statement for h in goal.hypotheses if isinstance(h.statement, Rel))


@per_term
def is_parameter(atom: Term) -> bool:
    """Whether it is made of plain scalars. Such atoms weigh estimates, and others are their subject."""
    return not any(
        isinstance(part, Call | Entry | Big | Expect)
        or (isinstance(part, Sym) and bool(part.indices or part.shape))
        or (isinstance(part, Fn) and part.name in ("floor", "when"))
        for part in subterms(atom)
    )


def coefficient(poly: Poly, factor: tuple[Term, object]) -> Poly:
    """That of one power of an atom."""
    return {without(monomial, factor[0]): c for monomial, c in poly.items() if factor in monomial}


def with_consequences(goal: Goal, stated: Rel, prove: Prover) -> Iterator[Candidate]:
    """An inequality as an estimate. One that bounds a length bounds its square, and a modulus both signs."""
    (own,) = goal.stating(stated)
    yield Candidate(own.term, own.op, prove)
    small, large = (stated.left, stated.right) if "<" in stated.op else (stated.right, stated.left)
    if not is_fn(small, "abs", "norm"):
        return
    gap = Candidate(sub(large, small), ">=", prove)

    def with_room(whole: Goal) -> Proof | None:
        reduction = step(rules.split, whole, gap.term, ">=")
        return then(reduction, prove, lambda rest: evident(rest) or _by_sign(rest, small))

    inside = small.args[0]
    if small.name == "abs":
        yield from (Candidate(join(large, inside), ">=", with_room) for join in (add, sub))
    if not any(is_fn(atom, "abs") and not is_parameter(atom) for atom in atoms_of(goal.residual)):
        yield product_of(gap, Candidate(add(large, small), ">=", with_room))


def _by_sign(goal: Goal, modulus: Fn) -> Proof | None:
    return then(step(rules.cases, goal, Rel(">=", modulus.args[0], ZERO)), plainly)


def quotient(scope: Scope, top: Poly, bottom: Poly) -> Term | None:
    """With common factors cancelled, if that leaves it a value."""
    ratio = scope.normal(div(term_of(top), term_of(bottom)))
    term = arithmetic.canonical(scope, ratio) if len(bottom) > 1 else term_of(ratio)
    return term if facts.is_defined(scope, term) else None


def by_least_bound(goal: Goal, search: Search, atom: Term, lemma: str, subject: Term) -> Proof | None:
    """Solve the goal for an atom that is subtracted, and bound that by a lemma on `subject` and the bound."""
    factor = coefficient(goal.residual, (atom, 1))
    if not factor or not signs.has(goal.scope, factor, signs.NEGATIVE):
        return None
    rest = {monomial: c for monomial, c in goal.residual.items() if (atom, 1) not in monomial}
    weight = term_of(scaled(factor, -1))
    bound = div(term_of(rest), weight) if weight is not ONE else term_of(rest)
    if atom in subterms(bound):
        return None
    scaling = step(rules.factors, goal, weight, sub(bound, atom))
    return then(
        scaling, evident, lambda own: then(step(rules.lemma, own, lemma, subject, bound), search.case)
    )
